# A batch of units: RAkEL members, HOMER nodes or blocks of labels.
use rule ingest as train with:
    output:
        output_of("train"),
    cache: True


# Fast RAkEL's router.
use rule train as route with:
    output:
        output_of("route"),


# Beta, thresholds and calibration, from the inner folds.
use rule train as tune with:
    output:
        output_of("tune"),


# The search of `method: auto`.
use rule train as search with:
    output:
        output_of("search"),
