"""Data frames as the estimators' X and Y: their numbers, and the names of Y's columns."""

from typing import Any

import numpy as np
import scipy.sparse as sp

from labelgrove.errors import DataError
from labelgrove.numeric.arrays import as_labels


def unframed(table: Any) -> Any:
    """A pandas frame of numbers, nullable and sparse ones too, as a matrix. Anything else stays as it is."""
    if not (hasattr(table, "iloc") and table.ndim == 2 and all(t.kind in "biuf" for t in table.dtypes)):
        return table
    if all(isinstance(dtype, np.dtype) for dtype in table.dtypes):
        return table.to_numpy(np.result_type(bool, *table.dtypes))
    # A frame made from a SciPy matrix has NaN where the matrix stored nothing.
    if hasattr(table, "sparse") and not any(np.nan_to_num(dtype.fill_value) for dtype in table.dtypes):
        columns = [column.array for _, column in table.items()]
        rows = [column.sp_index.indices for column in columns]
        values = np.concatenate([column.sp_values for column in columns])
        return sp.csc_array((values, np.concatenate(rows), np.cumsum([0, *map(len, rows)])), table.shape)
    return np.column_stack([column.to_numpy(float, na_value=np.nan) for _, column in table.items()])


def column_names(table: Any) -> list[str] | None:
    return [str(name) for name in table.columns] if hasattr(table, "columns") else None


def labels_in_order(Y: Any, fitted: list[str] | None) -> sp.csr_array:
    """Y as a matrix. If it names its columns, they are put in the order of the names `fitted`."""
    labels, given = as_labels(unframed(Y)), column_names(Y)
    if fitted is None or given is None or given == fitted:
        return labels
    if sorted(given) == sorted(set(fitted)) == sorted(fitted):
        position = {name: column for column, name in enumerate(given)}
        return as_labels(labels[:, [position[name] for name in fitted]])
    if [str(column) for column in range(len(fitted))] in (given, fitted):  # pandas numbers unnamed columns
        return labels
    differing = sorted(set(given) ^ set(fitted))[:5] or "those that occur twice"
    raise DataError(f"Y must have the columns that the model was fitted on. These differ: {differing}.")
