"""Write the report from the results database."""

from pathlib import Path

from labelgrove.stages.steps import Context


def report(context: Context, database: Path) -> None:
    from labelgrove.report.console import summary
    from labelgrove.report.page import write_report

    write_report(database, context.folder)
    (context.folder / "summary.txt").write_text(summary(database) + "\n", encoding="utf-8")
