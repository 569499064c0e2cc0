# A batch of units: RAkEL members, HOMER nodes or blocks of labels.
use rule ingest as train with:
    output:
        output_of("train"),
    cache: CACHE


# Fast RAkEL's router.
use rule ingest as route with:
    output:
        output_of("route"),
    cache: CACHE


# Beta, thresholds and calibration, from the inner folds.
use rule ingest as tune with:
    output:
        output_of("tune"),
    cache: CACHE


# The search of `method: auto`.
use rule ingest as search with:
    output:
        output_of("search"),
    cache: CACHE
