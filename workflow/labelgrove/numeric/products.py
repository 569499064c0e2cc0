"""Dense products of sparse matrices."""

import numpy as np
import scipy.sparse as sp

from labelgrove.numeric.arrays import unpack
from labelgrove.numeric.compilation import compiled


def product(A: sp.csr_array, B: sp.csr_array, lower_only: bool = False) -> np.ndarray:
    """A B in float64. Where A is B's transpose, the lower triangle may be enough."""
    if A.shape[1] != B.shape[0]:
        raise ValueError(f"Matrices of the shapes {A.shape} and {B.shape} have no product.")
    return _multiply(*unpack(A), *unpack(B), B.shape[1], bool(B.has_canonical_format), lower_only)


@compiled
def _multiply(
    a_ptr: np.ndarray,
    a_columns: np.ndarray,
    a_values: np.ndarray,
    b_ptr: np.ndarray,
    b_columns: np.ndarray,
    b_values: np.ndarray,
    width: int,
    in_order: bool,
    lower_only: bool,
) -> np.ndarray:
    """The product of two sparse matrices, as a dense one."""
    result = np.zeros((len(a_ptr) - 1, width))
    stop = (b_ptr[:-1] if lower_only else b_ptr[1:]).copy()
    for i in range(len(result)):
        line = result[i]
        for p in range(a_ptr[i], a_ptr[i + 1]):
            value, inner = np.float64(a_values[p]), a_columns[p]
            stop[inner] += lower_only  # row `inner` of B has just reached column i
            start = np.uint64(b_ptr[inner])
            if in_order and b_ptr[inner + 1] - b_ptr[inner] == width:  # a full row needs no indices
                for j in range(np.uint64(stop[inner]) - start):
                    line[j] += value * b_values[start + j]
            else:
                for q in range(b_ptr[inner], stop[inner]):
                    line[b_columns[q]] += value * b_values[q]
    return result
