"""Whether probabilities mean what they say, and what accepting only the sure tags gives."""

from labelgrove.report.figure import Figure, look
from labelgrove.report.results import Results, Row
from labelgrove.report.section import Section
from labelgrove.report.table import Cell, Number, Table

CUTOFFS = (0.5, 0.7, 0.9)


def calibration(results: Results, dataset: Row) -> Section:
    bins = results.rows("reliability", dataset)
    curves = {
        method: [row for row in bins if row.method == method] for method in results.best_of_each_line(dataset)
    }
    if not any(curves.values()):
        return Section("Calibration", [])

    reliability = Figure("Reliability", "Calibrated probabilities lie on the diagonal.", dataset.title)
    reliability.axes.plot([0, 1], [0, 1], color="#9aa5b1", linestyle="--", linewidth=1)
    reliability.axes.set(xlabel="Predicted probability", ylabel="Share of tags that are true")
    note = "Each point accepts the tags above one probability."
    coverage = Figure("Precision against coverage", note, dataset.title)
    coverage.axes.set(xlabel="Coverage: share of true tags accepted", ylabel="Precision")
    for figure in (reliability, coverage):
        figure.axes.set(xlim=(-0.03, 1.03), ylim=(-0.03, 1.03))

    rows: list[list[Cell]] = []
    for method, own in curves.items():
        if not own:
            continue
        style = look(results, method) | {"markersize": 3}
        reliability.line(method, [row.probability for row in own], [row.observed for row in own], **style)
        coverage.line(method, [row.coverage for row in own], [row.precision for row in own], **style)
        for cutoff in CUTOFFS:
            if accepted := next((row for row in own if row.cutoff >= cutoff), None):
                rows.append(
                    [
                        method,
                        Number(cutoff, lambda _: 1),
                        Number(accepted.precision),
                        Number(accepted.coverage),
                    ]
                )
    note = "This section leaves out repeated test rows." if results.rows("repeats", dataset) else ""
    header = ["Method", "Cut-off", "Precision", "Coverage"]
    table = Table("Accepting sure tags", header, rows, note, scope=dataset.title)
    return Section("Calibration", [[reliability, coverage, table]])
