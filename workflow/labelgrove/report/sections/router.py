"""How well RAkEL's members and fast RAkEL's router do, and how β was chosen."""

from collections.abc import Sequence

from labelgrove.report.figure import Figure, look
from labelgrove.report.measures import MEMBERS, measure
from labelgrove.report.results import Results, Row
from labelgrove.report.section import Section
from labelgrove.report.sections.scores import compared, group_table
from labelgrove.report.table import Cell, Table

TITLE = "RAkEL diagnostics"
NOTE = (
    "Member accuracy is measured on the test rows that have one of the member's labels, as if routing"
    " were perfect. The threat score is TP / (TP + FP + FN) over the router's choices of members."
)


def router(results: Results, dataset: Row) -> Section:
    table = group_table(results, dataset, MEMBERS)
    table.note = NOTE
    return Section(TITLE, [[_beta_curve(results, dataset), table]])


def router_across_sets(results: Results) -> Section:
    """One table for all the diagnostics, since few methods have each."""
    methods = list(results.methods)
    columns: dict[str, Sequence[Cell]] = {}
    for name in results.measures:
        if measure(name).group == MEMBERS:
            grid = [compared(results, dataset, methods, name) for dataset in results.datasets]
            for method, column in zip(methods, zip(*grid, strict=True), strict=True):
                if any(column):
                    columns[f"{measure(name).title}: {method}"] = column
    rows = list(zip([dataset.title for dataset in results.datasets], *columns.values(), strict=True))
    return Section(TITLE, [Table(MEMBERS, ["Data set", *columns], rows if columns else [], NOTE)])


def _beta_curve(results: Results, dataset: Row) -> Figure | None:
    shown = results.best_of_each_line(dataset)
    candidates = [
        row for row in results.rows("candidates", dataset) if row.choice == "beta" and row.method in shown
    ]
    if not candidates:
        return None
    candidates.sort(key=lambda row: float(row.candidate))
    note = "Scored on held-out training rows. Markers show the values that a trial chose."
    figure = Figure("Score against beta", note, dataset.title)
    for method in shown:
        if own := [row for row in candidates if row.method == method]:
            chosen = [row.chosen > 0 for row in own]
            x, y = [float(row.candidate) for row in own], [row.mean for row in own]
            figure.line(method, x, y, markevery=chosen, **look(results, method))
    metrics = " or ".join(dict.fromkeys(measure(row.metric).title for row in candidates))
    figure.axes.set(xlabel=measure("beta").title, ylabel=metrics)
    return figure
