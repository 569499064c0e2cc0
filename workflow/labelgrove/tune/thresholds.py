"""Thresholds from held-out rankings: one for all labels, or one each."""

from typing import Any

import numpy as np
import scipy.sparse as sp
from numpy.lib.stride_tricks import sliding_window_view

from labelgrove.combine.scores import Ranking
from labelgrove.tune.objective import Counts, f1, is_true, middle_of_best

_STEPS = 96
# With this many rows, a label's own results count as much as those of the labels that are about as frequent.
_OWN_EVIDENCE = 20
_SMOOTHING = np.array([1, 2, 3, 4, 3, 2, 1]) / 16


def thresholds_for(method: Any, ranking: Ranking, Y: sp.csr_array) -> np.ndarray:
    """One threshold per label, tuned as the method's `metric`, `threshold` and `at_least_one` say."""
    return tune_thresholds(
        ranking, Y, method.metric, method.threshold_rule == "per_label", method.at_least_one
    )


def tune_thresholds(
    ranking: Ranking, Y: sp.csr_array, metric: str, per_label: bool, at_least_one: bool
) -> np.ndarray:
    grid = _grid(ranking.scores.ravel(), Y.nnz)
    counts = _counts(ranking, Y, grid, at_least_one, by_row=metric == "example_f1")
    overall = counts.score(metric)
    shared = middle_of_best(overall)
    if not per_label:
        return np.full(Y.shape[1], grid[shared])

    hits, predicted, true = counts.hits[:, :-1], counts.predicted[:, :-1], counts.true[:-1]
    if metric == "macro_f1":
        gain = f1(hits, predicted, true)
    else:  # what a label adds to the pooled F1, to first order
        gain = (2 * hits - overall[shared] * predicted) / np.maximum(true, 1)
    padded = np.pad(gain, [(len(_SMOOTHING) // 2,) * 2, (0, 0)], mode="edge")
    gain = sliding_window_view(padded, len(_SMOOTHING), axis=0) @ _SMOOTHING

    # Rare labels fall back on the labels that are about as rare, and those on the shared threshold.
    band = np.log2(np.maximum(true, 1)).astype(int)
    similar = np.stack([gain[:, band == b].sum(axis=1) for b in range(band.max() + 1)], axis=1)
    pooled = similar[:, band] / np.bincount(band)[band]
    nearness = -1e-9 * np.abs(np.arange(len(grid)) - shared)[:, None]
    return grid[(true * gain + _OWN_EVIDENCE * pooled + nearness).argmax(axis=0)]


def _grid(scores: np.ndarray, n_true: int) -> np.ndarray:
    """Descending thresholds to try. They predict from an eighth to 16 times as many labels as are true.

    Evenly spaced ones are added, since easy data leaves a wide gap between right and wrong labels' scores.
    """
    ordered = np.append(np.sort(scores)[::-1], 0.0)
    passed = np.geomspace(max(n_true / 8, 1), min(16 * max(n_true, 1), len(scores)), _STEPS).astype(int)
    passed = np.unique(np.clip(passed, 1, len(scores)))
    by_count = (ordered[passed - 1] + ordered[passed]) / 2
    return np.unique([*by_count, *np.arange(1, 26) / 25 - 0.02, 1.0])[::-1]


def _counts(ranking: Ranking, Y: sp.csr_array, grid: np.ndarray, at_least_one: bool, by_row: bool) -> Counts:
    """The outcomes at every threshold of the grid."""
    scores = ranking.scores.copy()
    if at_least_one:
        scores[:, 0] = np.inf
    flat = Ranking(ranking.labels, scores).flat()
    rows, labels, values = flat.where(flat.values > grid[-1])
    step, hit = np.searchsorted(-grid, -values, side="right"), is_true(rows, labels, Y)

    def cumulative(owner: np.ndarray, size: int) -> tuple[np.ndarray, np.ndarray]:
        cell = step * size + owner
        hits, predicted = (np.bincount(cells, minlength=len(grid) * size) for cells in (cell[hit], cell))
        return hits.reshape(-1, size).cumsum(axis=0), predicted.reshape(-1, size).cumsum(axis=0)

    n_rows, n_labels = Y.shape
    row_f1 = f1(*cumulative(rows, n_rows), np.diff(Y.indptr)).sum(axis=1) if by_row else np.zeros(len(grid))
    true = np.bincount(Y.indices, minlength=n_labels + 1)
    return Counts(*cumulative(np.minimum(labels, n_labels), n_labels + 1), true, row_f1, n_rows)
