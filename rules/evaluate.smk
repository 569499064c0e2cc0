# Put a trial's model together, and run it on the test rows.
rule predict:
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
        predictions=directory(".labelgrove/predict/{key}"),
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


# Compute the metrics, as joins of the predictions with the truth.
rule evaluate:
    input:
        job=description,
        truth=read(rules.features.output),
        predictions=read(rules.predict.output),
    output:
        metrics=directory(".labelgrove/evaluate/{key}"),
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
