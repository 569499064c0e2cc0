"""The built-in linear SVM and logistic regression, for units that share their rows."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import scipy.sparse as sp

from labelgrove.numeric.arrays import pointers
from labelgrove.numeric.threads import map_threads
from labelgrove.train.descent import NARROW, WIDE, descend, make_design
from labelgrove.train.targets import Problems
from labelgrove.train.weights import Vectors, Weights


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
    design = make_design(X, units[0].rows, C)
    problems, chosen, signs = _distinct(units)
    per_margin = np.ldexp(1.0, -np.frexp(design.typical)[1])

    def solve(block: list[np.ndarray]) -> Vectors:
        positives = np.concatenate([np.empty(0, np.int32), *block])
        ptr = pointers([len(rows) for rows in block])
        weights, unsolved = descend(design, ptr, positives, C, logistic, rough)
        for lane in unsolved:
            from labelgrove.train.newton import newton

            weights[:, lane] = newton(design, block[lane], C, logistic)
        kept = Vectors.pruned(weights, len(block), prune / design.typical, design.mean)
        return kept.rounded(per_margin, C * len(design.values), design.mean)

    vectors = Vectors.join(map_threads(solve, _blocks(problems, threads), threads))

    def gather(unit: int) -> Weights:
        return Weights.of_unit(vectors, design.features, chosen[unit], signs[unit])

    return map_threads(gather, range(len(units)), threads)


def _distinct(units: Sequence[Problems]) -> tuple[list[np.ndarray], list[np.ndarray], list[np.ndarray]]:
    """Each problem once, and for each unit's outputs the problem (-1 for a constant) and its sign.

    A problem and its opposite are the same but for the sign, so the rarer side counts as positive.
    """
    n_rows = len(units[0].rows)
    keys, signs = [], []
    for unit in units:
        bounds = unit.ptr.tolist()
        sides = [unit.positives[start:stop] for start, stop in pairwise(bounds)]
        signs.append(np.array([-1 if 2 * len(side) > n_rows else 1 for side in sides], np.float32))
        keys.append([(_others(side, n_rows) if 2 * len(side) > n_rows else side).tobytes() for side in sides])

    # Problems with as many positives take about as long, so they share a block. The longest start first.
    distinct = sorted(dict.fromkeys(key for own in keys for key in own if key), key=len, reverse=True)
    number = {key: i for i, key in enumerate(distinct)}
    chosen = [np.array([number.get(key, -1) for key in own], np.int64) for own in keys]
    return [np.frombuffer(key, np.int32) for key in distinct], chosen, signs


def _others(rows: np.ndarray, n_rows: int) -> np.ndarray:
    others = np.ones(n_rows, bool)
    others[rows] = False
    return others.nonzero()[0].astype(np.int32)


def _blocks(problems: list[np.ndarray], threads: int) -> list[list[np.ndarray]]:
    """Wide blocks are cheaper per problem; narrow ones take a small remainder, or keep threads busy."""
    n_wide = (len(problems) + 2 * NARROW - 1) // WIDE // threads * threads * WIDE
    starts = [*range(0, n_wide, WIDE), *range(n_wide, len(problems), NARROW)] or [0]
    return [problems[start : start + (WIDE if start < n_wide else NARROW)] for start in starts]
