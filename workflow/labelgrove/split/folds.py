"""Cut rows into folds: at random, with groups kept whole, or along time."""

import heapq
from collections.abc import Sequence

import numpy as np
import scipy.sparse as sp

from labelgrove.errors import ConfigError, DataError
from labelgrove.numeric.arrays import from_pairs

Split = tuple[np.ndarray, np.ndarray]  # the rows to learn from, and the rows that are held out


def assign_folds(
    Y: sp.csr_array, folds: int, seed: int | Sequence[int], stratify: bool, groups: np.ndarray | None = None
) -> np.ndarray:
    """The fold of each row of the 0/1 matrix `Y`. No fold is empty, and the rows of a group share a fold.

    Plain folds are as even as the groups allow, and do not depend on the labels, so a corrected label
    moves no row. Stratified folds spread each label's groups evenly.
    """
    if folds < 2:
        raise ConfigError(f"Cross-validation needs at least 2 folds, not {folds}.")
    if folds > Y.shape[0]:
        raise DataError(f"{Y.shape[0]} rows cannot fill {folds} folds. Use fewer folds or more rows.")
    group = np.arange(Y.shape[0]) if groups is None else by_appearance(groups)
    sizes = np.bincount(group)
    if folds > len(sizes):
        raise DataError(
            f"The rows form {len(sizes)} groups that must stay together, which cannot fill {folds} folds. "
            "Use fewer folds, or more groups."
        )
    rng = np.random.default_rng(seed)
    order, assigned = rng.permutation(len(sizes)), np.empty(len(sizes), np.int32)
    if stratify:
        # Imported here because Numba takes half a second to load.
        from labelgrove.split.stratify import stratified_folds

        rows, labels = Y.nonzero()
        by_group = from_pairs(group[rows], labels, (len(sizes), Y.shape[1]))
        assigned[order] = stratified_folds(by_group[order], folds, rng)
    else:
        order = order[np.argsort(-sizes[order], kind="stable")]
        assigned[order] = _deal(sizes[order], folds)
    return assigned[group]


def by_appearance(groups: np.ndarray) -> np.ndarray:
    """Number the groups from 0 in the order of their first rows, so that their names make no difference."""
    _, first, group = np.unique(groups, return_index=True, return_inverse=True)
    return first.argsort().argsort()[group]


def _deal(sizes: np.ndarray, folds: int) -> Sequence[int] | np.ndarray:
    """Give each group in turn to the fold that has the fewest rows so far."""
    if sizes.max() == 1:
        return np.arange(len(sizes)) % folds
    loads, dealt = [(0, fold) for fold in range(folds)], []
    for size in sizes.tolist():
        dealt.append(heapq.heapreplace(loads, (loads[0][0] + size, loads[0][1]))[1])
    return dealt


def splits_of(assigned: np.ndarray) -> list[Split]:
    return [(np.flatnonzero(assigned != i), np.flatnonzero(assigned == i)) for i in range(assigned.max() + 1)]


def without_copies(splits: list[Split], copies: np.ndarray) -> list[Split]:
    """Copies of a row may be in different groups or periods. A fold then does not learn from them."""
    splits = [(kept[~np.isin(copies[kept], copies[held])], held) for kept, held in splits]
    if not all(len(kept) for kept, _ in splits):
        raise DataError(
            "Every row that a fold could learn from repeats one that it holds out. Use fewer folds."
        )
    return splits


def splits_in_time(times: np.ndarray, folds: int) -> list[Split]:
    """Cut the rows into folds + 1 periods. Fold i holds out period i + 1, and learns from all before it.

    Periods are as even as they can be while rows of the same time stay together.
    """
    _, moment, counts = np.unique(times, return_inverse=True, return_counts=True)
    if len(counts) <= folds:
        raise DataError(
            f"The rows have {len(counts)} distinct times, but {folds} folds in time need {folds + 1}. "
            "Use fewer folds, or a finer `time` column."
        )
    rows_before, starts = np.cumsum(counts) - counts, [0]
    for remaining in range(folds, 0, -1):
        done = rows_before[starts[-1]]
        nearest = np.abs(rows_before - (done + (len(times) - done) / (remaining + 1))).argmin()
        starts.append(int(np.clip(nearest, starts[-1] + 1, len(counts) - remaining)))
    period = np.searchsorted(starts, moment, side="right") - 1
    return [(np.flatnonzero(period <= i), np.flatnonzero(period == i + 1)) for i in range(folds)]
