"""Find the cut-offs for every precision at once, from held-out rankings."""

import numpy as np
import scipy.sparse as sp

from labelgrove.combine.cutoffs import Cutoffs
from labelgrove.combine.scores import Ranking
from labelgrove.tune.calibration import calibrate
from labelgrove.tune.objective import is_true

AIMS = np.arange(1, 200) / 200
OWN_ROWS = 30  # a label with this many held-out rows gets its own cut-off
MOST_OWN = 1000
_BORROWED_TAGS = 50  # a label's precision is estimated as if it had this many more tags, of the usual quality
_LEAST_LIKELY = 1 / 3  # of the aim; a tag that is less likely than this would only use up the allowed errors
_STEPS = 245
_PARTS = 5


def find_cutoffs(ranking: Ranking, Y: sp.csr_array) -> Cutoffs:
    """Cut-offs look too good on the rows that chose them, so each part of the rows judges the others'."""
    label_rows = np.bincount(Y.indices, minlength=Y.shape[1])
    frequent = np.argsort(-label_rows, kind="stable")[:MOST_OWN]
    own = np.sort(frequent[label_rows[frequent] >= OWN_ROWS]).astype(np.int32)
    # A good model's tags go from likely to unlikely within one step, so that stretch gets steps of its own.
    knots, probabilities = calibrate(ranking, Y)
    even = np.interp(np.arange(1, 10) / 10, probabilities, knots)
    scores = np.unique([*_scores_to_try(ranking.scores.ravel(), Y.nnz), *even])[::-1]
    tags, hits = _counts(ranking, Y, own, scores)
    likely = np.interp(scores[1:], knots, probabilities)
    lowest = (likely >= _LEAST_LIKELY * AIMS[:, None]).sum(axis=1)

    all_tags, all_hits, columns = tags.sum(axis=0), hits.sum(axis=0), np.arange(len(own) + 1)
    judged = np.zeros((2, len(AIMS)), np.int64)
    for part_tags, part_hits in zip(tags, hits, strict=True):
        steps = _steps(all_tags - part_tags, all_hits - part_hits, lowest)
        judged += [counts[columns, steps].sum(axis=1) for counts in (part_tags, part_hits)]
    steps = _steps(all_tags, all_hits, lowest).astype(np.uint8)
    return Cutoffs(own, scores, steps, AIMS, judged[0], judged[1], int(Y.nnz))


def _scores_to_try(scores: np.ndarray, n_true: int) -> np.ndarray:
    """They descend from infinity, and lie between the scores that occur, most densely among the highest."""
    values, counts = np.unique(-scores, return_counts=True)
    between = (-values + np.append(-values[1:], 0)) / 2
    most = min(len(scores), 8 * max(n_true, 1))
    passed = np.geomspace(min(10, most), most, _STEPS).astype(int).clip(max=most)
    return np.append(np.inf, between[np.unique(np.searchsorted(np.cumsum(counts), passed))])


def _counts(ranking: Ranking, Y: sp.csr_array, own: np.ndarray, scores: np.ndarray) -> list[np.ndarray]:
    """The tags above each score, and the right ones among them. Each is parts x (own + 1) x scores."""
    flat = ranking.flat()
    rows, labels, values = flat.where(flat.values > scores[-1])
    # Copies of a row have the same best score, and so fall in the same part.
    part = np.unique(ranking.scores[:, 0], return_inverse=True)[1] % _PARTS
    column = np.full(Y.shape[1] + 1, len(own))  # the last is for the labels that have only a text
    column[own] = np.arange(len(own))
    shape = _PARTS, len(own) + 1, len(scores)
    step = np.searchsorted(-scores, -values, side="right")
    cells = np.ravel_multi_index((part[rows], column.take(labels, mode="clip"), step), shape)
    return [
        np.bincount(counted, minlength=np.prod(shape)).reshape(shape).cumsum(axis=2)
        for counted in (cells, cells[is_true(rows, labels, Y)])
    ]


def _steps(tags: np.ndarray, hits: np.ndarray, lowest: np.ndarray) -> np.ndarray:
    """Aims x columns: the last step at which a column's precision meets the aim, but none past `lowest`."""
    usual = hits.sum(axis=0) / np.maximum(tags.sum(axis=0), 1)
    precision = ((hits + _BORROWED_TAGS * usual) / (tags + _BORROWED_TAGS))[:, 1:]
    best_from_here = np.maximum.accumulate(precision[:, ::-1], axis=1)
    steps = [len(best) - np.searchsorted(best, AIMS) for best in best_from_here]
    return np.minimum(np.transpose(steps), lowest[:, None])
