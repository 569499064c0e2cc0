# The best method by cross-validation, which decides what is trained next.
# A checkpoint cannot inherit from another rule.
checkpoint choose:
    input:
        inputs,
    output:
        directory(output_of("choose")),
    log:
        LOG,
    localrule: True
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


# The model of all training rows, as one file.
use rule ingest as save with:
    output:
        directory(output_of("save")),


# Tags for a new file.
use rule ingest as tag with:
    output:
        directory(output_of("tag")),
