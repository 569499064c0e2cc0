"""The array forms that pass between stages: CSR matrices with sorted 32-bit indices, and ragged lists."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np
import scipy.sparse as sp

from labelgrove.errors import DataError, TooLargeError


def _canonical(matrix: Any, name: str) -> sp.csr_array:
    if matrix.ndim != 2:
        raise DataError(
            f"{name} must be a matrix with one row per instance, but its shape is {matrix.shape}."
        )
    matrix = matrix.astype(np.float32) if matrix.dtype == np.float16 else matrix
    csr = matrix if sp.issparse(matrix) and matrix.format == "csr" else sp.csr_array(matrix)
    if max(csr.nnz, *csr.shape) >= 2**31:
        raise TooLargeError(f"{name} is past the limit of 2^31 rows, columns or non-zero values.")
    if not csr.has_canonical_format:
        csr = csr.copy()
        csr.sum_duplicates()
    return csr


def _with_values(csr: sp.csr_array, values: np.ndarray) -> sp.csr_array:
    indices, indptr = (np.ascontiguousarray(index, np.int32) for index in (csr.indices, csr.indptr))
    same = isinstance(csr, sp.csr_array) and values is csr.data and indices is csr.indices
    matrix = csr if same else sp.csr_array((values, indices, indptr), shape=csr.shape)
    if not values.all():
        matrix = matrix.copy()
        matrix.eliminate_zeros()
    return matrix


def as_features(X: Any) -> sp.csr_array:
    """X as float32 CSR. The caller's matrix is never changed."""
    csr = _canonical(X, "X")
    with np.errstate(over="ignore"):
        values = np.ascontiguousarray(csr.data, np.float32)
    if not (usable := np.abs(values) < 1e19).all():
        column = csr.indices[~usable][0]
        raise DataError(f"Column {column} of X holds NaN, infinity or a value past 1e19. Impute or scale it.")
    return _with_values(csr, values)


def as_labels(Y: Any) -> sp.csr_array:
    """Y as boolean CSR."""
    with suppress(ValueError):  # lists of different lengths
        Y = Y if sp.issparse(Y) else np.asarray(Y)
    if not hasattr(Y, "dtype") or Y.dtype.kind not in "biuf":
        raise DataError("Y must be a 0/1 matrix. MultiLabelBinarizer makes one from lists of tags.")
    csr = _canonical(Y, "Y")
    wrong = (csr.data != 0) & (csr.data != 1)
    if wrong.any():
        raise DataError(
            f"Y must hold only 0 and 1, but column {csr.indices[wrong][0]} has {csr.data[wrong][0]}."
        )
    return _with_values(csr, csr.data.astype(bool))


def from_pairs(
    rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int], values: Any = None
) -> sp.csr_array:
    """The CSR matrix with `values` (by default True) at the given places."""
    values = np.ones(len(rows), bool) if values is None else values
    places = rows.astype(np.int32, copy=False), columns.astype(np.int32, copy=False)
    return sp.csr_array((values, places), shape=shape)


def unpack(X: sp.csr_array) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """A CSR matrix's arrays for a kernel. Unsigned indices spare it the test for negative ones."""
    return X.indptr.view(np.uint32), X.indices.view(np.uint32), X.data


def pointers(lengths: Any) -> np.ndarray:
    """For lists laid end to end: list i runs from pointers[i] to pointers[i + 1]."""
    result = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=result[1:])
    return result


def join_pointers(parts: Sequence[np.ndarray]) -> np.ndarray:
    return pointers(np.concatenate([np.diff(part) for part in parts]))


def owners(pointers: np.ndarray) -> np.ndarray:
    """For lists laid end to end: the list that each item belongs to."""
    return np.repeat(np.arange(len(pointers) - 1, dtype=np.int32), np.diff(pointers))


def squared_norms(X: sp.csr_array) -> np.ndarray:
    """Of each row."""
    return sp.csr_array((np.square(X.data, dtype=np.float64), X.indices, X.indptr), X.shape).sum(axis=1)
