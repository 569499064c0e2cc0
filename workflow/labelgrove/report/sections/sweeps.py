"""Accuracy, time and work against a swept parameter."""

from collections import defaultdict

from labelgrove.report.figure import Figure, compact, look, scale, shorten
from labelgrove.report.measures import measure
from labelgrove.report.results import Results, Row
from labelgrove.report.section import Section

PLOTTED_METRICS = ("micro_f1", "macro_f1", "hamming_loss")
PLOTTED_COSTS = (
    *("total_seconds", "fit_seconds", "predict_seconds"),
    *("classifiers_trained", "examples_processed", "classifiers_fired"),
    "untuned_seconds",
)
# Each sweep costs about ten figures, so a run with many sweeps draws two for each.
MOST_FULL_SWEEPS = 4


def sweeps(results: Results) -> Section:
    found = defaultdict(list)
    for place, dataset in enumerate(results.datasets):
        for method in results.methods_on(dataset):
            if axis := results.methods[method].axis:
                found[place, axis].append(method)
    if not found:
        return Section("Sweeps", [])

    names = [*results.metrics(*PLOTTED_METRICS), *PLOTTED_COSTS]
    if len(found) > MOST_FULL_SWEEPS:
        names = [results.headline, "total_seconds"]
    sections = []
    for (place, axis), methods in found.items():
        dataset = results.datasets[place]
        figures = [_curves(results, dataset, axis, methods, name) for name in names]
        sections.append(Section(_title(dataset, axis), [[*figures]]))
    key = "Each line is one sweep."
    if any(score.sd is not None for score in results.scores.values()):
        key += " Its band shows ± one sd over the trials."
    if not all(method.axis for method in results.methods.values()):
        key += " Dashed lines are methods that are not swept."
    return Section("Sweeps", [key, *sections])


def _title(dataset: Row, axis: str) -> str:
    return f"Sweep of {axis} on {dataset.title}"


def _curves(results: Results, dataset: Row, axis: str, swept: list[str], name: str) -> Figure | None:
    measured = results.methods_on(dataset, name)
    points = [results.methods[method] for method in swept if method in measured]
    if not points:
        return None
    numeric = all(point.numeric for point in points)
    values = dict.fromkeys(point.x for point in points)
    position = {value: float(value) if numeric else place for place, value in enumerate(values)}
    lines = defaultdict(list)
    for point in sorted(points, key=lambda point: position[point.x]):
        lines[point.line].append(point)

    figure = Figure(measure(name).title, scope=_title(dataset, axis))
    heights = []
    for line, members in sorted(lines.items(), key=lambda item: points.index(item[1][0])):
        x = [position[point.x] for point in members]
        scores = [results.score(dataset, point.name, name) for point in members]
        style = look(results, members[0].name)
        figure.line(line, x, [score.mean for score in scores], **style)
        if any(score.sd for score in scores):
            low, high = ([score.mean + sign * (score.sd or 0) for score in scores] for sign in (-1, 1))
            figure.axes.fill_between(x, low, high, color=style["color"], alpha=0.13, linewidth=0)
        heights += [score.mean for score in scores]
    for method in measured:
        if not results.methods[method].axis:
            heights.append(results.score(dataset, method, name).mean)
            style = {"color": look(results, method)["color"], "linestyle": "--", "linewidth": 1, "zorder": 1}
            figure.line(method, [min(position.values()), max(position.values())], [heights[-1]] * 2, **style)

    figure.axes.set(xlabel=shorten(axis, 48), ylabel=measure(name).title)
    is_score = measure(name).better > 0
    scale(figure.axes.yaxis, heights, log_from=float("inf") if is_score else 6)
    ticks = sorted(position.values())
    if not numeric:
        figure.axes.set_xticks(ticks, [shorten(value, max(6, 44 // len(ticks))) for value in values])
        figure.axes.set_xlim(-0.5, len(ticks) - 0.5)
    else:
        scale(figure.axes.xaxis, ticks, log_from=16)
        if len(ticks) <= 10 and all(tick == ticks[0] + place for place, tick in enumerate(ticks)):
            figure.axes.set_xticks(ticks, map(compact, ticks))
    return figure
