"""Whether the methods differ over the data sets: the Friedman test and a critical-difference diagram."""

import numpy as np

from labelgrove.report.escape import listing
from labelgrove.report.figure import Figure, look, shorten
from labelgrove.report.friedman import ALPHA, Friedman, cliques, friedman
from labelgrove.report.measures import Measure, amount, count, measure, small_share
from labelgrove.report.results import Results
from labelgrove.report.section import Section, Widget
from labelgrove.report.table import Cell, Number, Table

# With fewer data sets, the test's chi-squared approximation is poor and it can detect almost nothing.
FEWEST_SETS = 5


def ranks(results: Results) -> Section:
    rows: list[list[Cell]] = []
    figures, verdicts = [], []
    for name in results.metrics("micro_f1", "macro_f1"):
        methods, datasets = results.common_methods(name), results.datasets_with(name)
        if len(datasets) < FEWEST_SETS or len(methods) < 2:
            continue
        test = friedman(np.array([[results.merit(row, m, name) for m in methods] for row in datasets]))
        verdicts.append(f"By {measure(name).phrase} over {len(datasets)} data sets, {_pairs(methods, test)}.")
        figures.append(_diagram(results, methods, measure(name), test))
        rows.append(
            [
                measure(name).title,
                Number(len(methods), count),
                Number(len(datasets), count),
                Number(test.statistic, amount),
                Number(test.p_value, small_share),
                Number(test.critical_difference, amount),
            ]
        )
    if not rows:
        return Section("Significance", [])
    text = (
        "The Friedman test asks whether the ranks of the methods that have a score on every data set"
        " differ by more than chance. If so, two methods differ when their mean ranks are at least the"
        f" critical difference (CD) apart, by Nemenyi's test at the {ALPHA:.0%} level."
        " A black bar joins methods that cannot be told apart."
    )
    note = "The degrees of freedom are one fewer than the methods."
    table = Table("Friedman test", ["Metric", "Methods", "Data sets", "Chi-squared", "p", "CD"], rows, note)
    return Section("Significance", [text, Widget("notes", {"notes": verdicts}), [*figures, table]])


def _pairs(methods: list[str], test: Friedman) -> str:
    """Name the pairs of methods that differ."""
    if test.p_value >= ALPHA:
        return "the methods cannot be told apart"
    ranked = sorted(zip(test.mean_ranks.tolist(), methods, strict=True))
    claims = []
    for rank, method in ranked:
        if worse := [other for their, other in ranked if their - rank >= test.critical_difference]:
            claims.append(f"{method} is better than {listing(worse)}")
    if not claims:
        return "the methods differ as a whole, but no pair does"
    return f"{'; '.join(claims)}. No other pair differs"


def _diagram(results: Results, methods: list[str], metric: Measure, test: Friedman) -> Figure:
    order = np.argsort(test.mean_ranks, kind="stable")
    mean_ranks = test.mean_ranks[order].tolist()
    differ = test.p_value < ALPHA
    bars = cliques(mean_ranks, test.critical_difference) if differ else [(0, len(methods) - 1)]
    names = [f"{shorten(methods[index], 26)}  {test.mean_ranks[index]:.2f}" for index in order]
    depth = len(methods) + 0.5 * len(bars) + 1.5
    verdict = "differ" if differ else "cannot be told apart"
    figure = Figure(
        f"{metric.title}: critical difference",
        f"p = {Number(test.p_value, small_share).text}: the methods {verdict}.",
        height=16 * depth,
        left=14 + 4.8 * max(map(len, names)),
    )
    axes = figure.axes
    start, end = 0.85, max(len(methods), 1 + test.critical_difference) + 0.15
    heights = [depth - 1.8 - place for place in range(len(methods))]
    for index, rank, height in zip(order, mean_ranks, heights, strict=True):
        style = look(results, methods[index])
        axes.plot([start, rank, rank], [height, height, 0], linewidth=1, markevery=[1], **style)
    for place, (first, last) in enumerate(bars):
        span = [mean_ranks[first] - 0.04, mean_ranks[last] + 0.04]
        axes.plot(span, [0.5 * place + 0.5] * 2, color="#1f2933", linewidth=3, solid_capstyle="round")
    axes.plot([1, 1 + test.critical_difference], [depth - 0.8] * 2, color="#52606d", marker="|", linewidth=1)
    axes.set_yticks([depth - 0.8, *heights], [f"CD  {test.critical_difference:.2f}", *names])
    axes.set_xticks(range(1, len(methods) + 1, 1 + len(methods) // 10))
    axes.set(xlabel=f"Mean rank by {metric.phrase} (1 is best)", xlim=(start, end), ylim=(0, depth))
    axes.grid(False)
    return figure
