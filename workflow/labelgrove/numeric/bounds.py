"""Tests for the arrays of a loaded model, which compiled functions index without any check of their own."""

from typing import Any

import numpy as np


def require(holds: Any, what: str) -> None:
    if not holds:
        raise ValueError(f"its arrays do not fit together: {what}")


def all_below(indices: np.ndarray, limit: int) -> Any:
    """Is this a list of whole numbers from 0 to `limit` - 1?"""
    whole = indices.ndim == 1 and indices.dtype.kind in "iu"
    return whole and (not len(indices) or 0 <= indices.min() <= indices.max() < limit)


def cuts(pointers: np.ndarray, count: int, total: int) -> Any:
    """Do `pointers` cut `total` items into `count` lists?"""
    fits = all_below(pointers, total + 1) and len(pointers) == count + 1
    return fits and pointers[0] == 0 and pointers[-1] == total and (pointers[1:] >= pointers[:-1]).all()


def each_below(indices: np.ndarray, pointers: np.ndarray, room: np.ndarray) -> Any:
    """Is each item of list i, which `pointers` cuts from `indices`, below room[i + 1] - room[i]?"""
    filled = np.flatnonzero(np.diff(pointers))
    largest = np.maximum.reduceat(indices, pointers[filled])
    return all_below(indices, room[-1]) and (largest < np.diff(room)[filled]).all()
