"""Tame values that lie far outside the rest of their column, such as -9999 for "unknown"."""

from dataclasses import dataclass

import numpy as np
import scipy.sparse as sp

from labelgrove.numeric.arrays import canonical, from_pairs, pointers, with_values

TAIL = 0.1  # the bulk of a column is what remains without this share of its values at either end
REACH = 3.0  # an outlier is further from the bulk than this many times the bulk's width
RARE = 0.01  # a value that more rows have than this share, and than two, may say something about their labels
_SORTED_VALUES = 2_000_000  # the bulk of a larger matrix is found from evenly spaced rows


@dataclass(frozen=True, eq=False)
class Outliers:
    """Where a column's training rows have outliers, values are clipped to the last one before them.

    If the outliers on one side are all one rare value, that value is taken for a code that stands for
    "unknown", and becomes the column's median. Even clipped, it would pull a linear model askew.
    """

    limits: np.ndarray  # 2 x columns: the lowest and highest value to let through, which may be infinite
    codes: np.ndarray  # 2 x columns: the code below and the code above, or NaN
    medians: np.ndarray

    @classmethod
    def find(cls, X: sp.csr_array) -> "Outliers | None":
        """None if no column has an outlier. `X` may have missing values."""
        low, medians, high = _quantiles(X[:: X.nnz // _SORTED_VALUES + 1], [TAIL, 0.5, 1 - TAIL])
        reach = np.where(high > low, REACH * (high - low), np.inf)
        # Each column's zeros, which are not stored, are listed once with their number.
        zeros = X.shape[0] - np.bincount(X.indices, minlength=X.shape[1])
        columns = np.append(X.indices, np.flatnonzero(zeros))
        values = np.append(X.data, np.zeros(len(columns) - X.nnz))
        shares = np.append(np.ones(X.nnz), zeros[zeros > 0]) / max(X.shape[0], 2 / RARE)
        below = -_upper_side(columns, -values, shares, reach - low)
        limits, codes = np.stack([below, _upper_side(columns, values, shares, high + reach)], axis=1)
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
    """Zeros count as half of a column at most, so that a sparse column's usual values are no outliers."""
    stored, known = np.bincount(X.indices, minlength=X.shape[1]), ~np.isnan(X.data)
    zeros = np.minimum(X.shape[0] - stored, stored + 1)
    columns = np.append(X.indices[known], np.repeat(np.arange(X.shape[1]), zeros))
    values = np.append(X.data[known], np.zeros(zeros.sum()))
    values = np.append(values[np.lexsort((values, columns))], 0)  # a last column may have no known value
    ends = pointers(np.bincount(columns, minlength=X.shape[1]))
    last = np.maximum(np.diff(ends) - 1, 0)
    return [values[ends[:-1] + np.rint(share * last).astype(int)] for share in shares]


def _upper_side(columns: np.ndarray, values: np.ndarray, shares: np.ndarray, fence: np.ndarray) -> np.ndarray:
    """Each column's upper limit and code, given that values past its `fence` are outliers."""

    def largest(among: np.ndarray, sign: int = 1) -> np.ndarray:
        result = np.full(len(fence), -np.inf)
        np.maximum.at(result, columns[among], sign * values[among])
        return sign * result

    inside, beyond = values <= fence[columns], values > fence[columns]
    share, furthest = np.bincount(columns[beyond], shares[beyond], len(fence)), largest(beyond)
    is_code = (furthest == largest(beyond, -1)) & (share < RARE + 1e-9)
    return np.array([np.where(share > 0, largest(inside), np.inf), np.where(is_code, furthest, np.nan)])
