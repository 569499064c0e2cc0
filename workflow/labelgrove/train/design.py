"""Prepare some rows of X for the solver in descent.py, and turn its results back into weights on X.

Dense rows often have a large mean, and then all point in much the same direction, which makes descent crawl.
So they are reflected in the mirror that takes their mean to the last column, which centres all other columns.
A reflection keeps lengths and dot products, so the problem and its optimum stay the same.
"""

from typing import NamedTuple

import numpy as np
import scipy.sparse as sp

from labelgrove.numeric.arrays import unpack
from labelgrove.numeric.compilation import compiled
from labelgrove.numeric.loops import counted, counters, shuffle

_LARGEST_REFLECTED = 1000  # mixed with larger features, the constant would be lost in float32
# The column of the mean is rescaled to this share of the other columns' squares, or to those of a constant if
# they are more. With less, a rare label's bias is slow to grow. With more, the rows point the same way again.
_MEAN_SHARE = 0.4


class Design(NamedTuple):
    """The rows, shuffled and rescaled, with only the columns that they use and a constant one at the end."""

    ptr: np.ndarray
    columns: np.ndarray
    values: np.ndarray
    row_norms: np.ndarray  # squared
    slack: np.ndarray  # see descent.py
    position: np.ndarray  # of each row after shuffling
    level: float  # the mean of the last column
    mirror: np.ndarray  # the unit vector at right angles to it, or nothing if the rows are not reflected
    # These describe X's own columns, and so leave out the constant.
    features: np.ndarray  # X's number for each
    typical: np.ndarray  # the root mean square of its non-zero values
    mean: np.ndarray

    @classmethod
    def of(cls, X: sp.csr_array, rows: np.ndarray, C: float) -> "Design":
        return cls(*make_design(*unpack(X), X.shape[1], rows, C))

    def unreflect(self, weights: np.ndarray) -> None:
        """Change the solver's weights, which are columns x problems, into those for X and the constant."""
        if len(self.mirror):
            reflect(weights.T, self.mirror)


@compiled
def make_design(
    x_ptr: np.ndarray,
    x_columns: np.ndarray,
    x_values: np.ndarray,
    n_features: int,
    rows: np.ndarray,
    C: float,
) -> tuple:
    n_rows, n_values, counts = len(rows), len(rows), counters(n_features)
    for row in rows:
        n_values += x_ptr[row + 1] - x_ptr[row]
        for p in range(x_ptr[row], x_ptr[row + 1]):
            counts[x_columns[p]] += 1
    features, number = counted(counts, n_values)
    last, typical = len(features), np.empty(len(features))

    # Copy the rows in a fixed random order. Dense ones get an entry for every column.
    order, position = np.arange(n_rows), np.empty(n_rows, np.int32)
    shuffle(order, n_rows)
    dense = n_rows > 0 and 4 * n_values >= 3 * n_rows * (last + 1)
    n_values = n_rows * (last + 1) if dense else n_values
    ptr, columns = np.zeros(n_rows + 1, np.uint32), np.empty(n_values, np.uint32)
    values, squares, mean = np.zeros(n_values, np.float32), np.zeros(last + 1), np.zeros(last + 1)
    for i in range(n_rows):
        position[order[i]], first, stop = i, x_ptr[rows[order[i]]], x_ptr[rows[order[i]] + 1]
        start, length = np.uint64(ptr[i]), np.uint64(last if dense else stop - first)
        for p in range(first, stop):
            column, value = number[x_columns[p]], x_values[p]
            at = start + (np.uint64(column) if dense else np.uint64(p - first))
            columns[at], values[at] = column, value
            squares[column], mean[column] = squares[column] + np.float64(value) ** 2, mean[column] + value
        columns[start + length], values[start + length], ptr[i + 1] = last, 1, start + length + np.uint64(1)
    for j in range(last):
        typical[j], mean[j] = np.sqrt(squares[j] / counts[features[j]]), mean[j] / n_rows
    squares[last], mean[last], level = n_rows, 1, 1.0

    reflected = dense
    for j in range(last):
        reflected &= typical[j] <= _LARGEST_REFLECTED
    for i in range(n_rows if dense else 0):
        for j in range(last):
            columns[i * (last + 1) + j] = j
    mirror = np.zeros(last + 1 if reflected else 0)
    if reflected:
        level, table = -_aim(mean, mirror), values.reshape(n_rows, last + 1)
        reflect(table, mirror)
        squares[:] = 0
        for i in range(n_rows):
            for j in range(last + 1):
                squares[j] += np.float64(table[i, j]) ** 2

    slack, scale, others = np.empty(last + 1, np.float32), np.empty(last + 1, np.float32), 0.0
    for j in range(last + 1):
        curvature = 2 * C * (n_rows if j == last else squares[j])
        slack[j] = 1 / (1 + 0.12 * np.sqrt(curvature) + 0.001 * curvature)
        if j == last and reflected:
            slack[j] = min(1, max(_MEAN_SHARE * others, slack[j] * n_rows) / squares[j])
        scale[j], others = np.sqrt(slack[j]), others + slack[j] * squares[j]
    row_norms = np.empty(n_rows, np.float32)
    for i in range(n_rows):
        norm = np.float32(0)
        for p in range(ptr[i], ptr[i + 1]):
            values[p] = value = values[p] * scale[columns[p]]
            norm += value * value
        row_norms[i] = norm
    solver = ptr, columns, values, row_norms, slack, position, level * scale[last], mirror
    return (*solver, features, typical, mean[:last])


@compiled
def _aim(mean: np.ndarray, mirror: np.ndarray) -> float:
    """Set the mirror that takes `mean` to the last axis' negative side, and return the mean's length."""
    length = 0.0
    for value in mean:
        length += value * value
    length = np.sqrt(length)
    for j in range(len(mean)):
        mirror[j] = (mean[j] + length * (j == len(mean) - 1)) / np.sqrt(2 * length * (length + mean[-1]))
    return length


@compiled
def reflect(vectors: np.ndarray, mirror: np.ndarray) -> None:
    """Each row of `vectors` changes in place. The sums are in float64, since large terms may cancel."""
    for vector in vectors:
        along = 0.0
        for j in range(len(mirror)):
            along += mirror[j] * vector[j]
        for j in range(len(mirror)):
            vector[j] -= 2 * along * mirror[j]
