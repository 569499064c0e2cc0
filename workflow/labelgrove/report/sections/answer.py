"""Which method wins on which data set, by how much, and at what cost."""

from collections import Counter
from typing import NamedTuple

from labelgrove.report.measures import amount, measure
from labelgrove.report.results import HEADLINE, Results, Row
from labelgrove.report.section import Block, Section, Widget
from labelgrove.report.table import Cell, Number, Table

CARDS = {
    HEADLINE: "Best micro-F1",
    "macro_f1": "Best macro-F1",
    "precision_at_1": "Best P@1",
    "total_seconds": "Fastest, in CPU seconds",
}
OPTIMISTIC = "The best of a sweep is picked on the test rows, so its score is a little optimistic."


class Contender(NamedTuple):
    name: str
    score: Number
    trials: list[float]
    seconds: Number

    def lead(self, other: "Contender") -> Number:
        return Number(self.score.value - other.score.value)

    def trials_won(self, other: "Contender") -> str:
        won = sum(ours > theirs for ours, theirs in zip(self.trials, other.trials, strict=True))
        return f"{won} of {len(self.trials)}"


def answer(results: Results) -> Section:
    blocks: list[Block] = []
    if len(results.datasets) == 1:
        blocks = [_one_set(results, results.datasets[0]), _protocol(results)]
    elif results.datasets:
        blocks = [*_many_sets(results), _protocol(results)]
    notes = [f"{row.dataset} was not run: {row.reason}" for row in results.select("FROM skipped")]
    notes += results.provenance("note")
    return Section("Summary", [*blocks, Widget("notes", {"notes": notes}) if notes else None])


def teaser(results: Results, dataset: Row) -> str:
    return f"{dataset.rows:,} rows, {dataset.labels:,} labels"


def _podium(results: Results, dataset: Row, field: list[str]) -> list[Contender]:
    """The best method and its closest rival, which is from another line than the winner's if there is one."""
    best, *others = [method for method in results.ranking(dataset) if method in field]
    rivals = [method for method in others if results.methods[method].line != results.methods[best].line]
    podium = []
    for method in [best, *(rivals or others)[:1]]:
        score, seconds = results.score(dataset, method), results.score(dataset, method, "total_seconds")
        podium.append(
            Contender(method, Number(score.mean, sd=score.sd), score.trials, Number(seconds.mean, amount))
        )
    return podium


def _one_set(results: Results, dataset: Row) -> Widget:
    methods = results.methods_on(dataset)
    best, *rivals = _podium(results, dataset, methods)
    claim = "the best micro-F1:" if rivals else "a micro-F1 of"
    lead = f"On the {dataset.title} data set, {best.name} has {claim} {best.score.text}."
    detail = f"It fits and predicts in {best.seconds.text} CPU seconds."
    if rivals:
        rival = rivals[0]
        margin = f"It leads {rival.name} by {best.lead(rival).text}"
        if not best.lead(rival).value:
            margin = f"It ties with {rival.name}"
        elif len(best.trials) > 1:
            margin += f" and wins {best.trials_won(rival)} trials"
        detail = f"{margin}. {detail[:-1]}, against {rival.seconds.text}."
    if tuning := results.scores.get((dataset.dataset, best.name, "tune_seconds")):
        detail += f" Tuning takes {tuning.mean / best.seconds.value:.0%} of its time."
    if results.methods[best.name].axis:
        detail += f" {OPTIMISTIC}"
    cards = [(title, *_top(results, dataset, name)) for name, title in CARDS.items() if rivals]
    return Widget("answer", {"lead": lead, "detail": detail, "cards": cards})


def _top(results: Results, dataset: Row, name: str) -> tuple[str, Number]:
    scores = {method: results.score(dataset, method, name) for method in results.methods_on(dataset)}
    top = max(scores, key=lambda method: measure(name).better * scores[method].mean)
    return top, Number(scores[top].mean, measure(name).places, scores[top].sd)


def _many_sets(results: Results) -> list[Block]:
    common = results.common_methods()
    field = common if len(common) > 1 else list(results.methods)
    wins: Counter[str] = Counter()
    rows: list[list[Cell]] = []
    remarks, outsiders = [], []
    for dataset in results.datasets:
        best, *rivals = _podium(results, dataset, field)
        versus: list[Cell] = [None] * 4
        if rivals:
            versus = [rivals[0].name, best.lead(rivals[0]), best.trials_won(rivals[0]), rivals[0].seconds]
        rows.append([dataset.title, best.name, best.score, best.seconds, *versus])
        means = {method: results.score(dataset, method).mean for method in results.ranking(dataset)}
        wins.update(method for method in field if means.get(method) == best.score.value)
        outsider, highest = next(iter(means.items()))
        if highest > best.score.value:
            outsiders.append(outsider)
            remarks.append(
                f"On {dataset.title}, {outsider} scores higher ({highest:.3f}) but did not run on every set."
            )

    most = max(wins.values())
    leaders = [name for name in wins if wins[name] == most]
    subject = f"{leaders[0]} has" if len(leaders) == 1 else f"{' and '.join(leaders)} each have"
    lead = f"{subject} the best micro-F1 on {most} of {len(rows)} data sets."
    sentences = [f"{name} is best on {n}." for name, n in wins.most_common() if n < most]
    if wins.total() > len(rows):
        sentences.append("A tie counts for each method in it.")
    if any(results.methods[name].axis for name in [*wins, *outsiders]):
        remarks.append(OPTIMISTIC)
    header = [
        "Data set",
        "Best",
        "Micro-F1",
        "Time (s)",
        "Runner-up",
        "Lead",
        "Trials won",
        "Runner-up time (s)",
    ]
    table = Table("Best method on each data set", header, rows, "Time is to fit and predict.")
    return [Widget("answer", {"lead": lead, "detail": " ".join(sentences + remarks), "cards": []}), table]


def _protocol(results: Results) -> str:
    counts = sorted({len(results.score(row, results.methods_on(row)[0]).trials) for row in results.datasets})
    text = "Figures come from one train/test split."
    if counts != [1]:
        trials = " or ".join(map(str, counts))
        text = f"Figures are the mean ± sd over {trials} trials; a trial is one fold of one repeat."
    text += " Times are CPU seconds per trial, and the best figure of a comparison is bold."
    cited = results.select("SELECT DISTINCT source FROM published WHERE source <> '' ORDER BY source")
    if cited:
        text += f" Published figures are from {'; '.join(row.source for row in cited).rstrip('.')}."
    if any(name.endswith("_seconds") for _, _, name in results.published):
        text += " Published times come from other hardware."
    return text
