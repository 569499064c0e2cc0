# From a data set's files to Parquet. The other rules differ from this one only in what they name.
rule ingest:
    input:
        inputs,
    output:
        directory(output_of("ingest")),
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


# Download a file and check its SHA-256. Compute nodes often have no network.
use rule ingest as fetch with:
    output:
        directory(output_of("fetch")),
    localrule: True


# Write a synthetic data set.
use rule ingest as generate with:
    output:
        directory(output_of("generate")),
    localrule: True
