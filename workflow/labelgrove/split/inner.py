"""Inner folds: splits of a model's own training rows, on which it makes its choices."""

import math

import numpy as np

from labelgrove.errors import DataError
from labelgrove.split.folds import Split, assign_folds, by_appearance, splits_in_time, splits_of
from labelgrove.split.repeats import repeats_in_matrix
from labelgrove.split.rows import Rows


def groups_of(rows: Rows) -> np.ndarray:
    return by_appearance(repeats_in_matrix(rows.X) if rows.groups is None else rows.groups)


def inner_splits(rows: Rows, folds: int, seed: int, enough_rows: int | None = None) -> list[Split]:
    """They follow the rule of the outer folds, and are fewer than `folds` if the rows cannot fill so many.

    With `enough_rows`, only as many folds are used as it takes to hold out that number of rows.
    """
    if rows.times is not None and (moments := len(np.unique(rows.times))) > 1:
        splits = splits_in_time(rows.times, min(folds, moments - 1))[::-1]  # the latest is most like the test
    else:
        groups = groups_of(rows)
        if not groups.any():
            raise DataError(
                "All training rows of a fold are in one group, so none can be held out to tune on. "
                "Use more groups."
            )
        splits = splits_of(assign_folds(rows.Y, min(folds, groups.max() + 1), [seed, 1], False, groups))
    return splits[: math.ceil(enough_rows / len(splits[0][1]))] if enough_rows else splits
