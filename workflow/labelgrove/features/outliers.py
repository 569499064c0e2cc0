"""Tame values that lie far outside the rest of their column, such as -9999 for "unknown"."""

from dataclasses import dataclass

import numpy as np
import scipy.sparse as sp

from labelgrove.numeric.arrays import canonical, from_pairs, pointers, with_values

TAIL = 0.1  # the bulk of a column is what remains without this share of its values at either end
REACH = 3.0  # outliers begin where the distance from the bulk jumps by this factor
MARGIN = 0.25  # they are moved to this many widths of the bulk past the last ordinary value
FEW = 4  # a value that only so many rows have teaches nothing about their labels
RARE = 0.01  # 999 and the like are codes if at most this share of the rows have them
_NINES = frozenset(10**digits - 1 for digits in range(3, 8))
_SORTED_VALUES = 2_000_000  # the bulk of a larger matrix is found from evenly spaced rows


@dataclass(frozen=True, eq=False)
class Outliers:
    """Outliers lie beyond a wide gap. A long tail without a gap is real data, and is left alone.

    They are clipped a little past the ordinary values, so that a learner can still tell them apart. If those
    on one side are all one rare value, it may be a code for "unknown", and then becomes the column's median.
    Even clipped, a code would pull a linear model askew.
    """

    limits: np.ndarray  # 2 x columns: the lowest and highest value to let through, which may be infinite
    codes: np.ndarray  # 2 x columns: the code below and the code above, or NaN
    medians: np.ndarray

    @classmethod
    def find(cls, X: sp.csr_array) -> "Outliers | None":
        """None if no column has an outlier. `X` may have missing values."""
        low, medians, high = _quantiles(X[:: X.nnz // _SORTED_VALUES + 1], [TAIL, 0.5, 1 - TAIL])
        # Each column's zeros, which are not stored, are listed once with their number.
        zeros = X.shape[0] - np.bincount(X.indices, minlength=X.shape[1])
        columns = np.append(X.indices, np.flatnonzero(zeros))
        values = np.append(X.data, np.zeros(len(columns) - X.nnz))
        counts, rare = np.append(np.ones(X.nnz), zeros[zeros > 0]), max(RARE * X.shape[0], FEW)
        below = -_upper_side(columns, -values, counts, -low, high - low, rare)
        limits, codes = np.stack(
            [below, _upper_side(columns, values, counts, high, high - low, rare)], axis=1
        )
        return cls(limits, codes, medians) if np.isfinite(limits).any() else None

    def tame(self, X: sp.csr_array) -> sp.csr_array:
        """`X` without outliers. Missing values stay missing, and `X` is not changed."""
        # In a column such as a year of birth, the zeros are the outliers.
        zero = self._tamed(np.zeros(X.shape[1]), np.arange(X.shape[1]))
        columns = np.flatnonzero(zero)
        rows, which = np.nonzero(X[:, columns].toarray() == 0)
        X = canonical(X + from_pairs(rows, columns[which], X.shape, zero[columns[which]]))
        return with_values(X, self._tamed(X.data, X.indices))

    def _tamed(self, values: np.ndarray, columns: np.ndarray) -> np.ndarray:
        is_code = (values == self.codes[:, columns]).any(axis=0)
        return np.where(is_code, self.medians[columns], np.clip(values, *self.limits[:, columns]))


def _quantiles(X: sp.csr_array, shares: list[float]) -> list[np.ndarray]:
    """Each column's quantiles. Zeros fill half of it at most, so that sparse values are no outliers."""
    stored, known = np.bincount(X.indices, minlength=X.shape[1]), ~np.isnan(X.data)
    zeros = np.minimum(X.shape[0] - stored, stored + 1)
    columns = np.append(X.indices[known], np.repeat(np.arange(X.shape[1]), zeros))
    values = np.append(X.data[known], np.zeros(zeros.sum()))
    values = np.append(values[np.lexsort((values, columns))], 0)  # a last column may have no known value
    ends = pointers(np.bincount(columns, minlength=X.shape[1]))
    last = np.maximum(np.diff(ends) - 1, 0)
    return [values[ends[:-1] + np.rint(share * last).astype(int)] for share in shares]


def _upper_side(
    columns: np.ndarray,
    values: np.ndarray,
    counts: np.ndarray,
    top: np.ndarray,
    width: np.ndarray,
    rare: float,
) -> np.ndarray:
    """Each column's upper limit and code. `counts` rows have each value, and the bulk ends at `top`."""
    limits, codes = np.full(len(top), np.inf), np.full(len(top), np.nan)
    far = (width > 0)[columns] & (values > (top + REACH * width)[columns])
    tail = np.flatnonzero(np.isin(columns, columns[far]) & (values >= top[columns]))
    tail = tail[np.lexsort((values[tail], columns[tail]))]
    for own in np.split(tail, np.flatnonzero(np.diff(columns[tail])) + 1) if len(tail) else []:
        column = columns[own[0]]
        distances = np.append(0, values[own] - top[column])
        gaps = np.flatnonzero(distances[1:] > REACH * np.maximum(distances[:-1], width[column]))
        if len(gaps):
            limits[column] = top[column] + distances[gaps[0]] + MARGIN * width[column]
            outliers = own[gaps[0] :]
            value, n_rows = values[outliers[0]], counts[outliers].sum()
            is_code = 2 <= n_rows <= FEW or (abs(value) in _NINES and n_rows <= rare)
            codes[column] = value if is_code and value == values[outliers[-1]] else np.nan
    return np.array([limits, codes])
