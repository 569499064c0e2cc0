# Fit a method on inner folds of a trial's training rows, and keep what it says of the held-out rows.
# For fast RAkEL's default beta, only the router is fitted again.
rule candidate:
    input:
        job=description,
        matrices=read(rules.features.output),
        views=read(rules.view.output),
        encoder=read(rules.shard.output),
        vectors=read(rules.encode.output),
        members=read(rules.membership.output),
    output:
        held_out=directory(".labelgrove/candidate/{key}"),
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


# Score candidates, for `auto` and for `tune:`. The scores decide what is tried or trained next.
checkpoint compare:
    input:
        job=description,
        held_out=read(rules.candidate.output),
    output:
        scores=directory(".labelgrove/compare/{key}"),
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


# Choose thresholds, calibration, and the weights of `auto`'s average, from the candidates' held-out rows.
# HOMER's default threshold comes from its trained nodes instead.
rule tune:
    input:
        job=description,
        matrices=read(rules.features.output),
        held_out=read(rules.candidate.output),
        scores=read(rules.compare.output),
        members=read(rules.membership.output),
        units=read(rules.train.output),
        router=read(rules.route.output),
    output:
        choices=directory(".labelgrove/tune/{key}"),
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
