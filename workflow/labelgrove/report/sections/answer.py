"""Which method wins on which data set, by how much, and at what cost."""

from collections import Counter
from typing import NamedTuple

from labelgrove.report.caveats import left_out, repeated_rows
from labelgrove.report.measures import METRICS, SUMMARY, Measure, amount, count, measure
from labelgrove.report.results import Results, Row
from labelgrove.report.section import Block, Section, Widget
from labelgrove.report.sections.data import splits
from labelgrove.report.sections.scores import compared
from labelgrove.report.table import Cell, Number, Table

MOST_CARDS = 5
OPTIMISTIC = "The best of a sweep is picked on the test rows, so its score is a little optimistic."


class Contender(NamedTuple):
    name: str
    score: Number
    trials: list[float]
    seconds: Number
    metric: Measure

    def lead(self, other: "Contender") -> Number:
        return Number(abs(self.score.value - other.score.value), self.metric.places)

    def trials_won(self, other: "Contender") -> str:
        pairs = zip(self.trials, other.trials, strict=True)
        won = sum(self.metric.better * (ours - theirs) > 0 for ours, theirs in pairs)
        return f"{won} of {len(self.trials)}"


def answer(results: Results) -> Section:
    blocks: list[Block] = []
    if len(results.datasets) == 1:
        blocks = [_one_set(results, results.datasets[0]), _protocol(results)]
    elif results.datasets:
        blocks = [*_many_sets(results), _repeats(results), _protocol(results)]
    notes = [f"{row.dataset} was not run: {row.reason}" for row in results.select("FROM skipped")]
    notes += [*left_out(results, results.metrics(*METRICS)), *results.provenance("note")]
    return Section("Summary", [*blocks, Widget("notes", {"notes": notes}) if notes else None])


def teaser(results: Results, dataset: Row) -> str:
    return f"{dataset.rows:,} rows, {dataset.labels:,} labels"


def _podium(results: Results, dataset: Row, field: list[str]) -> list[Contender]:
    """The best method and its closest rival, which is from another line than the winner's if there is one."""
    best, *others = [method for method in results.ranking(dataset) if method in field]
    rivals = [method for method in others if results.methods[method].line != results.methods[best].line]
    podium, metric = [], measure(results.headline)
    for method in [best, *(rivals or others)[:1]]:
        score, seconds = results.score(dataset, method), results.score(dataset, method, "total_seconds")
        mean = Number(score.mean, metric.places, score.sd)
        podium.append(Contender(method, mean, score.trials, Number(seconds.mean, amount), metric))
    return podium


def _one_set(results: Results, dataset: Row) -> Widget:
    methods = results.methods_on(dataset)
    best, *rivals = _podium(results, dataset, methods)
    phrase = best.metric.phrase
    claim = f"{best.name} has the best {phrase}:" if rivals else f"the {phrase} of {best.name} is"
    lead = f"On the {dataset.title} data set, {claim} {best.score.text}."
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
    names = [name for name in results.metrics(*SUMMARY) if results.methods_on(dataset, name)]
    titles = {name: f"Best {measure(name).phrase}" for name in names[:MOST_CARDS]}
    titles["total_seconds"] = "Fastest, in CPU seconds"
    cards = [(title, *_top(results, dataset, name)) for name, title in titles.items() if rivals]
    caveat = repeated_rows(results, dataset)
    return Widget("answer", {"lead": lead, "detail": detail, "caveat": caveat, "cards": cards})


def _top(results: Results, dataset: Row, name: str) -> tuple[str, Number]:
    top = results.ranking(dataset, name)[0]
    score = results.score(dataset, top, name)
    return top, Number(score.mean, measure(name).places, score.sd)


def _many_sets(results: Results) -> list[Block]:
    common, metric = results.common_methods(), measure(results.headline)
    # A sweep on a few sets would win there by trying more settings, so it only gets a remark.
    field = [
        name for name, row in results.methods.items() if name in common or not row.axis or len(common) < 2
    ]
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
        outsider, mean = next(iter(means.items()))
        if mean != best.score.value:
            outsiders.append(outsider)
            remarks.append(
                f"On {dataset.title}, {outsider} scores {'higher' if metric.better > 0 else 'lower'}"
                f" ({metric.format(mean)}) but is part of a sweep that did not run on every set."
            )

    most = max(wins.values())
    leaders = [name for name in wins if wins[name] == most]
    subject = f"{leaders[0]} has" if len(leaders) == 1 else f"{' and '.join(leaders)} each have"
    lead = f"{subject} the best {metric.phrase} on {most} of {len(rows)} data sets."
    if outsiders:
        lead = f"Sweeps on some of the sets aside, {lead}"
    sentences = [f"{name} is best on {n}." for name, n in wins.most_common() if n < most]
    if wins.total() > len(rows):
        sentences.append("A tie counts for each method in it.")
    if any(results.methods[name].axis for name in [*wins, *outsiders]):
        remarks.append(OPTIMISTIC)
    header = [
        "Data set",
        "Best",
        metric.title,
        "Time (s)",
        "Runner-up",
        "Lead",
        "Trials won",
        "Runner-up time (s)",
    ]
    table = Table("Best method on each data set", header, rows, "Time is to fit and predict.")
    detail, caveat = " ".join(sentences + remarks), ""
    if affected := sum(bool(results.rows("repeats", dataset)) for dataset in results.datasets):
        caveat = f"On {affected} of {len(rows)} data sets, some test rows repeat a training row."
        caveat += " The second table gives the scores without them."
    return [Widget("answer", {"lead": lead, "detail": detail, "caveat": caveat, "cards": []}), table]


def _repeats(results: Results) -> Table:
    name, title = results.headline, measure(results.headline).title
    rows: list[list[Cell]] = []
    for dataset in results.datasets:
        for counts in results.rows("repeats", dataset):
            best = results.ranking(dataset)[0]
            scores = [compared(results, dataset, [best], name, new_rows)[0] for new_rows in (False, True)]
            rows.append(
                [
                    dataset.title,
                    Number(counts.test_rows, count),
                    Number(counts.repeated, count),
                    best,
                    *scores,
                ]
            )
    header = ["Data set", "Test rows", "Repeated", "Best", title, f"{title} without them"]
    return Table("Test rows that repeat a training row", header, rows, "Counts are summed over the trials.")


def _protocol(results: Results) -> str:
    counts = sorted({len(results.score(row, results.methods_on(row)[0]).trials) for row in results.datasets})
    text = "Figures come from one train/test split."
    if counts != [1]:
        trials = " or ".join(map(str, counts))
        text = f"Figures are the mean ± sd over {trials} trials; a trial is one fold of one repeat."
    text += splits(results)
    text += " Times are CPU seconds per trial, and the best figure of a comparison is bold."
    cited = results.select("SELECT DISTINCT source FROM published WHERE source <> '' ORDER BY source")
    if cited:
        text += f" Published figures are from {'; '.join(row.source for row in cited).rstrip('.')}."
    if any(name.endswith("_seconds") for _, _, name in results.published):
        text += " Published times come from other hardware."
    return text
