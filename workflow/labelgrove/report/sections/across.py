"""Every measure over all the data sets, with a gap where a method did not run."""

from statistics import fmean

import numpy as np

from labelgrove.report import measures
from labelgrove.report.figure import Figure, look, scale, shorten
from labelgrove.report.friedman import ranks_of
from labelgrove.report.measures import METRICS, measure
from labelgrove.report.results import Published, Results
from labelgrove.report.section import Section
from labelgrove.report.sections.scores import compared
from labelgrove.report.table import Cell, Number, Table, mark_best

FEW_METHODS = 8


def across_sets(results: Results) -> Section:
    names = [name for name in results.measures if measure(name).group != measures.MEMBERS]
    tables = {name: _table(results, name) for name in names}
    few = len(results.methods) <= FEW_METHODS
    drawn = [name for name in [*results.metrics("micro_f1", "macro_f1"), "total_seconds"] if name in tables]
    shown = drawn + [
        name
        for name, table in tables.items()
        if name not in drawn and (name == "untuned_seconds" or (few and table.has_published))
    ]
    return Section(
        "Across data sets",
        [
            [_dots(results, name) for name in drawn if few],
            [tables[name] for name in shown],
            Section(
                "All other measures", [[tables[name] for name in tables if name not in shown]], folded=True
            ),
        ],
    )


def _methods_with(results: Results, name: str) -> list[str]:
    found = {method for dataset in results.datasets for method in results.methods_on(dataset, name)}
    return [method for method in results.methods if method in found]


def _table(results: Results, name: str) -> Table:
    datasets, methods = results.datasets_with(name), _methods_with(results, name)
    common = results.common_methods(name)
    lines = [(dataset.title, compared(results, dataset, methods, name)) for dataset in datasets]
    if common and name in METRICS:
        columns = zip(methods, *(cells for _, cells in lines), strict=True)
        means = [_mean(column) if method in common else None for method, *column in columns]
        mark_best(means, measure(name).better)
        lines.append(("Mean", means))
    if len(common) > 1 and measure(name).better:
        merits = np.array([[results.merit(row, method, name) for method in common] for row in datasets])
        mean_ranks = dict(zip(common, ranks_of(merits).mean(axis=0).tolist(), strict=True))
        ranks = [Number(mean_ranks[method], lambda _: 2) if method in common else None for method in methods]
        mark_best(ranks, -1)
        lines.append(("Mean rank", ranks))

    header = ["Data set", *methods]
    rows: list[list[Cell]] = [[title, *cells] for title, cells in lines]
    if len(methods) > max(len(lines), 4):  # the longer side runs down the page
        header = ["Method", *(title for title, _ in lines)]
        rows = [[method, *(cells[place] for _, cells in lines)] for place, method in enumerate(methods)]
    gaps = len(lines) > len(datasets) and common != methods
    note = "Means and ranks are of the methods that have a figure for every data set here." if gaps else ""
    return Table(measure(name).title, header, rows, note)


def _mean(column: list[Number]) -> Number:
    """The published mean is given only if it covers the same data sets as ours."""
    theirs = [cell.published.value for cell in column if cell.published and cell.published.value is not None]
    published = Published(round(fmean(theirs), 3), None) if len(theirs) == len(column) else None
    return Number(fmean(cell.value for cell in column), column[0].places, published=published)


def _dots(results: Results, name: str) -> Figure:
    methods = _methods_with(results, name)
    titles = [shorten(dataset.title, 22) for dataset in results.datasets]
    left = 12 + 4.8 * max(map(len, titles))
    figure = Figure(f"{measure(name).title} by data set", height=max(110, 17 * len(titles)), left=left)
    everything = []
    for place, method in enumerate(methods):
        scores = [results.scores.get((dataset.dataset, method, name)) for dataset in results.datasets]
        means = [score.mean for score in scores if score]
        # Each method has its own height within a row, so that equal scores do not hide each other.
        offset = 0.5 * ((place + 0.5) / len(methods) - 0.5)
        rows = [row + offset for row, score in enumerate(scores) if score]
        figure.line(method, means, rows, linestyle="none", **look(results, method))
        everything += means
    figure.axes.set_yticks(range(len(titles)), titles)
    figure.axes.set(xlabel=measure(name).title, ylim=(len(titles) - 0.4, -0.6))
    scale(figure.axes.xaxis, everything, log_from=12 if name == "total_seconds" else float("inf"))
    return figure
