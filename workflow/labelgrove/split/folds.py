"""Assign rows to the folds of a cross-validation."""

from collections.abc import Sequence

import numpy as np
import scipy.sparse as sp

from labelgrove.errors import ConfigError, DataError


def assign_folds(Y: sp.csr_array, folds: int, seed: int | Sequence[int], stratify: bool) -> np.ndarray:
    """The fold of each row of the 0/1 matrix `Y`. No fold is empty.

    Plain folds differ in size by at most one row, and depend only on the row count and the seed.
    Stratified folds spread each label's rows evenly.
    """
    rows = Y.shape[0]
    if folds < 2:
        raise ConfigError(f"Cross-validation needs at least 2 folds, not {folds}.")
    if folds > rows:
        raise DataError(f"{rows} rows cannot fill {folds} folds. Use fewer folds or more rows.")
    rng = np.random.default_rng(seed)
    order = rng.permutation(rows)
    assigned = np.empty(rows, np.int32)
    if stratify:
        # Imported here because Numba takes half a second to load.
        from labelgrove.split.stratify import stratified_folds

        assigned[order] = stratified_folds(sp.csr_array(Y)[order], folds, rng)
    else:
        assigned[order] = np.arange(rows) % folds
    return assigned
