"""Which labels a data set's methods get wrong."""

from labelgrove.report.figure import Figure, look, scale
from labelgrove.report.measures import count
from labelgrove.report.results import Results, Row
from labelgrove.report.section import Section
from labelgrove.report.table import Cell, Number, Table


def labels(results: Results, dataset: Row) -> Section:
    return Section("Labels", [[_by_frequency(results, dataset), _worst(results, dataset)]])


def _by_frequency(results: Results, dataset: Row) -> Figure | None:
    bands = results.rows("f1_by_frequency", dataset)
    if not bands:
        return None
    note = "Each point is the mean F1 of the labels in one band of frequency."
    figure = Figure("F1 by label frequency", note, dataset.title)
    for method in results.best_of_each_line(dataset):
        own = [band for band in bands if band.method == method]
        figure.line(method, [band.rows for band in own], [band.f1 for band in own], **look(results, method))
    figure.axes.set(xlabel="Rows that carry the label", ylabel="F1")
    scale(figure.axes.xaxis, [band.rows for band in bands], log_from=6)
    return figure


def _worst(results: Results, dataset: Row) -> Table:
    best = results.ranking(dataset)[0]
    rows: list[list[Cell]] = [
        [row.name, Number(row.f1), *(Number(n, count) for n in (row.tp + row.fn, row.tp, row.fn, row.fp))]
        for row in results.rows("worst_labels", dataset)
        if row.method == best
    ]
    note = f"For {best}, summed over the trials. Of labels that tie, the most frequent comes first."
    return Table(
        "Worst labels", ["Label", "F1", "Test rows", "Found", "Missed", "False"], rows, note, dataset.title
    )
