# Gather all tables in one DuckDB file, and write the metrics as CSV.
rule collect:
    input:
        job=description,
        tables=read(rules.ingest.output),
        trials=read(rules.split.output),
        predictions=read(rules.predict.output),
        metrics=read(rules.evaluate.output),
        best=read(rules.choose.output),
        model=read(rules.save.output),
    output:
        database=directory(".labelgrove/collect/{key}"),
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


# Write the page, with its tables and figures as files.
rule report:
    input:
        job=description,
        database=read(rules.collect.output),
    output:
        page=report(
            directory(".labelgrove/report/{key}"),
            htmlindex="0/report.html",
            category="Results",
            labels={"page": "Report"},
        ),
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


# Copy the results to their plain names in results/.
rule publish:
    input:
        job=description,
        database=read(rules.collect.output),
        page=read(rules.report.output),
        model=read(rules.save.output),
        tags=read(rules.tag.output),
    output:
        record=directory(".labelgrove/publish/{key}"),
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


# Let a target, or a rule of another workflow, ask for one of those copies.
rule result:
    input:
        results=targets,
    output:
        file="results/{name}",
    wildcard_constraints:
        name=r"report\.html|(metrics|timings)\.csv|results\.duckdb|summary\.txt|model\.lgm|(predictions|tables|figures)/.+",
    localrule: True
    message:
        "{output}"
