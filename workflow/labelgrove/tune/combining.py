"""Choose, on held-out rows, which members an average keeps and how it combines them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from labelgrove.combine.average import Combination
from labelgrove.combine.evidence import Evidence, Testimony, Witness
from labelgrove.combine.model import by_chunk
from labelgrove.combine.scores import Ranking
from labelgrove.split.rows import ENCODED, READ
from labelgrove.tune.calibration import calibrate
from labelgrove.tune.reranker import FEWEST_TAGS, fit_reranker
from labelgrove.tune.stacking import fit_text_weights, fit_weights

# An encoder makes a tagger slow and large, so it must gain more than this to be kept.
ENCODER_GAIN = 0.002


@dataclass(frozen=True)
class Combined:
    kept: list[int]  # the members' positions
    combination: Combination
    calibrations: list[np.ndarray]
    label_rows: np.ndarray
    depth: int
    ranking: Any  # of the held-out rows
    score: float


def combine(
    members: Sequence[Any],
    views: Sequence[str],
    label_rows: np.ndarray,
    judge: Callable[[Ranking], float],
    seed: int,
    threads: int,
) -> list[Combined]:
    """All that was tried, with the choice last. `members` are `HeldOut`s, of which the readers come last."""
    Y, calibrations = members[0].Y, [calibrate(member.ranking, member.Y) for member in members]

    def averaged(kept: list[int]) -> tuple[Combined, Evidence]:
        rankings = [members[i].ranking for i in kept]
        witnesses = [_witness(members[i].inner, threads) for i in kept if members[i].inner]
        depth = max(ranking.labels.shape[1] for ranking in rankings)
        counts = label_rows if witnesses else label_rows[: Y.shape[1]]
        own = [calibrations[i] for i in kept]
        evidence = Evidence(rankings, own, witnesses, counts, depth, Y)
        combination = Combination(fit_weights(evidence), None, fit_text_weights(evidence))
        ranking = evidence.ranked(combination.log_odds(evidence), evidence.depth)
        return Combined(kept, combination, own, counts, depth, ranking, judge(ranking)), evidence

    best, evidence = averaged(list(range(len(members))))
    tried = []
    # The readers may go only if every label has a training row. Held-out rows cannot show what they are
    # worth for a label that has none.
    trials = [(ENCODED, ENCODER_GAIN), (READ, 0.0)] if label_rows.all() else [(ENCODED, ENCODER_GAIN)]
    for left_out, gain in trials:
        if (kept := [i for i in best.kept if views[i] not in left_out]) != best.kept:
            other = averaged(kept)
            tried.append(other[0])
            if best.score <= other[0].score + gain:
                tried[-1], (best, evidence) = best, other

    if evidence.truth.sum() >= FEWEST_TAGS:
        reranker, log_odds = fit_reranker(evidence.details(), evidence.truth, seed, threads)
        combination = replace(best.combination, reranker=reranker)
        ranking = evidence.ranked(combination.with_new_labels(evidence, log_odds), evidence.depth)
        tried.append(replace(best, combination=combination, ranking=ranking, score=judge(ranking)))
        if tried[-1].score > best.score:
            tried[-1], best = best, tried[-1]
    return [*tried, best]


def _witness(inner: Sequence[Any], threads: int) -> Witness:
    """Each fold's scorer speaks of the rows that it did not see."""

    def of_fold(fold: Any, labels: np.ndarray) -> list[Testimony]:
        return by_chunk(fold.scorer, lambda X, rows: fold.scorer.evidence(X, labels[rows]), fold.X, threads)

    def said(labels: np.ndarray) -> Testimony:
        each = np.split(labels, np.cumsum([fold.X.shape[0] for fold in inner])[:-1])
        parts = [part for pair in zip(inner, each, strict=True) for part in of_fold(*pair)]
        return Testimony(*map(np.concatenate, zip(*parts, strict=True)))

    return said
