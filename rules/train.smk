# Decide which labels each unit has: RAkEL's labelsets, HOMER's tree, or blocks of labels.
rule plan:
    input:
        job=description,
        matrices=read(rules.features.output),
        views=read(rules.view.output),
    output:
        plan=directory(".labelgrove/plan/{key}"),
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


# Join the plan with the label table in DuckDB, and write D^(m) and Z, or HOMER's meta-examples, as Parquet.
# The result decides how the units are cut into batches, and gives each batch the key of its own rows.
checkpoint membership:
    input:
        job=description,
        plan=read(rules.plan.output),
        labels=read(rules.features.output),
    output:
        members=directory(".labelgrove/membership/{key}"),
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


# Train a batch of units, which are RAkEL members, HOMER nodes or blocks of labels; or an outside estimator.
rule train:
    input:
        job=description,
        matrices=read(rules.features.output),
        views=read(rules.view.output),
        encoder=read(rules.shard.output),
        vectors=read(rules.encode.output),
        members=read(rules.membership.output),
    output:
        units=directory(".labelgrove/train/{key}"),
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


# Fit fast RAkEL's router to Z.
rule route:
    input:
        job=description,
        matrices=read(rules.features.output),
        members=read(rules.membership.output),
    output:
        router=directory(".labelgrove/route/{key}"),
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
