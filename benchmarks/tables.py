"""A case's results as Markdown: every entry's figures, then the ratios."""

from collections.abc import Iterator, Sequence
from statistics import geometric_mean

from benchmarks.cases import Case, Comparison
from benchmarks.summary import MEASURES, Value, summarise
from benchmarks.trial import Figures

TOLERANCE = 0.005  # an accuracy no further than this below the peer's counts as equal

Trials = dict[str, dict[str, list[Figures]]]  # by data set, then by entry


def render(name: str, case: Case, rows: Sequence[Figures]) -> str:
    trials: Trials = {}
    for row in rows:
        trials.setdefault(row["set"], {}).setdefault(row["entry"], []).append(row)
    parts = [f"## {name}", _figures(case, trials)]
    ratios = [line for comparison in case.comparisons for line in _ratios(case, comparison, trials)]
    if ratios:
        header = ["measure", "set", "ours", "against", "ratio", "equal accuracy", "equal to the best peer's"]
        parts.append(_markdown(header, ratios))
    return "\n\n".join(parts) + "\n"


def _figures(case: Case, trials: Trials) -> str:
    runs = [(name, entry, own) for name, entries in trials.items() for entry, own in entries.items()]
    measures = [m for m in (*MEASURES, *case.metrics) if any(summarise(own, m) for *_, own in runs)]
    lines = [
        [name, entry + " (failed)" * ("failed" in own[-1]), str(own[0]["threads"])]
        + [_cell(summarise(own, measure), measure) for measure in measures]
        for name, entry, own in runs
    ]
    titles = [f"{m} ({MEASURES[m][1]})" if m in MEASURES else m for m in measures]
    return _markdown(["set", "entry", "threads", *titles], lines)


def _ratios(case: Case, comparison: Comparison, trials: Trials) -> Iterator[list[str]]:
    """The best peer's figure over ours, so that more than 1 is a win."""
    measure, metrics, ratios, equal = comparison.measure, comparison.metrics or case.metrics, [], 0
    for name, entries in trials.items():
        own = entries.get(comparison.ours, [])
        ours = summarise(own, measure)
        peers = {p: value for p in comparison.peers if (value := summarise(entries.get(p, []), measure))}
        if not ours or ours.at_least or not peers:
            continue
        best = min(peers, key=lambda peer: peers[peer].number)
        ratios.append(Value(peers[best].number / ours.number, peers[best].at_least))
        verdict = _verdict(own, [entries[best]], metrics)
        overall = _verdict(own, [entries[peer] for peer in peers], metrics) if len(peers) > 1 else ""
        equal += verdict.startswith("yes")
        yield [measure, name, comparison.ours, best, _cell(ratios[-1], measure) + "×", verdict, overall]
    if len(ratios) > 1:
        mean = Value(geometric_mean(ratio.number for ratio in ratios), any(r.at_least for r in ratios))
        count = f"{equal} of {len(ratios)}"
        yield [measure, "**geometric mean**", comparison.ours, "", f"**{_cell(mean, measure)}×**", count, ""]


def _verdict(own: list[Figures], peers: list[list[Figures]], metrics: Sequence[str]) -> str:
    """Whether every metric is within the tolerance, with the worst difference."""
    gaps = [
        (ours.number - theirs.number, metric)
        for metric in metrics
        for peer in peers
        if (ours := summarise(own, metric)) and (theirs := summarise(peer, metric))
    ]
    if not gaps:
        return "unknown"
    gap, metric = min(gaps)
    return f"{'yes' if round(gap, 9) >= -TOLERANCE else 'no'} ({metric} {gap:+.4f})"


def _cell(value: Value | None, measure: str) -> str:
    if value is None:
        return ""
    style = ".3f" if measure not in MEASURES else ".3g" if value.number < 100 else ".0f"
    return "≥ " * value.at_least + format(value.number, style)


def _markdown(header: list[str], lines: list[list[str]]) -> str:
    return "\n".join(f"| {' | '.join(line)} |" for line in (header, ["---"] * len(header), *lines))
