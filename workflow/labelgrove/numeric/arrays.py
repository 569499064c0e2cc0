"""The array forms that pass between stages: CSR matrices with sorted 32-bit indices, and ragged lists."""

import operator
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any

import numpy as np
import scipy.sparse as sp

from labelgrove.errors import DataError, TooLargeError


def _check_size(*sizes: int) -> None:
    if max(sizes) >= 2**31:
        raise TooLargeError("A matrix is past the limit of 2^31 rows, columns or non-zero values.")


def canonical(matrix: Any, dtype: type | None = None) -> sp.csr_array:
    """`matrix` as CSR with sorted, distinct int32 indices. It is not changed, but may share its memory."""
    if isinstance(matrix, np.ndarray):
        # SciPy's own conversion goes through coordinates, which takes several times as long.
        stored = matrix != 0
        columns = np.broadcast_to(np.arange(matrix.shape[1], dtype=np.int32), matrix.shape)
        values = matrix[stored].astype(dtype or matrix.dtype, copy=False)
        return from_rows(stored.sum(axis=1), columns[stored], values, matrix.shape[1])
    csr = matrix if isinstance(matrix, sp.csr_array) else sp.csr_array(matrix)
    _check_size(csr.nnz, *csr.shape)
    if not csr.has_canonical_format:
        csr = csr.copy()
        csr.sum_duplicates()
    given = csr.data, csr.indices, csr.indptr
    wanted = tuple(map(np.ascontiguousarray, given, (dtype, np.int32, np.int32)))
    return csr if all(map(operator.is_, given, wanted)) else sp.csr_array(wanted, shape=csr.shape)


def with_values(matrix: sp.csr_array, values: np.ndarray) -> sp.csr_array:
    """`matrix` with its entries set to `values`, less those that are zero. The argument is not changed."""
    if values is not matrix.data:
        matrix = sp.csr_array((values, matrix.indices, matrix.indptr), shape=matrix.shape)
    if not values.all():
        matrix = matrix.copy()
        matrix.eliminate_zeros()
    return matrix


def _users_matrix(matrix: Any, name: str) -> sp.csr_array:
    if matrix.ndim != 2:
        raise DataError(
            f"{name} must be a matrix with one row per instance, but its shape is {matrix.shape}."
        )
    return canonical(matrix.astype(np.float32) if matrix.dtype == np.float16 else matrix)


def as_features(X: Any) -> sp.csr_array:
    """X as float32 CSR. The caller's matrix is never changed."""
    csr = _users_matrix(X if sp.issparse(X) else np.asarray(X), "X")
    with np.errstate(over="ignore"):
        values = csr.data.astype(np.float32, copy=False)
    if not (usable := np.abs(values) < 1e19).all():
        column = csr.indices[~usable][0]
        raise DataError(f"Column {column} of X holds NaN, infinity or a value past 1e19. Impute or scale it.")
    return with_values(csr, values)


def as_labels(Y: Any) -> sp.csr_array:
    """Y as boolean CSR."""
    with suppress(ValueError):  # lists of different lengths
        Y = Y if sp.issparse(Y) else np.asarray(Y)
    if not hasattr(Y, "dtype") or Y.dtype.kind not in "biuf":
        raise DataError("Y must be a 0/1 matrix. MultiLabelBinarizer makes one from lists of tags.")
    csr = _users_matrix(Y, "Y")
    wrong = (csr.data != 0) & (csr.data != 1)
    if wrong.any():
        raise DataError(
            f"Y must hold only 0 and 1, but column {csr.indices[wrong][0]} has {csr.data[wrong][0]}."
        )
    return with_values(csr, csr.data.astype(bool))


def from_rows(counts: np.ndarray, columns: np.ndarray, values: np.ndarray, width: int) -> sp.csr_array:
    """A matrix from its entries in row order, `counts[i]` of them in row i. Nothing is sorted or summed."""
    _check_size(len(columns), len(counts), width)
    # SciPy sorts in place, and arrays that come from Polars are read-only.
    entries = np.require(values, requirements="W"), np.require(columns, np.int32, "W")
    return sp.csr_array((*entries, pointers(counts).astype(np.int32)), shape=(len(counts), width))


@lru_cache(4)
def no_columns(n_rows: int) -> sp.csr_array:
    """It is kept, since building even an empty matrix is a good part of the time that one row takes."""
    return sp.csr_array((n_rows, 0))


def from_pairs(
    rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int], values: Any = None
) -> sp.csr_array:
    """The matrix with `values` in the given cells. By default they are True, even if listed twice."""
    values = np.ones(len(rows), bool) if values is None else values
    cells = rows.astype(np.int32, copy=False), columns.astype(np.int32, copy=False)
    return sp.csr_array((values, cells), shape=shape)


def join(parts: Sequence[sp.csr_array], axis: int) -> sp.csr_array:
    """Matrices one under another (axis 0) or side by side (axis 1)."""
    filled = [part for part in parts if part.shape[axis]] or [parts[0]]
    stack = sp.hstack if axis else sp.vstack
    return canonical(filled[0] if len(filled) == 1 else stack(filled, format="csr"))


def mostly_zero(X: sp.csr_array) -> bool:
    """Is X so sparse that a sparse product is quicker than a dense one?"""
    return 5 * X.nnz < X.shape[0] * X.shape[1]


def unpack(X: sp.csr_array) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """A CSR matrix's arrays for compiled functions, which are quicker with unsigned indices."""
    return X.indptr.view(np.uint32), X.indices.view(np.uint32), X.data


def pointers(lengths: Any) -> np.ndarray:
    """For lists laid end to end: list i runs from pointers[i] to pointers[i + 1]."""
    result = np.zeros(len(lengths) + 1, np.int64)
    np.add.accumulate(np.asarray(lengths, np.int64), out=result[1:])
    return result


def join_pointers(parts: Sequence[np.ndarray]) -> np.ndarray:
    result = np.concatenate([[0], *(part[1:] for part in parts)], dtype=np.int64)
    start = 1
    for part in parts:  # in place, since a model's pointers are a good part of its size
        result[start : start + len(part) - 1] += result[start - 1] - part[0]
        start += len(part) - 1
    return result


def owners(pointers: np.ndarray) -> np.ndarray:
    """For lists laid end to end: the list that each item belongs to."""
    return np.arange(len(pointers) - 1, dtype=np.int32).repeat(pointers[1:] - pointers[:-1])


def entry_codes(X: sp.csr_array) -> np.ndarray:
    """Each entry's column and float32 value as one number."""
    return X.indices.astype(np.uint64) << 32 | X.data.astype(np.float32).view(np.uint32)


def squared_norms(X: sp.csr_array) -> np.ndarray:
    """The squared length of each row."""
    return sp.csr_array((np.square(X.data, dtype=np.float64), X.indices, X.indptr), X.shape).sum(axis=1)
