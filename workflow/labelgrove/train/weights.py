"""The sparse weights of many linear units, laid out so that a row reads only what its features touch."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import scipy.sparse as sp

from labelgrove.numeric.arrays import join_pointers, unpack
from labelgrove.numeric.bounds import all_below, cuts, each_below, require
from labelgrove.numeric.compilation import compiled

CERTAIN = 1e30  # the margin of an output that its training rows never, or always, showed
# Rounding moves no weight's share of a typical margin by more than half of this grain, and is expected to
# add at most this share to the objective, which is a tenth of the solver's own tolerance.
_COARSEST_GRAIN, _ROUNDING_LOSS = 2**-10, 0.0009


class Vectors(NamedTuple):
    """One sparse weight vector per problem."""

    ptr: np.ndarray
    columns: np.ndarray
    values: np.ndarray
    bias: np.ndarray

    @classmethod
    def pruned(cls, weights: np.ndarray, count: int, smallest: np.ndarray, mean: np.ndarray) -> "Vectors":
        """From the first `count` columns of `weights`, whose last row is the bias.

        A weight up to its feature's `smallest` is dropped, and what it adds on average moves to the bias.
        """
        return cls(*_prune(weights, count, smallest, mean))

    def rounded(self, per_margin: np.ndarray, stiffness: float, mean: np.ndarray) -> "Vectors":
        """Round off, in place, the digits that do not matter. The weights then compress to a third.

        Per feature, `per_margin` is a power of two near the weight that adds 1 to a typical margin. If each
        weight's share of the margins is off by e, the objective grows by about `stiffness` e^2.
        """
        _round(*self, per_margin, stiffness, mean)
        return self

    @classmethod
    def join(cls, parts: Sequence["Vectors"]) -> "Vectors":
        if len(parts) == 1:
            return parts[0]
        ptr, *others = zip(*parts, strict=True)
        return cls(join_pointers(ptr), *map(np.concatenate, others))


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
        used, run_ptr, outputs, values, bias = _interleave(*vectors, features, chosen, signs)
        return cls(np.array([0, len(used)]), used, run_ptr, outputs, values, bias)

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
def _prune(weights: np.ndarray, count: int, smallest: np.ndarray, mean: np.ndarray) -> tuple[np.ndarray, ...]:
    width = weights.shape[1]
    lost = np.zeros(width, np.float32)
    sizes = np.zeros(width, np.int32)
    totals = np.empty(len(smallest), np.int32)
    for column in range(len(smallest)):
        total, least, usual = np.int32(0), np.float32(smallest[column]), np.float32(mean[column])
        for lane in range(width):
            kept = np.int32(abs(weights[column, lane]) > least)
            total, sizes[lane] = np.int32(total + kept), sizes[lane] + kept
            lost[lane] += np.float32(weights[column, lane]) * usual * np.float32(1 - kept)
        totals[column] = total
    ptr, lanes = np.zeros(count + 2, np.int64), np.empty(count + 1, np.uint32)
    for lane in range(count):
        ptr[lane + 2] = ptr[lane + 1] + sizes[lane]
    columns, values = np.empty(ptr[-1], np.uint32), np.empty(ptr[-1], weights.dtype)
    for column in range(len(smallest)):
        # Listing the lanes first avoids a branch that would often be mispredicted.
        found, least = np.uint64(0), np.float32(smallest[column])
        for lane in range(count if totals[column] else 0):
            lanes[found] = lane
            found += np.uint64(abs(weights[column, lane]) > least)
        for i in range(found):
            at = ptr[lanes[i] + 1]
            columns[at], values[at], ptr[lanes[i] + 1] = column, weights[column, lanes[i]], at + 1
    bias = weights[-1, :count].copy()
    for lane in range(count):
        bias[lane] += lost[lane]
    return ptr[:-1], columns, values, bias


@compiled
def _round(
    ptr: np.ndarray,
    columns: np.ndarray,
    values: np.ndarray,
    bias: np.ndarray,
    per_margin: np.ndarray,
    stiffness: float,
    mean: np.ndarray,
) -> None:
    for vector in range(len(bias)):
        penalty, lost = 0.0, 0.0  # the penalty is a lower bound of the objective
        for p in range(ptr[vector], ptr[vector + 1]):
            penalty += 0.5 * np.float64(values[p]) ** 2
        # Rounding to a multiple of `grain` leaves errors whose mean square is grain^2 / 12.
        grain = _COARSEST_GRAIN
        while grain > 1e-12 and stiffness * grain**2 / 12 > _ROUNDING_LOSS * penalty:
            grain /= 2
        for p in range(ptr[vector], ptr[vector + 1]):
            step = grain * per_margin[columns[p]]
            rounded = np.rint(values[p] / step) * step
            lost += (values[p] - rounded) * mean[columns[p]]
            values[p] = rounded
        bias[vector] += lost


@compiled
def _interleave(
    ptr: np.ndarray,
    columns: np.ndarray,
    values: np.ndarray,
    bias: np.ndarray,
    features: np.ndarray,
    chosen: np.ndarray,
    signs: np.ndarray,
) -> tuple[np.ndarray, ...]:
    width, run = len(chosen), np.zeros(len(features), np.int64)
    for vector in chosen:
        if vector >= 0:
            for p in range(ptr[vector], ptr[vector + 1]):
                run[columns[p]] += 1
    n_used = 0
    for length in run:
        n_used += 1 if length else 0

    # A run that is nearly full is padded with zeros, since full runs are read without their indices.
    used = np.empty(n_used, np.int32)
    run_ptr = np.zeros(n_used + 1, np.int64)
    full = np.empty(n_used, np.bool_)
    n_used = 0
    for column in range(len(features)):
        if run[column]:
            used[n_used], full[n_used] = features[column], 4 * run[column] >= 3 * width
            run_ptr[n_used + 1] = run_ptr[n_used] + (width if full[n_used] else run[column])
            run[column] = n_used
            n_used += 1

    outputs, result = np.empty(run_ptr[-1], np.uint16), np.zeros(run_ptr[-1], values.dtype)
    own_bias, end = np.empty(width, values.dtype), run_ptr.copy()
    for f in range(n_used):
        for output in range(width if full[f] else 0):
            outputs[run_ptr[f] + output] = output
    for output in range(width):
        vector = chosen[output]
        own_bias[output] = signs[output] * (bias[vector] if vector >= 0 else -CERTAIN)
        if vector >= 0:
            for p in range(ptr[vector], ptr[vector + 1]):
                f = run[columns[p]]
                at = run_ptr[f] + output if full[f] else end[f]
                outputs[at], result[at], end[f] = output, signs[output] * values[p], at + 1
    return used, run_ptr, outputs, result, own_bias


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
    result, table, searched = np.empty(size, values.dtype), np.zeros(0, np.uint32), np.zeros(0, np.uint32)

    at, pair = np.uint64(0), 0
    while pair < len(units):
        unit, last, lookups = units[pair], pair, 0
        while last < len(units) and units[last] == unit:
            lookups += x_ptr[rows[last] + 1] - x_ptr[rows[last]]
            last += 1
        width, first = np.uint64(output_ptr[unit + 1] - output_ptr[unit]), np.uint64(feature_ptr[unit])
        own = features[feature_ptr[unit] : feature_ptr[unit + 1]]

        # Many rows share a table from feature to position; a few rows search instead.
        tabled = 30 * lookups > len(own) + (n_features // 8 if len(table) == 0 else 0)
        if tabled:
            if len(table) == 0:
                table = np.zeros(n_features, np.uint32)
            for f in range(len(own)):
                table[np.uint32(own[f])] = f + 1

        for row in rows[pair:last]:
            for o in range(width):
                result[at + o] = bias[np.uint64(output_ptr[unit]) + o]
            if not tabled:
                searched = _search(own, x_columns[x_ptr[row] : x_ptr[row + 1]])
            for p in range(x_ptr[row], x_ptr[row + 1]):
                found = table[x_columns[p]] if tabled else searched[p - x_ptr[row]]
                if found:
                    run, x = first + np.uint64(found - 1), x_values[p]
                    start, stop = np.uint64(run_ptr[run]), np.uint64(run_ptr[run + np.uint64(1)])
                    if stop - start == width:
                        for o in range(width):
                            result[at + o] += x * values[start + o]
                    else:
                        for q in range(start, stop):
                            result[at + outputs[q]] += x * values[q]
            at += width

        if tabled:
            for feature in own:
                table[np.uint32(feature)] = 0
        pair = last
    return result


@compiled
def _search(ascending: np.ndarray, items: np.ndarray) -> np.ndarray:
    """The position of each item, from 1, or 0. All are searched in step, so that cache misses overlap."""
    low, size = np.zeros(len(items), np.uint32), len(ascending)
    while size > 1:
        half = size >> 1
        for i in range(len(items)):
            low[i] += half * (ascending[np.uint64(low[i] + half)] <= items[i])
        size -= half
    for i in range(len(items)):
        low[i] = low[i] + 1 if size and ascending[low[i]] == items[i] else 0
    return low
