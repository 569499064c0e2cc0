"""Cholesky factors and triangular systems. SciPy's own functions hold the GIL, which stops all other threads.

These call the same routines of SciPy's LAPACK without it. The matrices are float32 or float64, and each
function may overwrite its first argument.
"""

import ctypes
from functools import cache
from typing import Any

import numpy as np
from numba.extending import get_cython_function_address


def cholesky(matrix: np.ndarray) -> np.ndarray:
    """The lower triangular L with L L' = `matrix`, of which only the lower triangle is read."""
    factor, status = np.ascontiguousarray(matrix), np.zeros(1, np.intc)
    # To LAPACK, an array in C order is its transpose, so the lower triangle is the upper one.
    _call("lapack", "potrf", factor.dtype, b"U", len(factor), factor, len(factor), status)
    if status[0]:
        raise np.linalg.LinAlgError("The matrix is not positive definite.")
    for row in range(len(factor)):
        factor[row, row + 1 :] = 0
    return factor


def divide(rows: np.ndarray, factor: np.ndarray, transposed: bool) -> np.ndarray:
    """`rows` times the inverse of the lower triangular `factor`, or of its transpose."""
    factor = np.ascontiguousarray(factor)
    result, size = np.ascontiguousarray(rows, factor.dtype), len(factor)
    if factor.shape != (result.shape[1],) * 2:
        raise ValueError(f"Rows of the shape {result.shape} do not fit a factor of the shape {factor.shape}.")
    how, one = (b"L", b"U", b"T" if transposed else b"N", b"N"), np.ones(1, factor.dtype)
    _call("blas", "trsm", factor.dtype, *how, size, len(result), one, factor, size, result, size)
    return result


def solve(rows: np.ndarray, factor: np.ndarray) -> np.ndarray:
    """`rows` times the inverse of the matrix whose Cholesky `factor` is given."""
    return divide(divide(rows, factor, transposed=True), factor, transposed=False)


def _call(library: str, name: str, dtype: np.dtype, *arguments: Any) -> None:
    """Fortran takes the address of every argument."""
    held = [np.array([one], np.intc) if isinstance(one, int) else one for one in arguments]
    routine = _routine(library, {"float32": "s", "float64": "d"}[dtype.name] + name, len(held))
    routine(*(one if isinstance(one, bytes) else one.ctypes.data for one in held))


@cache
def _routine(library: str, name: str, n_arguments: int) -> Any:
    address = get_cython_function_address(f"scipy.linalg.cython_{library}", name)
    return ctypes.CFUNCTYPE(None, *[ctypes.c_void_p] * n_arguments)(address)
