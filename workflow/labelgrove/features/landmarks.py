"""Landmarks: the points that the RBF kernel compares a row with. By default none is a training row."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import scipy.sparse as sp

from labelgrove.numeric.arrays import (
    canonical,
    entry_codes,
    from_pairs,
    join,
    mostly_zero,
    owners,
    squared_norms,
    with_values,
)
from labelgrove.numeric.products import product

ROWS_PER_MEAN = 3
FEWEST = 100  # where the rows give fewer means than this, random points make up the number
_ROWS_AT_ONCE = 2048
# Two rows count as repeats, and a mean counts as a row, within these shares of the mean squared distance.
_REPEAT, _SAME_POINT = 1e-2, 1e-4
_SAME_DIRECTION = 0.9  # a mean counts as a sparse row if their cosine is at least this
_UNUSUAL = 0.02  # a value is unusual if at most this share of the rows have it


@dataclass(frozen=True)
class Landmarks:
    """Points that rows are compared with by exp(-gamma |x - landmark|^2)."""

    rows: sp.csr_array
    gamma: float

    @classmethod
    def draw(
        cls, X: sp.csr_array, count: int, sharpness: float, seed: int, keep_rows: bool = False
    ) -> "Landmarks":
        """Up to `count` means of a few rows each, or with `keep_rows` the rows themselves.

        gamma is `sharpness` over the mean squared distance between two rows.
        """
        mean = np.bincount(X.indices, X.data, X.shape[1]) / X.shape[0]
        spread = 2 * (squared_norms(X).mean() - mean @ mean)
        spread, random = spread if spread > 1e-9 else 1.0, np.random.default_rng(seed)
        order = random.permutation(X.shape[0])
        if keep_rows:
            return cls(X[np.sort(order[:count])], float(sharpness / spread))
        means = _unlike_rows(_means_of_neighbours(X[order[: ROWS_PER_MEAN * count]], spread), X, spread)
        others = _random_points(X, mean, max(min(count, FEWEST) - means.shape[0], 0), random)
        return cls(join([means, others], axis=0), float(sharpness / spread))

    @cached_property
    def _products(self) -> "_Products":
        return _Products(self.rows)

    def similarity(self, X: sp.csr_array) -> np.ndarray:
        """rows x landmarks, in float32."""
        result = np.empty((X.shape[0], self.rows.shape[0]), np.float32)
        for start in range(0, X.shape[0], _ROWS_AT_ONCE):
            piece = slice(start, start + _ROWS_AT_ONCE)
            np.multiply(self._products.squared_distances(X[piece]), -self.gamma, out=result[piece])
        # The floor keeps later products clear of subnormal numbers, which are slow.
        return np.exp(np.clip(result, -14, 0, out=result), out=result)


class _Products:
    """Compares rows with fixed points. Each result is rows x points, in float64."""

    def __init__(self, points: sp.csr_array) -> None:
        self.columns = points.T.tocsr() if mostly_zero(points) else points.toarray().T.astype(np.float64)
        self.norms = squared_norms(points)

    def dots(self, X: sp.csr_array) -> np.ndarray:
        if sp.issparse(self.columns):
            return product(X, self.columns)
        return (X if mostly_zero(X) else X.toarray()) @ self.columns

    def squared_distances(self, X: sp.csr_array) -> np.ndarray:
        result = self.dots(X)
        result *= -2
        result += self.norms
        result += squared_norms(X)[:, None]
        return result

    def cosines(self, X: sp.csr_array) -> np.ndarray:
        return self.dots(X) / np.sqrt(np.maximum(np.outer(squared_norms(X), self.norms), 1e-30))


def _means_of_neighbours(X: sp.csr_array, spread: float) -> sp.csr_array:
    """Average each row in turn with its nearest rows, using no row twice.

    Rows that nearly repeat an earlier one are left out, since their mean would be that row. A feature
    that only one of the averaged rows has is left out too, since such features spell out a text.
    """
    distances = _Products(X).squared_distances(X)
    repeats = (distances <= _REPEAT * spread) | _share_most_values(X)
    free, averaged = np.ones(X.shape[0], bool), []
    for row in range(X.shape[0]):
        if free[row]:
            free[row + 1 :] &= ~repeats[row, row + 1 :]
    for row in range(X.shape[0]):
        if free[row] and len(others := np.flatnonzero(free)) >= ROWS_PER_MEAN:
            averaged.append(
                others[np.argpartition(distances[row, others], ROWS_PER_MEAN - 1)[:ROWS_PER_MEAN]]
            )
            free[averaged[-1]] = False
    rows = np.array(averaged, np.int32).ravel()
    members = from_pairs(np.arange(len(rows)) // ROWS_PER_MEAN, rows, (len(averaged), X.shape[0]))
    shared = members @ with_values(X, np.ones_like(X.data)) >= 2
    return canonical((members @ X).multiply(shared) / ROWS_PER_MEAN, np.float32)


def _share_most_values(X: sp.csr_array) -> np.ndarray:
    """rows x rows: are most of a row's values unusual, and exactly those of the other row?

    The records of one customer may be far apart in one column. Their mean would still show all the others.
    """
    _, cell, n_rows = np.unique(entry_codes(X), return_inverse=True, return_counts=True)
    unusual = (n_rows[cell] > 1) & (n_rows[cell] <= max(_UNUSUAL * X.shape[0], 10))
    has = from_pairs(owners(X.indptr)[unusual], cell[unusual], (X.shape[0], len(n_rows))).astype(np.int32)
    return 2 * (has @ has.T).toarray() > np.diff(X.indptr)


def _unlike_rows(means: sp.csr_array, X: sp.csr_array, spread: float) -> sp.csr_array:
    """Drop the means that happen to be a row, or whose few features are nearly all of a sparse row."""
    products, keep = _Products(means), np.diff(means.indptr) > 0
    for start in range(0, X.shape[0], _ROWS_AT_ONCE):
        rows = X[start : start + _ROWS_AT_ONCE]
        if mostly_zero(X):
            keep &= products.cosines(rows).max(axis=0) < _SAME_DIRECTION
        else:
            keep &= products.squared_distances(rows).min(axis=0) > _SAME_POINT * spread
    return means[np.flatnonzero(keep)]


def _random_points(
    X: sp.csr_array, mean: np.ndarray, count: int, random: np.random.Generator
) -> sp.csr_array:
    """Normal draws with each column's mean and variance, in the columns that vary most."""
    variance = np.bincount(X.indices, np.square(X.data, dtype=float), X.shape[1]) / X.shape[0] - mean**2
    columns = np.sort(np.argsort(-variance, kind="stable")[:2000])
    # If all rows are the same, the draws must still differ from them.
    deviation = np.sqrt(variance[columns].clip(0)) if variance.max() > 1e-9 else 1 + np.abs(mean[columns])
    values = random.normal(mean[columns], deviation, (count, len(columns)))
    cells = np.repeat(np.arange(count), len(columns)), np.tile(columns, count)
    return from_pairs(*cells, (count, X.shape[1]), values.ravel().astype(np.float32))
