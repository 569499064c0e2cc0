"""Turn the solver's dense weights into sparse vectors, without the weights and digits that matter little."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from labelgrove.numeric.arrays import join_pointers
from labelgrove.numeric.compilation import compiled
from labelgrove.numeric.lanes import copysign, fma, load, lowest_bit, nonzero, rint, store, where_above, zeros
from labelgrove.train.design import Design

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
    def trimmed(cls, weights: np.ndarray, count: int, design: Design, prune: float, C: float) -> "Vectors":
        """From the first `count` lanes of `weights`, whose last row is the bias. They are overwritten.

        A weight is dropped if it adds at most `prune` to a margin, at its feature's typical value. The others
        are rounded, and then compress to a third. The bias makes up for what the mean margin loses.
        """
        stiffness, width = C * len(design.values), (0,) * weights.shape[1]
        return cls(*trim(weights, count, design.typical, design.mean, prune, stiffness, width))

    @classmethod
    def join(cls, parts: Sequence["Vectors"]) -> "Vectors":
        if len(parts) == 1:
            return parts[0]
        ptr, *others = zip(*parts, strict=True)
        return cls(join_pointers(ptr), *map(np.concatenate, others))


@compiled
def trim(
    weights: np.ndarray,
    count: int,
    typical: np.ndarray,
    mean: np.ndarray,
    prune: float,
    stiffness: float,
    width: tuple[int, ...],
) -> tuple[np.ndarray, ...]:
    """If each weight's share of the margins is off by e, the objective grows by about `stiffness` e^2."""
    zero, n_columns = zeros(width), len(typical)
    lost, squares, lanes = zero, zero, np.empty(n_columns, np.int64)
    for column in range(n_columns):
        weight = load(weights, column, zero)
        kept = where_above(copysign(weight, 1.0), prune / typical[column], weight, 0.0)
        lost, squares = fma(weight - kept, mean[column], lost), fma(kept, kept, squares)
        lanes[column] = nonzero(kept)
        if lanes[column]:
            store(weights, column, kept)

    # Half the squares are a lower bound of the objective. The rounding errors' mean square is grain^2 / 12.
    grain = zero + _COARSEST_GRAIN
    for _ in range(30):
        too_coarse = where_above(
            grain * grain * (stiffness / 12), squares * (_ROUNDING_LOSS / 2), squares, 0.0
        )
        if not nonzero(too_coarse):
            break
        grain = where_above(too_coarse, 0.0, grain * 0.5, grain)
    # Each feature's step is scaled by its typical value, cut to a power of two so that rounding clears bits.
    power = (typical.view(np.int64) >> 52 << 52).view(np.float64)
    sizes = np.zeros(len(width), np.int32)
    for column in range(n_columns):
        if lanes[column]:
            weight, step = load(weights, column, zero), grain * min(0.5 / power[column], 2.0**100)
            rounded = rint(weight / step) * step
            lost, lanes[column] = fma(weight - rounded, mean[column], lost), nonzero(rounded)
            store(weights, column, rounded)
            for lane in range(len(width)):
                sizes[lane] += weights[column, lane] != 0
    store(weights, n_columns, load(weights, n_columns, zero) + lost)

    ptr = np.zeros(count + 2, np.int64)
    for lane in range(count):
        ptr[lane + 2] = ptr[lane + 1] + sizes[lane]
    columns, values = np.empty(ptr[-1], np.uint32), np.empty(ptr[-1], np.float32)
    for column in range(n_columns):
        left = lanes[column] & (1 << count) - 1
        while left:
            own, left = np.uint32(lowest_bit(left)), left & left - 1
            at = np.uint64(ptr[own + 1])
            columns[at], values[at], ptr[own + 1] = column, weights[column, own], at + np.uint64(1)
    return ptr[:-1], columns, values, weights[-1, :count].copy()
