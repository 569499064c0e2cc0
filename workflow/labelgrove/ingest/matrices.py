"""Build the CSR matrices that the stages pass on: sorted, with 32-bit indices."""

from collections.abc import Sequence

import numpy as np
import scipy.sparse as sp

from labelgrove.ingest.limits import check_limit


def canonical(matrix: sp.sparray | np.ndarray, dtype: type | None = None) -> sp.csr_array:
    """`matrix` as CSR with sorted, distinct int32 indices. It may share memory with the argument."""
    if isinstance(matrix, np.ndarray):
        # SciPy's own conversion goes through coordinates, which takes several times as long.
        stored = matrix != 0
        columns = np.broadcast_to(np.arange(matrix.shape[1], dtype=np.int32), matrix.shape)
        matrix = from_rows(stored.sum(axis=1), columns[stored], matrix[stored], matrix.shape[1])
    result = sp.csr_array(matrix, dtype=dtype)
    check_limit("values", result.nnz, "The matrix")
    result.indices = result.indices.astype(np.int32, copy=False)
    result.indptr = result.indptr.astype(np.int32, copy=False)
    result.sum_duplicates()
    return result


def from_rows(counts: np.ndarray, columns: np.ndarray, values: np.ndarray, width: int) -> sp.csr_array:
    """A matrix from its entries in row order, `counts[i]` of them in row i. Nothing is sorted or summed."""
    check_limit("values", len(columns), "The matrix")
    starts = np.zeros(len(counts) + 1, np.int32)
    np.cumsum(counts, out=starts[1:])
    # SciPy sorts in place, and arrays that come from Polars are read-only.
    entries = np.require(values, requirements="W"), np.require(columns, np.int32, "W"), starts
    return sp.csr_array(entries, shape=(len(counts), width))


def indicator(rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int]) -> sp.csr_array:
    """The 0/1 matrix with a one at each (row, column), however often the pair is listed."""
    pairs = sp.coo_array((np.ones(len(rows), bool), (rows, columns)), shape=shape)
    return canonical(pairs, np.int32)


def with_values(matrix: sp.csr_array, values: np.ndarray) -> sp.csr_array:
    """A new matrix with the entries of `matrix` set to `values`, less those that become zero."""
    result = sp.csr_array((values, matrix.indices.copy(), matrix.indptr.copy()), shape=matrix.shape)
    result.eliminate_zeros()
    return result


def join(parts: Sequence[sp.csr_array], axis: int) -> sp.csr_array:
    """Matrices one under another (axis 0) or side by side (axis 1)."""
    filled = [part for part in parts if part.shape[axis]] or [parts[0]]
    stack = sp.hstack if axis else sp.vstack
    return canonical(filled[0] if len(filled) == 1 else stack(filled, format="csr"))
