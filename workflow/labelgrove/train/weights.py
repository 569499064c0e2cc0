"""The sparse weights of many linear units, laid out so that a row reads only what its features touch."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import scipy.sparse as sp

from labelgrove.numeric.arrays import join_pointers, unpack
from labelgrove.numeric.bounds import all_below, cuts, each_below, require
from labelgrove.numeric.compilation import compiled
from labelgrove.numeric.lanes import load, prefetch, store, zeros
from labelgrove.train.vectors import Vectors

CERTAIN = 1e30  # the margin of an output that its training rows never, or always, showed

_FEW = 8  # a unit with up to this many outputs is scored in one vector register
_FEW_LANES = (0,) * _FEW


@dataclass(frozen=True)
class Weights:
    """Unit u uses `features[feature_ptr[u]:feature_ptr[u + 1]]`, in ascending order.

    The feature at position f there has the run `run_ptr[f]:run_ptr[f + 1]` of `outputs` and `values`.
    """

    feature_ptr: np.ndarray
    features: np.ndarray
    run_ptr: np.ndarray
    outputs: np.ndarray  # numbered within the unit
    values: np.ndarray
    bias: np.ndarray  # per output
    squares: bool = False  # does feature n_features + j stand for the square of feature j?

    @classmethod
    def of_unit(
        cls, vectors: Vectors, features: np.ndarray, chosen: np.ndarray, signs: np.ndarray
    ) -> "Weights":
        """Output o is signs[o] times vector chosen[o]; where that is -1, it always says no."""
        return cls(*interleave(*vectors, features, chosen, signs))

    @classmethod
    def join(cls, parts: Sequence["Weights"]) -> "Weights":
        def joined(name: str) -> np.ndarray:
            arrays = [getattr(part, name) for part in parts]
            return join_pointers(arrays) if name.endswith("_ptr") else np.concatenate(arrays)

        names = "feature_ptr", "features", "run_ptr", "outputs", "values", "bias"
        return cls(**{name: joined(name) for name in names}, squares=parts[0].squares)

    def largest(self, n_features: int) -> np.ndarray:
        """Each feature's largest weight, by size."""
        sizes = np.zeros(n_features, self.values.dtype)
        np.maximum.at(sizes, np.repeat(self.features, np.diff(self.run_ptr)), np.abs(self.values))
        return sizes

    def margins(
        self, X: sp.csr_array, rows: np.ndarray, units: np.ndarray, output_ptr: np.ndarray
    ) -> np.ndarray:
        if self.squares:
            X = with_squares(X)
        arrays = self.feature_ptr, self.features, self.run_ptr, self.outputs, self.values, self.bias
        return _margins(*unpack(X), X.shape[1], rows, units, output_ptr, *arrays)

    def check(self, n_features: int, output_ptr: np.ndarray) -> None:
        """As `Units.check`."""
        require(cuts(self.feature_ptr, len(output_ptr) - 1, len(self.features)), "features")
        require(all_below(self.features, n_features * (1 + self.squares)), "features")
        require(cuts(self.run_ptr, len(self.features), len(self.outputs)), "weights")
        require(self.values.shape == self.outputs.shape and self.bias.shape == (output_ptr[-1],), "weights")
        require(each_below(self.outputs, self.run_ptr[self.feature_ptr], output_ptr), "weights")


def with_squares(X: sp.csr_array) -> sp.csr_array:
    X = X.astype(np.float64)
    return sp.hstack([X, X.power(2)], format="csr")


@compiled
def interleave(
    ptr: np.ndarray,
    columns: np.ndarray,
    values: np.ndarray,
    bias: np.ndarray,
    features: np.ndarray,
    chosen: np.ndarray,
    signs: np.ndarray,
) -> tuple[np.ndarray, ...]:
    width, length = len(chosen), np.zeros(len(features), np.int32)
    for vector in chosen:
        if vector >= 0:
            for p in range(np.uint64(ptr[vector]), np.uint64(ptr[vector + 1])):
                length[columns[p]] += 1

    # A run that is nearly full is padded with zeros, since full runs are read without their indices.
    # The next weight of a column goes to `start`, plus its output if the run is full.
    used, run_ptr = np.empty(len(features) + 1, np.int32), np.zeros(len(features) + 2, np.int64)
    start, full, n_used = np.empty(len(features), np.int64), np.empty(len(features), np.uint8), 0
    for column in range(len(features)):
        start[column], full[column] = run_ptr[n_used], 4 * length[column] >= 3 * width
        used[n_used] = features[column]
        run_ptr[n_used + 1] = start[column] + (width if full[column] else length[column])
        n_used += length[column] > 0

    outputs, result = np.empty(run_ptr[n_used], np.uint16), np.zeros(run_ptr[n_used], values.dtype)
    for column in range(len(features)):
        for output in range(np.uint64(width * full[column])):
            outputs[np.uint64(start[column]) + output] = output
    own_bias = np.empty(width, values.dtype)
    for output in range(width):
        vector, sign = chosen[output], signs[output]
        own_bias[output] = sign * (bias[vector] if vector >= 0 else -CERTAIN)
        if vector >= 0:
            for p in range(np.uint64(ptr[vector]), np.uint64(ptr[vector + 1])):
                column = columns[p]
                at = np.uint64(start[column] + output * full[column])
                start[column] += 1 - full[column]
                outputs[at], result[at] = output, sign * values[p]
    feature_ptr = np.array([0, n_used])
    return feature_ptr, used[:n_used].copy(), run_ptr[: n_used + 1].copy(), outputs, result, own_bias


@compiled
def _margins(
    x_ptr: np.ndarray,
    x_columns: np.ndarray,
    x_values: np.ndarray,
    n_features: int,
    rows: np.ndarray,
    units: np.ndarray,
    output_ptr: np.ndarray,
    feature_ptr: np.ndarray,
    features: np.ndarray,
    run_ptr: np.ndarray,
    outputs: np.ndarray,
    values: np.ndarray,
    bias: np.ndarray,
) -> np.ndarray:
    size = 0
    for unit in units:
        size += output_ptr[unit + 1] - output_ptr[unit]
    result, table, found = np.empty(size, values.dtype), np.zeros(0, np.uint32), np.zeros(0, np.uint32)

    at, pair = np.uint64(0), 0
    while pair < len(units):
        unit, last, lookups = units[pair], pair, 0
        while last < len(units) and units[last] == unit:
            lookups += x_ptr[rows[last] + 1] - x_ptr[rows[last]]
            last += 1
        width, first = np.uint64(output_ptr[unit + 1] - output_ptr[unit]), feature_ptr[unit]
        own = features[feature_ptr[unit] : feature_ptr[unit + 1]]

        # Many rows share a table from feature to position; a few rows search instead.
        tabled = 30 * lookups > len(own) + (n_features // 8 if len(table) == 0 else 0)
        if tabled:
            if len(table) == 0:
                table = np.zeros(n_features, np.uint32)
            for f in range(len(own)):
                table[np.uint32(own[f])] = f + 1

        own_bias, runs = bias[output_ptr[unit] : output_ptr[unit + 1]], run_ptr[first : first + len(own) + 1]
        narrow = tabled and width <= _FEW and values.itemsize == 4 and lookups > 2 * len(own)
        if narrow:
            weights = runs, outputs, values, own_bias
            _narrow_margins(x_ptr, x_columns, x_values, rows[pair:last], table, *weights, result[at:])
            at += np.uint64(last - pair) * width

        for row in rows[pair : pair if narrow else last]:
            for o in range(width):
                result[at + o] = own_bias[o]
            columns, x = x_columns[x_ptr[row] : x_ptr[row + 1]], x_values[x_ptr[row] : x_ptr[row + 1]]
            if len(columns) > len(found):
                found = np.empty(2 * len(columns), np.uint32)
            if tabled:
                for i in range(len(columns)):
                    found[i] = table[columns[i]]
            else:
                _search(own, columns, found)
            # The runs lie far apart, so all are asked for before the first is read.
            for i in range(len(columns)):
                ahead = runs[np.uint32(max(found[i], 1) - 1)]
                prefetch(values, ahead)
                prefetch(outputs, ahead)
            for i in range(len(columns)):
                if found[i]:
                    start, stop, value = (
                        np.uint64(runs[np.uint32(found[i] - 1)]),
                        np.uint64(runs[found[i]]),
                        x[i],
                    )
                    if stop - start == width:
                        for o in range(width):
                            result[at + o] += value * values[start + o]
                    else:
                        for q in range(start, stop):
                            result[at + outputs[q]] += value * values[q]
            at += width

        if tabled:
            for feature in own:
                table[np.uint32(feature)] = 0
        pair = last
    return result


@compiled
def _narrow_margins(
    x_ptr: np.ndarray,
    x_columns: np.ndarray,
    x_values: np.ndarray,
    rows: np.ndarray,
    table: np.ndarray,
    runs: np.ndarray,
    outputs: np.ndarray,
    values: np.ndarray,
    bias: np.ndarray,
    result: np.ndarray,
) -> None:
    """The same sums for one unit with few outputs, from a padded copy of its weights that needs no branch."""
    # Line 0 stands for the features that the unit lacks. The last two lines are the bias and a row's sums.
    lines = np.zeros((len(runs) + 2, _FEW), np.float32)
    for f in range(len(runs) - 1):
        for q in range(np.uint64(runs[f]), np.uint64(runs[f + 1])):
            lines[f + 1, outputs[q]] = values[q]
    for o in range(len(bias)):
        lines[-2, o] = bias[o]
    for i, row in enumerate(rows):
        total = load(lines, len(runs), zeros(_FEW_LANES))
        for p in range(x_ptr[row], x_ptr[row + 1]):
            total += load(lines, table[x_columns[p]], total) * x_values[p]
        store(lines, len(runs) + 1, total)
        for o in range(len(bias)):
            result[i * len(bias) + o] = lines[-1, o]


@compiled
def _search(ascending: np.ndarray, items: np.ndarray, found: np.ndarray) -> None:
    """Note each item's position, from 1, or 0. All are searched in step, so that cache misses overlap."""
    found[: len(items)], size = 0, len(ascending)
    while size > 1:
        half = size >> 1
        for i in range(len(items)):
            found[i] += half * (ascending[np.uint64(found[i] + half)] <= items[i])
        size -= half
    for i in range(len(items)):
        found[i] = found[i] + 1 if size and ascending[found[i]] == items[i] else 0
