"""Inner folds: splits of a model's own training rows, on which it makes its choices."""

import math

import numpy as np

from labelgrove.errors import DataError
from labelgrove.split.folds import (
    Split,
    assign_folds,
    by_appearance,
    splits_in_time,
    splits_of,
    without_copies,
)
from labelgrove.split.repeats import repeats_in_matrix
from labelgrove.split.rows import Rows, Ties


def ties_of(rows: Rows) -> Ties:
    return rows.ties or Ties(copies := repeats_in_matrix(rows.X), copies)


def inner_splits(rows: Rows, folds: int, seed: int, enough_rows: int | None = None) -> list[Split]:
    """They follow the rule of the outer folds, and are fewer than `folds` if the rows cannot fill so many.

    With `enough_rows`, only as many folds are used as it takes to hold out that number of rows.
    """
    copies, groups, times = ties_of(rows)
    if times is not None and (moments := len(np.unique(times))) > 1:
        # The latest fold comes first, so that it is the one to be used if `enough_rows` leaves some out.
        splits = splits_in_time(times, min(folds, moments - 1))[::-1]
    else:
        groups = by_appearance(groups)
        if not groups.any():
            raise DataError(
                "All training rows of a fold are in one group, so none can be held out to tune on. "
                "Use more groups."
            )
        assigned = assign_folds(rows.Y, min(folds, groups.max() + 1), [seed, 1], False, groups)
        splits = splits_of(assigned)
    used = math.ceil(enough_rows / len(splits[0][1])) if enough_rows else folds
    return without_copies(splits[:used], copies)
