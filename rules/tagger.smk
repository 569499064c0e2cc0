# Find the best method by cross-validation, which decides what is trained on all rows.
checkpoint choose:
    input:
        job=description,
        metrics=read(rules.evaluate.output),
    output:
        best=directory(".labelgrove/choose/{key}"),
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


# Put the model of all training rows together, as one file.
rule save:
    input:
        job=description,
        matrices=read(rules.features.output),
        views=read(rules.view.output),
        members=read(rules.membership.output),
        units=read(rules.train.output),
        router=read(rules.route.output),
        scores=read(rules.compare.output),
        choices=read(rules.tune.output),
    output:
        model=directory(".labelgrove/save/{key}"),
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


# Tag a new file.
rule tag:
    input:
        job=description,
        files=users_files,
        model=read(rules.save.output),
    output:
        tags=directory(".labelgrove/tag/{key}"),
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
