"""One data set's mean ± sd tables, and its accuracy against time."""

from collections import defaultdict

from labelgrove.report import measures
from labelgrove.report.figure import Figure, look, scale
from labelgrove.report.measures import measure
from labelgrove.report.results import HEADLINE, Results, Row
from labelgrove.report.section import Section
from labelgrove.report.table import Number, Table, mark_best


def accuracy(results: Results, dataset: Row) -> Section:
    more = [
        group_table(results, dataset, group) for group in (measures.RECALL, measures.RANKING, measures.OTHER)
    ]
    return Section(
        "Scores",
        [group_table(results, dataset, measures.ACCURACY), Section("More metrics", more, folded=True)],
    )


def cost(results: Results, dataset: Row) -> Section:
    times, work = (group_table(results, dataset, group) for group in (measures.TIME, measures.WORK))
    return Section(
        "Cost",
        [[_against_time(results, dataset), times], Section("Classifiers and examples", [work], folded=True)],
    )


def compared(results: Results, dataset: Row, methods: list[str], name: str) -> list[Number | None]:
    """One measure of several methods, with the best marked and any published figures attached."""
    style = measure(name)
    cells: list[Number | None] = []
    for method in methods:
        key = dataset.dataset, method, name
        score = results.scores.get(key)
        cells.append(
            Number(score.mean, style.places, score.sd, results.published.get(key)) if score else None
        )
    mark_best(cells, style.better)
    return cells


def group_table(results: Results, dataset: Row, group: str) -> Table:
    """Methods down, and one group of measures across."""
    names = [
        name
        for name in results.measures
        if measure(name).group == group and results.methods_on(dataset, name)
    ]
    methods = results.methods_on(dataset)
    columns = [compared(results, dataset, methods, name) for name in names]
    rows = [[method, *cells] for method, *cells in zip(methods, *columns, strict=True) if any(cells)]
    return Table(group, ["Method", *(measure(name).title for name in names)], rows, scope=dataset.title)


def _against_time(results: Results, dataset: Row) -> Figure:
    figure = Figure("Accuracy against time", "Up and to the left is better.", dataset.title)
    lines = defaultdict(list)
    for method in results.methods_on(dataset):
        lines[results.methods[method].line].append(method)
    times, means = [], []
    for line, methods in lines.items():
        x = [results.score(dataset, method, "total_seconds").mean for method in methods]
        y = [results.score(dataset, method).mean for method in methods]
        size = 7 if len(methods) == 1 else 4.5
        figure.line(line, x, y, linestyle="none", markersize=size, alpha=0.9, **look(results, methods[0]))
        times += x
        means += y
    figure.axes.set(xlabel="CPU seconds to fit and predict", ylabel=measure(HEADLINE).title)
    scale(figure.axes.xaxis, times)
    scale(figure.axes.yaxis, means, log_from=float("inf"))
    return figure
