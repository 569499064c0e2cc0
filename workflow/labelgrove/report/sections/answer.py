"""Which method wins on which data set, by how much, and at what cost."""

from collections import Counter

from labelgrove.report.measures import amount, measure
from labelgrove.report.results import HEADLINE, Results, Row
from labelgrove.report.section import Block, Section, Widget
from labelgrove.report.sections.scores import compared
from labelgrove.report.table import Cell, Number, Table

CARDS = {
    HEADLINE: "Best micro-F1",
    "macro_f1": "Best macro-F1",
    "precision_at_1": "Best P@1",
    "total_seconds": "Fastest, CPU seconds",
}


def answer(results: Results) -> Section:
    blocks = _one_set(results, results.datasets[0]) if len(results.datasets) == 1 else _many_sets(results)
    notes = [f"{row.dataset} was not run: {row.reason}" for row in results.select("FROM skipped")]
    notes += results.provenance("note")
    return Section("Summary", [*blocks, Widget("notes", {"notes": notes}) if notes else None])


def teaser(results: Results, dataset: Row) -> str:
    best = results.ranking(dataset)[0]
    return (
        f"{dataset.rows:,} rows, {dataset.labels:,} labels · {best} {results.score(dataset, best).mean:.3f}"
    )


def _one_set(results: Results, dataset: Row) -> list[Block]:
    best, *others = results.ranking(dataset)
    score = results.score(dataset, best)
    seconds = measure("total_seconds").format(_seconds(results, dataset, best))
    lead = f"On {dataset.title}, {best} {'has the best' if others else 'has a'} micro-F1 of {score.mean:.3f}."
    detail = f"It takes {seconds} CPU seconds to fit and predict."
    if others:
        gap, won, ratio = _margin(results, dataset, best, others[0])
        detail = f"It leads {others[0]} by {gap:.3f}" if gap else f"It ties with {others[0]}"
        if gap and len(score.trials) > 1:
            detail += f", and is ahead in {won} of {len(score.trials)} trials"
        detail += f". It takes {seconds} CPU seconds to fit and predict"
        detail += f", {ratio:.{amount(ratio * 10)}f} times as long as {others[0]}." if ratio else "."
    if results.methods[best].axis:
        detail += " It is the best of a sweep judged on the test rows, so its score is a little optimistic."

    cards = []
    methods = results.methods_on(dataset)
    for name, title in CARDS.items():
        top = max(
            methods, key=lambda method: measure(name).better * results.score(dataset, method, name).mean
        )
        cards.append((title, top, compared(results, dataset, [top], name)[0]))
    return [
        Widget("answer", {"lead": lead, "detail": detail, "cards": cards if others else []}),
        _protocol(results),
    ]


def _many_sets(results: Results) -> list[Block]:
    common = results.common_methods()
    field = common if len(common) > 1 else list(results.methods)
    wins: Counter[str] = Counter()
    rows, remarks = [], []
    for dataset in results.datasets:
        ranking = results.ranking(dataset)
        best, *others = [method for method in ranking if method in field]
        rows.append(_winner_row(results, dataset, best, others))
        wins.update(
            m for m in [best, *others] if results.score(dataset, m).mean == results.score(dataset, best).mean
        )
        if ranking[0] != best:
            remarks.append(
                f"On {dataset.title}, {ranking[0]}, which did not run on every set,"
                f" scores higher: {results.score(dataset, ranking[0]).mean:.3f}."
            )
    if not rows:
        return []

    (leader, most), *rest = wins.most_common()
    lead = f"{leader} has the best micro-F1 on {most} of {len(rows)} data sets."
    if rest:
        remarks.insert(0, "Elsewhere the best is " + ", ".join(f"{name} (on {n})" for name, n in rest) + ".")
    header = [
        "Data set",
        "Best",
        "Micro-F1",
        "Runner-up",
        "Lead",
        "Trials won",
        "CPU seconds",
        "× runner-up's time",
    ]
    table = Table("Best method on each data set", header, rows)
    return [
        Widget("answer", {"lead": lead, "detail": " ".join(remarks), "cards": []}),
        table,
        _protocol(results),
    ]


def _winner_row(results: Results, dataset: Row, best: str, others: list[str]) -> list[Cell]:
    score = results.score(dataset, best)
    seconds = Number(_seconds(results, dataset, best), amount)
    start: list[Cell] = [dataset.title, best, Number(score.mean, sd=score.sd)]
    if not others:
        return [*start, None, None, None, seconds, None]
    gap, won, ratio = _margin(results, dataset, best, others[0])
    trials = f"{won} of {len(score.trials)}"
    return [*start, others[0], Number(gap), trials, seconds, Number(ratio, amount) if ratio else None]


def _margin(results: Results, dataset: Row, best: str, second: str) -> tuple[float, int, float]:
    """The lead, the number of trials won, and the ratio of times (0 if it is unknown)."""
    ours, theirs = results.score(dataset, best), results.score(dataset, second)
    won = sum(a > b for a, b in zip(ours.trials, theirs.trials, strict=False))
    their_time = _seconds(results, dataset, second)
    return ours.mean - theirs.mean, won, _seconds(results, dataset, best) / their_time if their_time else 0


def _seconds(results: Results, dataset: Row, method: str) -> float:
    return results.score(dataset, method, "total_seconds").mean


def _protocol(results: Results) -> str:
    counts = sorted({len(results.score(row, results.methods_on(row)[0]).trials) for row in results.datasets})
    if counts == [1]:
        text = "Figures come from one train/test split."
    else:
        trials = " or ".join(map(str, counts))
        text = f"Figures are the mean ± sd over {trials} trials; a trial is one fold of one repeat."
    text += " Times are CPU seconds per trial, and the best figure of a comparison is bold."
    sources = [row.source for row in results.select("SELECT DISTINCT source FROM published ORDER BY source")]
    if sources := list(filter(None, sources)):
        text += f" Published figures are from {'; '.join(sources)}."
    if any(name.endswith("_seconds") for _, _, name in results.published):
        text += " Published times come from other hardware."
    return text
