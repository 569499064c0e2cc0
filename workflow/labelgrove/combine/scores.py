"""What a scorer must do, and the two forms of its results: sparse scores, and each row's best labels."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import scipy.sparse as sp

from labelgrove.numeric.arrays import owners
from labelgrove.numeric.compilation import compiled

CELLS_AT_ONCE = 2**21  # rows are scored in chunks, so that rows x outputs stays below this
LONG_RANKING = 128  # past this length, sorting a row is quicker than inserting each score into its list


class Scores(NamedTuple):
    """The entries of a sparse matrix, in any order. No (row, column) occurs twice."""

    rows: np.ndarray
    columns: np.ndarray
    values: np.ndarray

    @classmethod
    def join(cls, parts: Sequence["Scores"]) -> "Scores":
        return parts[0] if len(parts) == 1 else cls(*map(np.concatenate, zip(*parts, strict=True)))

    @classmethod
    def of(cls, matrix: sp.csr_array) -> "Scores":
        return cls(owners(matrix.indptr), matrix.indices.astype(np.int32, copy=False), matrix.data)

    @classmethod
    def by_column(cls, matrix: np.ndarray) -> "Scores":
        """Every cell of a dense matrix, one column after another."""
        return cls(*every_pair(*matrix.shape), matrix.T.ravel())

    def where(self, keep: np.ndarray) -> "Scores":
        keep = np.flatnonzero(keep)
        return Scores(self.rows[keep], self.columns[keep], self.values[keep])


class Ranking(NamedTuple):
    """Each row's best k labels and their scores. Both arrays are rows x k, with the best first."""

    labels: np.ndarray
    scores: np.ndarray

    @classmethod
    def empty(cls, n_rows: int, k: int) -> "Ranking":
        return cls(np.full((n_rows, k), -1, np.int32), np.full((n_rows, k), -np.inf))

    @classmethod
    def of(cls, scores: Scores, n_rows: int, k: int) -> "Ranking":
        if k > LONG_RANKING:
            unsorted = cls.empty(n_rows, max(k, np.bincount(scores.rows).max(initial=0)))
            _append(*unsorted, *scores)
            return unsorted._best(k)
        ranking = cls.empty(n_rows, k)
        _offer(*ranking, *scores)
        return ranking

    @classmethod
    def of_dense(cls, scores: np.ndarray, k: int) -> "Ranking":
        if k > LONG_RANKING:
            labels = np.broadcast_to(np.arange(scores.shape[1], dtype=np.int32), scores.shape)
            return cls(labels, scores.astype(np.float64))._best(k)
        ranking = cls.empty(len(scores), k)
        _offer_dense(*ranking, np.ascontiguousarray(scores, np.float64))
        return ranking

    @classmethod
    def join(cls, parts: Sequence["Ranking"]) -> "Ranking":
        return parts[0] if len(parts) == 1 else cls(*map(np.concatenate, zip(*parts, strict=True)))

    def completed(self, filler: float) -> "Ranking":
        """Fill up the rows that have fewer than k labels with other labels, which score `filler`."""
        _complete(*self, filler)
        return self

    def take(self, rows: np.ndarray, k: int | None = None) -> "Ranking":
        """These rows, each cut to its best k labels if k is given."""
        return Ranking(self.labels[rows, :k], self.scores[rows, :k])

    def flat(self) -> Scores:
        rows = np.repeat(np.arange(len(self.labels), dtype=np.int32), self.labels.shape[1])
        return Scores(rows, self.labels.ravel(), self.scores.ravel())

    def _best(self, k: int) -> "Ranking":
        """Sort each row and keep k labels. As in `_insert`, the earlier of two equal scores wins."""
        order = np.argsort(-self.scores, axis=1, kind="stable")[:, :k]
        return Ranking(*(np.take_along_axis(array, order, axis=1) for array in self))


class Scorer(ABC):
    """A trained method. A subclass must define `chunk_rows` and `top`, and may override the rest.

    A whole model's scores run from 0 to 1. Those of a member of an average may have any scale.
    """

    @property
    @abstractmethod
    def chunk_rows(self) -> int:
        """How many rows to score at once."""

    @abstractmethod
    def top(self, X: sp.csr_array, k: int) -> Ranking:
        """Each row's best k labels. k may be the number of labels, and the order must hold to the end."""

    def above(self, X: sp.csr_array, threshold: float) -> Scores | None:
        """The labels that pass a fixed threshold. Return None to have them picked from `top`'s scores."""
        return None

    def diagnose(self, X: sp.csr_array, Y: sp.csr_array, threshold: float) -> dict[str, tuple[float, float]]:
        """Diagnostics on these rows, each as (numerator, denominator) so that chunks can be added up."""
        return {}

    def describe(self, n_train: int) -> dict[str, float]:
        """Diagnostics that need no test row. The model was fitted on `n_train` rows."""
        return {}

    def quotes(self, X: Any, labels: np.ndarray) -> list[str | None]:
        """For each row and its one label, the label's text that the row mentions, if the scorer reads any."""
        return [None] * len(labels)

    def unit_tables(self) -> dict[str, dict[str, np.ndarray]]:
        """The columns of the tables `units` and `unit_labels`, if the method has units."""
        return {}

    def check(self, n_features: int, n_labels: int) -> None:
        """Raise ValueError unless the arrays, as loaded from a file, fit each other and these sizes."""
        return


def every_pair(n_rows: int, n_units: int) -> tuple[np.ndarray, np.ndarray]:
    """Every pair of a row and a unit, as the arrays (rows, units), sorted by unit."""
    rows, units = np.arange(n_rows, dtype=np.int32), np.arange(n_units, dtype=np.int32)
    return np.tile(rows, n_units), np.repeat(units, n_rows)


def sigmoid(log_odds: np.ndarray) -> np.ndarray:
    return 1 / (1 + np.exp(np.minimum(-log_odds, 700, dtype=np.float64)))


def logit(share: float) -> float:
    return float(np.log(share / (1 - share)))


@compiled
def _insert(best: np.ndarray, best_values: np.ndarray, row: int, at: int, column: int, value: float) -> None:
    """Insert a value into a row's descending list. The item at position `at` is dropped."""
    while at > 0 and value > best_values[row, at - 1]:
        best[row, at], best_values[row, at] = best[row, at - 1], best_values[row, at - 1]
        at -= 1
    best[row, at], best_values[row, at] = column, value


@compiled
def _offer(
    best: np.ndarray, best_values: np.ndarray, rows: np.ndarray, columns: np.ndarray, values: np.ndarray
) -> None:
    taken, last = np.zeros(len(best), np.int64), best.shape[1] - 1
    for i in range(len(rows)):
        if values[i] > best_values[rows[i], last]:
            _insert(best, best_values, rows[i], min(taken[rows[i]], last), columns[i], values[i])
            taken[rows[i]] += 1


@compiled
def _append(
    lists: np.ndarray, list_values: np.ndarray, rows: np.ndarray, columns: np.ndarray, values: np.ndarray
) -> None:
    taken = np.zeros(len(lists), np.int64)
    for i, row in enumerate(rows):
        lists[row, taken[row]], list_values[row, taken[row]] = columns[i], values[i]
        taken[row] += 1


@compiled
def _offer_dense(best: np.ndarray, best_values: np.ndarray, values: np.ndarray) -> None:
    last = best.shape[1] - 1
    for row in range(len(values)):
        for column, value in enumerate(values[row]):
            if value > best_values[row, last]:
                _insert(best, best_values, row, min(column, last), column, value)


@compiled
def extend_paths(
    rows: np.ndarray,
    nodes: np.ndarray,
    scores: np.ndarray,
    order: np.ndarray,
    log_odds: np.ndarray,
    lift: float,
    slot_ptr: np.ndarray,
    under: np.ndarray,
    beam: np.ndarray,
    beam_values: np.ndarray,
    best: np.ndarray,
    best_values: np.ndarray,
) -> None:
    """Extend each path to its node's children. Inner nodes compete for `beam`, and leaves for `best`.

    It is quickest if `order` lists the likeliest paths first, since few later leaves then make the list.
    """
    starts = np.zeros(len(rows) + 1, np.int64)
    for pair, node in enumerate(nodes):
        starts[pair + 1] = starts[pair] + slot_ptr[node + 1] - slot_ptr[node]
    for pair in order:
        row, score, read = rows[pair], scores[pair], starts[pair]
        # Most children are too unlikely to be ranked. Comparing log-odds finds them without calling exp.
        worst = best_values[row, -1]
        too_low = -np.log(max(score / worst - 1, 1e-300)) - 1e-6 if worst > 0 else -np.inf
        for slot in range(slot_ptr[nodes[pair]], slot_ptr[nodes[pair] + 1]):
            step, read = log_odds[read] + lift, read + 1
            if step >= too_low:
                value = score / (1 + np.exp(-step))
                if under[slot] >= 0 and value > beam_values[row, -1]:
                    _insert(beam, beam_values, row, beam.shape[1] - 1, under[slot], value)
                elif under[slot] < 0 and value > best_values[row, -1]:
                    _insert(best, best_values, row, best.shape[1] - 1, -1 - under[slot], value)


@compiled
def _complete(best: np.ndarray, best_values: np.ndarray, filler: float) -> None:
    k = best.shape[1]
    for row in range(len(best)):
        if best[row, k - 1] < 0:
            taken, label = np.zeros(k, np.bool_), 0
            for at in range(k):
                if best[row, at] < 0:
                    while taken[label]:
                        label += 1
                    best[row, at], best_values[row, at] = label, filler
                if best[row, at] < k:
                    taken[best[row, at]] = True
