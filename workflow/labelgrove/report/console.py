"""The small table that ends a run."""

from pathlib import Path
from unicodedata import combining, east_asian_width

from labelgrove.report.escape import one_line
from labelgrove.report.measures import measure
from labelgrove.report.results import open_results

COLUMNS = {
    "micro_f1": "micro-F1",
    "macro_f1": "macro-F1",
    "precision_at_1": "P@1",
    "fit_seconds": "fit s",
    "predict_seconds": "predict s",
}


def summary(database: Path) -> str:
    """One aligned line per method and data set, with its means over the trials."""
    lines = [["data set", "method", *COLUMNS.values()]]
    with open_results(database) as results:
        for dataset in results.datasets:
            for method in results.methods_on(dataset):
                means = [measure(name).format(results.score(dataset, method, name).mean) for name in COLUMNS]
                lines.append([one_line(dataset.title), one_line(method), *means])
    widths = [max(map(_width, column)) for column in zip(*lines, strict=True)]
    return "\n".join(
        "  ".join(_pad(text, widths[place], left=place < 2) for place, text in enumerate(line))
        for line in lines
    )


def _width(text: str) -> int:
    return sum(2 if east_asian_width(character) in "WF" else not combining(character) for character in text)


def _pad(text: str, width: int, left: bool) -> str:
    gap = " " * (width - _width(text))
    return text + gap if left else gap + text
