# Folds, each with features fitted on its training rows.
use rule ingest as split with:
    output:
        directory(output_of("split")),


# Labelsets or a label tree, joined with the labels and cut into training jobs.
checkpoint plan:
    input:
        inputs,
    output:
        directory(output_of("plan")),
    log:
        LOG,
    conda:
        ENVIRONMENT
    threads: threads
    resources:
        mem_mb=mem_mb,
        runtime=runtime,
    params:
        key=titled_key,
    message:
        "{params.key.job}"
    shell:
        COMMAND
