"""The small table that ends a run."""

from pathlib import Path
from unicodedata import combining, east_asian_width

from labelgrove.report.caveats import left_out, repeated_rows
from labelgrove.report.escape import one_line
from labelgrove.report.measures import SUMMARY, measure
from labelgrove.report.results import open_results

TIMES = {"fit_seconds": "fit s", "predict_seconds": "predict s"}


def summary(database: Path) -> str:
    """One aligned line per method and data set, with its means over the trials."""
    with open_results(database) as results:
        columns = {name: measure(name).phrase for name in results.metrics(*SUMMARY)} | TIMES
        lines = [["data set", "method", *columns.values()]]
        for dataset in results.datasets:
            for method in results.methods_on(dataset):
                scores = {name: results.scores.get((dataset.dataset, method, name)) for name in columns}
                means = [measure(name).format(score.mean) if score else "-" for name, score in scores.items()]
                lines.append([one_line(dataset.title), one_line(method), *means])
        remarks = [
            *(repeated_rows(results, dataset) for dataset in results.datasets),
            *left_out(results, columns),
        ]
    return "\n".join([*aligned(lines, 2), *(one_line(remark) for remark in remarks if remark)])


def aligned(lines: list[list[str]], names: int) -> list[str]:
    """The first `names` columns are set to the left, and the others to the right."""
    widths = [max(map(_width, column)) for column in zip(*lines, strict=True)]
    return [
        "  ".join(_pad(text, widths[place], left=place < names) for place, text in enumerate(line))
        for line in lines
    ]


def _width(text: str) -> int:
    return sum(2 if east_asian_width(character) in "WF" else not combining(character) for character in text)


def _pad(text: str, width: int, left: bool) -> str:
    gap = " " * (width - _width(text))
    return text + gap if left else gap + text
