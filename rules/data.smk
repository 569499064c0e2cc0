# Download a file and check its SHA-256. Compute nodes often have no network, so this is not submitted.
rule fetch:
    input:
        job=description,
    output:
        file=directory(".labelgrove/fetch/{key}"),
    log:
        LOG,
    localrule: True
    conda:
        ENVIRONMENT
    threads: threads
    resources:
        **NEEDS,
    params:
        job=job_of,
    message:
        "{params.job}"
    shell:
        RUN


# Write a synthetic data set.
rule generate:
    input:
        job=description,
    output:
        file=directory(".labelgrove/generate/{key}"),
    log:
        LOG,
    localrule: True
    conda:
        ENVIRONMENT
    threads: threads
    resources:
        **NEEDS,
    params:
        job=job_of,
    message:
        "{params.job}"
    shell:
        RUN


# Read a data set's files into Parquet tables: its labels, its label table and its raw columns.
rule ingest:
    input:
        job=description,
        files=users_files,
        downloaded=read(rules.fetch.output),
        generated=read(rules.generate.output),
    output:
        tables=directory(".labelgrove/ingest/{key}"),
    log:
        LOG,
    conda:
        ENVIRONMENT
    threads: threads
    resources:
        **NEEDS,
    params:
        job=job_of,
    message:
        "{params.job}"
    shell:
        RUN


# Decide which rows each trial learns from and is tested on. The data may decide how many trials there are.
checkpoint split:
    input:
        job=description,
        tables=read(rules.ingest.output),
    output:
        trials=directory(".labelgrove/split/{key}"),
    log:
        LOG,
    conda:
        ENVIRONMENT
    threads: threads
    resources:
        **NEEDS,
    params:
        job=job_of,
    message:
        "{params.job}"
    shell:
        RUN


# Find a data set's encoder, and cut its distinct texts into shards. This may download, so it is not submitted.
checkpoint shard:
    input:
        job=description,
        tables=read(rules.ingest.output),
    output:
        texts=directory(".labelgrove/shard/{key}"),
    log:
        LOG,
    localrule: True
    conda:
        ENVIRONMENT
    threads: threads
    resources:
        **NEEDS,
    params:
        job=job_of,
    message:
        "{params.job}"
    shell:
        RUN


# Turn one shard of texts into a sentence encoder's vectors, on a GPU if the job has one.
rule encode:
    input:
        job=description,
        texts=read(rules.shard.output),
    output:
        vectors=directory(".labelgrove/encode/{key}"),
    log:
        LOG,
    conda:
        ENVIRONMENT
    threads: threads
    resources:
        **NEEDS,
    params:
        job=job_of,
    message:
        "{params.job}"
    shell:
        RUN


# Build each trial's matrices and its label table. Later jobs are keyed by their content.
checkpoint features:
    input:
        job=description,
        tables=read(rules.ingest.output),
        trials=read(rules.split.output),
        encoder=read(rules.shard.output),
        vectors=read(rules.encode.output),
    output:
        matrices=directory(".labelgrove/features/{key}"),
    log:
        LOG,
    conda:
        ENVIRONMENT
    threads: threads
    resources:
        **NEEDS,
    params:
        job=job_of,
    message:
        "{params.job}"
    shell:
        RUN


# Scale a trial's matrix in each way that `auto` will try.
checkpoint view:
    input:
        job=description,
        matrices=read(rules.features.output),
    output:
        views=directory(".labelgrove/view/{key}"),
    log:
        LOG,
    conda:
        ENVIRONMENT
    threads: threads
    resources:
        **NEEDS,
    params:
        job=job_of,
    message:
        "{params.job}"
    shell:
        RUN
