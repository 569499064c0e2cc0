"""Write the report from the results database."""

from pathlib import Path

from labelgrove.jobs.runner import Job
from labelgrove.report.console import summary
from labelgrove.report.page import write_report


def run(job: Job, database: str) -> None:
    write_report(Path(database), job.output)
    (job.output / "summary.txt").write_text(summary(Path(database)) + "\n", encoding="utf-8")
