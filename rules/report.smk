# All tables in one DuckDB file, and the metrics as CSV.
use rule ingest as collect with:
    output:
        directory(output_of("collect")),
    localrule: True


# The page, with its tables and figures as files.
use rule ingest as report with:
    output:
        report(
            directory(output_of("report")),
            htmlindex="report.html",
            category="Results",
            labels={"page": "Report"},
        ),
    localrule: True


# Copies under plain names in results/.
use rule ingest as publish with:
    output:
        directory(output_of("publish")),
    localrule: True


# Lets a target, or a rule of another workflow, ask for one of those copies.
rule result:
    input:
        targets(),
    output:
        "results/{name}",
    wildcard_constraints:
        name=r"report\.html|(metrics|timings)\.csv|results\.duckdb|summary\.txt|model\.lgm|(predictions|tables|figures)/.+",
    localrule: True
    message:
        "{output}"
