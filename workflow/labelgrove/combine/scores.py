"""Sparse scores, what every method gives, and the best few of them for each row."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np
import scipy.sparse as sp

from labelgrove.numeric.arrays import owners
from labelgrove.numeric.compilation import compiled

CELLS_AT_ONCE = 2**21  # rows are scored in chunks, so that rows x outputs stays below this


class Scores(NamedTuple):
    """Each (row, column) at most once, in any order."""

    rows: np.ndarray
    columns: np.ndarray
    values: np.ndarray

    @classmethod
    def join(cls, parts: Sequence["Scores"]) -> "Scores":
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    @classmethod
    def of(cls, matrix: sp.csr_array) -> "Scores":
        return cls(owners(matrix.indptr), matrix.indices.astype(np.int32, copy=False), matrix.data)

    def where(self, keep: np.ndarray) -> "Scores":
        keep = np.flatnonzero(keep)
        return Scores(self.rows[keep], self.columns[keep], self.values[keep])


class Ranking(NamedTuple):
    """Each is rows x k, best first."""

    labels: np.ndarray
    scores: np.ndarray

    @classmethod
    def empty(cls, n_rows: int, k: int) -> "Ranking":
        return cls(np.full((n_rows, k), -1, np.int32), np.full((n_rows, k), -np.inf))

    @classmethod
    def of(cls, scores: Scores, n_rows: int, k: int) -> "Ranking":
        ranking = cls.empty(n_rows, k)
        if k > 256:  # inserting into so long a list is quick only in this order
            order = np.argsort(-scores.values, kind="stable")
            scores = Scores(*(array[order] for array in scores))
        _offer(*ranking, *scores)
        return ranking

    @classmethod
    def of_dense(cls, scores: np.ndarray, k: int) -> "Ranking":
        ranking = cls.empty(len(scores), k)
        _offer_dense(*ranking, np.ascontiguousarray(scores, np.float64))
        return ranking

    @classmethod
    def join(cls, parts: Sequence["Ranking"]) -> "Ranking":
        return parts[0] if len(parts) == 1 else cls(*map(np.concatenate, zip(*parts, strict=True)))

    def completed(self, filler: float) -> "Ranking":
        """Where a row has evidence for fewer than k labels, others follow with the score `filler`."""
        _complete(*self, filler)
        return self

    def flat(self) -> Scores:
        rows = np.repeat(np.arange(len(self.labels), dtype=np.int32), self.labels.shape[1])
        return Scores(rows, self.labels.ravel(), self.scores.ravel())


class Ranker(Protocol):
    @property
    def chunk_rows(self) -> int:
        """How many rows to score at once."""

    def top(self, X: sp.csr_array, k: int) -> Ranking: ...


class Scorer(Ranker, Protocol):
    """A trained method. Scores run from 0 to 1."""

    def above(self, X: sp.csr_array, threshold: float) -> Scores:
        """The labels that the method predicts with a fixed threshold."""

    def diagnose(self, X: sp.csr_array, Y: sp.csr_array, threshold: float) -> dict[str, tuple[float, float]]:
        """Figures about the model's inside on these rows, each as a numerator and a denominator."""


def every_pair(n_rows: int, n_units: int) -> tuple[np.ndarray, np.ndarray]:
    """(rows, units), sorted by unit."""
    rows, units = np.arange(n_rows, dtype=np.int32), np.arange(n_units, dtype=np.int32)
    return np.tile(rows, n_units), np.repeat(units, n_rows)


def sigmoid(log_odds: np.ndarray) -> np.ndarray:
    return 1 / (1 + np.exp(np.minimum(-log_odds, 700, dtype=np.float64)))


def logit(share: float) -> float:
    return float(np.log(share / (1 - share)))


@compiled
def _insert(best: np.ndarray, best_values: np.ndarray, row: int, at: int, column: int, value: float) -> None:
    """Into a row's descending list, pushing out what is in place `at`."""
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
    log_odds: np.ndarray,
    lift: float,
    slot_ptr: np.ndarray,
    under: np.ndarray,
    beam: np.ndarray,
    beam_values: np.ndarray,
    best: np.ndarray,
    best_values: np.ndarray,
) -> None:
    """Take each path one step down a tree, into the ranking of nodes or that of labels."""
    read = 0
    for pair in range(len(rows)):
        row, score = rows[pair], scores[pair]
        # Most steps are too unlikely to enter a ranking, which shows without an exponential.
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
