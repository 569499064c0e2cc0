"""Ridge regression of many 0/1 targets, with an unpenalised intercept."""

import numpy as np
import scipy.sparse as sp

from labelgrove.numeric import lapack
from labelgrove.numeric.arrays import mostly_zero
from labelgrove.numeric.products import product
from labelgrove.numeric.threads import map_threads, serial_blas

_TARGETS_AT_ONCE = 128
_ROWS_AT_ONCE = 4096


def fit_ridge(
    X: sp.csr_array, Z: sp.csr_array, alpha: float, threads: int = 1
) -> tuple[np.ndarray, np.ndarray]:
    """V and b that minimise |Z - X V - b|^2 + alpha |V|^2, by the smaller of the two normal equations."""
    n_rows, n_features = X.shape
    mean = np.bincount(X.indices, X.data, n_features) / n_rows
    z_mean = np.bincount(Z.indices, minlength=Z.shape[1]) / n_rows
    by_target, by_feature = Z.T.tocsr().astype(np.float32), X.T.tocsr()
    primal = n_features <= n_rows

    def solve(start: int) -> np.ndarray:
        targets, share = by_target[start : start + _TARGETS_AT_ONCE], z_mean[start : start + _TARGETS_AT_ONCE]
        if primal:
            right = product(targets, X) - n_rows * np.outer(share, mean)
            return lapack.solve(right, factor).T.astype(np.float32)
        dual = lapack.solve(targets.toarray() - share[:, None], factor).T
        return (by_feature @ dual - np.outer(mean, dual.sum(axis=0))).astype(np.float32)

    with serial_blas():
        if primal:
            gram = _gram(X, by_feature)
            for start in range(0, n_features, 64):  # in pieces, which stay in the CPU's cache
                gram[start : start + 64, : start + 64] -= np.outer(
                    n_rows * mean[start : start + 64], mean[: start + 64]
                )
        else:
            gram, along_mean = _gram(by_feature, X), X @ mean
            gram -= along_mean[:, None] - mean @ mean
            gram -= along_mean
        # The tiny extra terms keep the matrix positive definite where features are huge and collinear.
        np.fill_diagonal(
            gram, gram.diagonal() + alpha + 1e-13 * n_rows * (mean**2 if primal else mean @ mean)
        )
        np.fill_diagonal(gram, gram.diagonal() * (1 + 1e-11))
        factor = lapack.cholesky(gram)
        V = np.hstack(map_threads(solve, range(0, Z.shape[1], _TARGETS_AT_ONCE), threads))
        return np.ascontiguousarray(V), (z_mean - mean @ V).astype(np.float32)


def _gram(A: sp.csr_array, transposed: sp.csr_array) -> np.ndarray:
    """The product A'A. Only its lower triangle is sure to be filled in."""
    if mostly_zero(A):
        return product(transposed, A, lower_only=True)
    pieces = (
        A[i : i + _ROWS_AT_ONCE].toarray().astype(np.float64) for i in range(0, A.shape[0], _ROWS_AT_ONCE)
    )
    return sum((piece.T @ piece for piece in pieces), np.zeros((A.shape[1],) * 2))
