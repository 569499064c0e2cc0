"""Every measure over all the data sets, for the methods that ran on all of them."""

from statistics import fmean

from labelgrove.report import measures
from labelgrove.report.figure import Figure, look, scale, shorten
from labelgrove.report.measures import measure
from labelgrove.report.results import HEADLINE, Published, Results
from labelgrove.report.section import Section
from labelgrove.report.sections.scores import compared
from labelgrove.report.table import Cell, Number, Table, mark_best

DRAWN = (HEADLINE, "macro_f1", "total_seconds")
MAIN = (*DRAWN, "untuned_seconds")
FEW_METHODS = 8


def across_sets(results: Results) -> Section:
    methods = results.common_methods()
    if not methods or not results.datasets:
        return Section("Across data sets", [])
    names = [name for name in results.measures if measure(name).group != measures.MEMBERS]
    tables = {name: _table(results, methods, name) for name in names}
    few = len(methods) <= FEW_METHODS
    shown = [name for name in tables if name in MAIN or (few and tables[name].has_published)]
    figures = [_dots(results, methods, name) for name in DRAWN if few]
    return Section(
        "Across data sets",
        [
            [*figures],
            [tables[name] for name in shown],
            Section(
                "All other measures", [[tables[name] for name in tables if name not in shown]], folded=True
            ),
        ],
    )


def _table(results: Results, methods: list[str], name: str) -> Table:
    methods = [
        method
        for method in methods
        if any(method in results.methods_on(row, name) for row in results.datasets)
    ]
    titles = [dataset.title for dataset in results.datasets]
    grid = [compared(results, dataset, methods, name) for dataset in results.datasets]
    if measure(name).group in (measures.ACCURACY, measures.RECALL, measures.RANKING):
        titles.append("Mean")
        grid.append([_mean(list(filter(None, column))) for column in zip(*grid, strict=True)])
        mark_best(grid[-1], measure(name).better)

    # The longer side runs down the page.
    corner, across, down = "Data set", methods, titles
    if len(methods) > max(len(titles), 4):
        corner, across, down = "Method", titles, methods
        grid = [list(column) for column in zip(*grid, strict=True)]
    rows: list[list[Cell]] = [[title, *cells] for title, cells in zip(down, grid, strict=True) if any(cells)]
    return Table(measure(name).title, [corner, *across], rows)


def _mean(column: list[Number]) -> Number:
    """The published mean is given only if it covers the same data sets as ours."""
    theirs = [cell.published.value for cell in column if cell.published and cell.published.value is not None]
    published = Published(round(fmean(theirs), 3), None) if len(theirs) == len(column) else None
    return Number(fmean(cell.value for cell in column), column[0].places, published=published)


def _dots(results: Results, methods: list[str], name: str) -> Figure:
    titles = [shorten(dataset.title, 22) for dataset in results.datasets]
    left = 12 + 4.8 * max(map(len, titles))
    figure = Figure(f"{measure(name).title} by data set", height=max(110, 17 * len(titles)), left=left)
    everything = []
    for place, method in enumerate(methods):
        means = [results.score(dataset, method, name).mean for dataset in results.datasets]
        # Each method has its own height within a row, so that equal scores do not hide each other.
        offset = 0.5 * ((place + 0.5) / len(methods) - 0.5)
        rows = [row + offset for row in range(len(titles))]
        figure.line(method, means, rows, linestyle="none", **look(results, method))
        everything += means
    figure.axes.set_yticks(range(len(titles)), titles)
    figure.axes.set(xlabel=measure(name).title, ylim=(len(titles) - 0.4, -0.6))
    scale(figure.axes.xaxis, everything, log_from=12 if name == "total_seconds" else float("inf"))
    return figure
