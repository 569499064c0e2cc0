"""The metric that a choice maximises. It is tried thousands of times, so it works on counts in NumPy."""

from dataclasses import dataclass

import numpy as np
import scipy.sparse as sp

from labelgrove.combine.scores import Ranking
from labelgrove.numeric.compilation import compiled


@dataclass
class Counts:
    """The counts that F1 needs, which add up over chunks of rows. A leading axis may run over thresholds.

    The counts per label have one more entry, for all the labels past those of Y, which have only a text.
    To predict one is an error, but they have no F1 of their own.
    """

    hits: np.ndarray  # per label
    predicted: np.ndarray
    true: np.ndarray
    row_f1: np.ndarray  # summed over rows
    n_rows: int

    @classmethod
    def of(cls, rows: np.ndarray, labels: np.ndarray, Y: sp.csr_array) -> "Counts":
        (n_rows, n_labels), hit = Y.shape, is_true(rows, labels, Y)
        by_row = f1(np.bincount(rows, hit, n_rows), np.bincount(rows, minlength=n_rows), np.diff(Y.indptr))
        labels = np.minimum(labels, n_labels)
        predicted, true = (np.bincount(column, minlength=n_labels + 1) for column in (labels, Y.indices))
        return cls(np.bincount(labels, hit, n_labels + 1), predicted, true, by_row.sum(), n_rows)

    def __add__(self, other: "Counts") -> "Counts":
        return Counts(*(mine + vars(other)[name] for name, mine in vars(self).items()))

    def score(self, metric: str) -> np.ndarray:
        """The value of `metric`. Counts cannot give precision_at_k, so micro-F1 stands in for it."""
        if metric == "macro_f1":
            return f1(self.hits, self.predicted, self.true)[..., :-1].mean(axis=-1)
        if metric == "example_f1":
            return self.row_f1 / self.n_rows
        return f1(self.hits.sum(axis=-1), self.predicted.sum(axis=-1), self.true.sum())


def f1(hits: np.ndarray, predicted: np.ndarray, true: np.ndarray) -> np.ndarray:
    return 2 * hits / np.maximum(predicted + true, 1)


def precision_at(k: int, ranking: Ranking, Y: sp.csr_array) -> float:
    rows, labels, _ = Ranking(ranking.labels[:, :k], ranking.scores[:, :k]).flat()
    return float(is_true(rows, labels, Y).sum() / (k * Y.shape[0]))


def middle_of_best(scores: np.ndarray) -> int:
    """The position of the best score. Among ties it takes the middle one, which is the safest."""
    best = np.flatnonzero(scores >= scores.max() - 1e-12)
    return int(best[len(best) // 2])


def is_true(rows: np.ndarray, labels: np.ndarray, Y: sp.csr_array) -> np.ndarray:
    return _contains(Y.indptr, Y.indices, rows, labels)


@compiled
def _contains(ptr: np.ndarray, columns: np.ndarray, rows: np.ndarray, labels: np.ndarray) -> np.ndarray:
    found = np.zeros(len(rows), np.bool_)
    for i in range(len(rows)):
        for p in range(ptr[rows[i]], ptr[rows[i] + 1]):
            found[i] |= columns[p] == labels[i]
    return found
