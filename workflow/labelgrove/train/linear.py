"""The built-in linear SVM and logistic regression, for units that share their rows."""

from collections.abc import Sequence
from itertools import accumulate, pairwise

import numpy as np
import scipy.sparse as sp

from labelgrove.numeric.threads import map_threads
from labelgrove.train.descent import NARROW, WIDE, descend
from labelgrove.train.design import Design
from labelgrove.train.targets import Problems
from labelgrove.train.vectors import Vectors
from labelgrove.train.weights import Weights


def fit_linear(
    X: sp.csr_array,
    units: Sequence[Problems],
    C: float,
    logistic: bool,
    prune: float,
    rough: bool,
    threads: int,
) -> list[Weights]:
    """Weights that add less than `prune` to a margin, at their feature's typical value, are dropped."""
    design = Design.of(X, units[0].rows, C)
    problems, chosen, signs = _distinct(units)

    def solve(block: list[bytes]) -> Vectors:
        positives = np.frombuffer(bytearray().join(block), np.int32)
        ptr = np.array([0, *accumulate(len(problem) // 4 for problem in block)])
        weights, unsolved = descend(design, ptr, positives, C, logistic, rough)
        for lane in unsolved:
            from labelgrove.train.newton import newton

            weights[:, lane] = newton(design, positives[ptr[lane] : ptr[lane + 1]], C, logistic)
        design.unreflect(weights)
        return Vectors.trimmed(weights, len(block), design, prune, C)

    vectors = Vectors.join(map_threads(solve, _blocks(problems), threads))

    def gather(unit: int) -> Weights:
        return Weights.of_unit(vectors, design.features, chosen[unit], signs[unit])

    return map_threads(gather, range(len(units)), threads)


def _distinct(units: Sequence[Problems]) -> tuple[list[bytes], list[np.ndarray], list[np.ndarray]]:
    """Each problem once, and for each unit's outputs the problem (-1 for a constant) and its sign.

    A problem is the bytes of its positive rows' int32 numbers. It is the same as its opposite but for the
    sign, so the rarer side counts as positive.
    """
    n_rows, keys, signs = len(units[0].rows), [], []
    for unit in units:
        given = unit.positives.tobytes()
        sides = [given[4 * start : 4 * stop] for start, stop in pairwise(unit.ptr.tolist())]
        signs.append(np.ones(len(sides), np.float32))
        for output, side in enumerate(sides):
            if 2 * (len(side) // 4) > n_rows:
                sides[output], signs[-1][output] = (
                    _others(np.frombuffer(side, np.int32), n_rows).tobytes(),
                    -1,
                )
        keys.append(sides)

    # Problems with as many positives take about as long, so they share a block. The longest start first.
    distinct = sorted(dict.fromkeys(key for own in keys for key in own if key), key=len, reverse=True)
    number = {key: i for i, key in enumerate(distinct)}
    return distinct, [np.array([number.get(key, -1) for key in own], np.int64) for own in keys], signs


def _others(rows: np.ndarray, n_rows: int) -> np.ndarray:
    others = np.ones(n_rows, bool)
    others[rows] = False
    return others.nonzero()[0].astype(np.int32)


def _blocks(problems: list[bytes]) -> list[list[bytes]]:
    """Wide blocks are cheaper per problem; narrow ones take a small remainder."""
    n_wide = (len(problems) + 2 * NARROW - 1) // WIDE * WIDE
    starts = [*range(0, n_wide, WIDE), *range(n_wide, len(problems), NARROW)] or [0]
    return [problems[start : start + (WIDE if start < n_wide else NARROW)] for start in starts]
