"""Score candidates by a method's metric, so that the best can be fitted on all rows."""

from dataclasses import dataclass
from typing import Any

from labelgrove.stages.candidate import HeldOut
from labelgrove.stages.steps import Context, Outputs, Steps


@dataclass(frozen=True)
class Entry:
    name: str
    judge: Any  # the method whose metric and thresholds the candidate is scored by
    held_out: Any
    method: Any = None  # stands in for `Score.settled` while the candidate has not run


@dataclass(frozen=True)
class Score:
    name: str
    value: float
    settled: Any  # `HeldOut.method`


def compared(steps: Steps, choice: str, entries: list[Entry]) -> tuple[list[Score], Any]:
    """The entries' scores, and the same as rows for the report's table `candidates`."""
    stand_in = [Score(entry.name, 0, entry.method) for entry in entries]
    outputs = steps.wait(steps.run(compare, choice, entries), stand_in)
    return outputs["facts"], outputs["candidates"]


def compare(context: Context, choice: str, entries: list[Entry]) -> Outputs:
    from labelgrove.combine.model import Candidate

    judged = score_apart if choice == "tune" else score
    scores = [
        Score(entry.name + entry.held_out.detail, judged(entry.judge, entry.held_out), entry.held_out.method)
        for entry in entries
    ]
    best, metric = max(scores, key=lambda one: one.value), entries[0].judge.metric
    return {
        "facts": scores,
        "candidates": [Candidate(choice, s.name, metric, s.value, s is best) for s in scores],
    }


def score(method: Any, held_out: HeldOut) -> float:
    from labelgrove.combine.model import passes
    from labelgrove.combine.scores import Scores
    from labelgrove.tune.objective import Counts, precision_at
    from labelgrove.tune.thresholds import thresholds_for

    ranking, Y = held_out.ranking, held_out.Y
    if ranking is None:
        found = Scores.of(held_out.predicted)
    elif method.metric == "precision_at_k":
        return precision_at(method.top_k, ranking, Y)
    else:
        passed = passes(ranking, thresholds_for(method, ranking, Y), method.at_least_one)
        found = ranking.flat().where(passed.ravel())
    return float(Counts.of(found.rows, found.columns, Y).score(method.metric))


def score_apart(method: Any, held_out: HeldOut) -> float:
    """As `score`, but each fifth of the rows gets per-label thresholds that were tuned on the other four.

    Such thresholds would flatter the rows that set them.
    """
    import numpy as np

    from labelgrove.combine.model import passes
    from labelgrove.tune.objective import Counts
    from labelgrove.tune.thresholds import thresholds_for

    ranking, Y = held_out.ranking, held_out.Y
    if method.threshold_rule != "per_label" or method.metric == "precision_at_k" or Y.shape[0] < 5:
        return score(method, held_out)
    fifth, passed = np.arange(Y.shape[0]) * 5 // Y.shape[0], np.zeros(ranking.labels.shape, bool)
    for own in (fifth == number for number in range(5)):
        thresholds = thresholds_for(method, ranking.take(~own), Y[~own])
        passed[own] = passes(ranking.take(own), thresholds, method.at_least_one)
    found = ranking.flat().where(passed.ravel())
    return float(Counts.of(found.rows, found.columns, Y).score(method.metric))
