# Labels and rankings for the test rows.
use rule ingest as predict with:
    output:
        directory(output_of("predict")),


# Metrics, as joins of the predictions with the truth.
use rule ingest as evaluate with:
    output:
        directory(output_of("evaluate")),
    localrule: True
