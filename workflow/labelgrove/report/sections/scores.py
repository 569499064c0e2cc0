"""One data set's mean ± sd tables, and its accuracy against time."""

from labelgrove.report import measures
from labelgrove.report.caveats import repeated_rows
from labelgrove.report.figure import Figure, look, scale
from labelgrove.report.measures import METRICS, SUMMARY, measure
from labelgrove.report.results import Results, Row
from labelgrove.report.section import Section
from labelgrove.report.table import Number, Table, mark_best


def accuracy(results: Results, dataset: Row) -> Section:
    if results.asked:
        shown, more = [_table(results, dataset, "Metrics", results.metrics())], []
    else:
        groups = dict.fromkeys(measure(name).group for name in [results.headline, *METRICS])
        tables = {group: group_table(results, dataset, group) for group in groups}
        first = (measure(results.headline).group, measures.ACCURACY)
        shown = [table for group, table in tables.items() if group in first]
        more = [table for group, table in tables.items() if group not in first]
    more.append(group_table(results, dataset, measures.OTHER))
    new = _table(results, dataset, "Without repeated rows", results.metrics(*SUMMARY), new_rows=True)
    new.note = repeated_rows(results, dataset)
    return Section("Scores", [*shown, new, Section("More metrics", more, folded=True)])


def cost(results: Results, dataset: Row) -> Section:
    times, work = (group_table(results, dataset, group) for group in (measures.TIME, measures.WORK))
    return Section(
        "Cost",
        [[_against_time(results, dataset), times], Section("Classifiers and examples", [work], folded=True)],
    )


def compared(
    results: Results, dataset: Row, methods: list[str], name: str, new_rows: bool = False
) -> list[Number | None]:
    """One measure of several methods, with the best marked and any published figures attached."""
    style = measure(name)
    scores, published = (results.new_row_scores, {}) if new_rows else (results.scores, results.published)
    cells: list[Number | None] = []
    for method in methods:
        key = dataset.dataset, method, name
        score = scores.get(key)
        cells.append(Number(score.mean, style.places, score.sd, published.get(key)) if score else None)
    mark_best(cells, style.better)
    return cells


def group_table(results: Results, dataset: Row, group: str) -> Table:
    return _table(
        results, dataset, group, [name for name in results.measures if measure(name).group == group]
    )


def _table(results: Results, dataset: Row, title: str, names: list[str], new_rows: bool = False) -> Table:
    """Methods down, and measures across."""
    names = [name for name in names if results.methods_on(dataset, name)]
    methods = results.methods_on(dataset)
    columns = [compared(results, dataset, methods, name, new_rows) for name in names]
    rows = [[method, *cells] for method, *cells in zip(methods, *columns, strict=True) if any(cells)]
    return Table(title, ["Method", *(measure(name).title for name in names)], rows, scope=dataset.title)


def _against_time(results: Results, dataset: Row) -> Figure:
    style, methods = measure(results.headline), results.methods_on(dataset)
    note = f"{'Up' if style.better > 0 else 'Down'} and to the left is better."
    figure = Figure("Accuracy against time", note, dataset.title)
    times = [results.score(dataset, method, "total_seconds").mean for method in methods]
    means = [results.score(dataset, method).mean for method in methods]
    for method, x, y in zip(methods, times, means, strict=True):
        size = 5.5 if results.methods[method].axis else 7
        figure.line(method, [x], [y], linestyle="none", markersize=size, alpha=0.9, **look(results, method))
    figure.axes.set(xlabel="CPU seconds to fit and predict", ylabel=style.title)
    scale(figure.axes.xaxis, times)
    scale(figure.axes.yaxis, means, log_from=float("inf"))
    return figure
