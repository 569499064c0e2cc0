# All tables in one DuckDB file, and the metrics as CSV.
use rule ingest as collect with:
    output:
        directory(output_of("collect")),
    localrule: True


# The page, with its tables and figures as files.
use rule ingest as report with:
    output:
        report(directory(output_of("report")), htmlindex="report.html", category="Results", labels={"page": "Report"}),
    localrule: True


# Copies under plain names in results/.
use rule ingest as publish with:
    output:
        directory(output_of("publish")),
    localrule: True
