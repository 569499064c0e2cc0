"""Ridge regression of the labels on Nyström features, with each row's leave-one-out prediction."""

import numpy as np
import scipy.sparse as sp
from scipy.linalg import cho_solve, cholesky, solve_triangular

from labelgrove.features.nystroem import Nystroem


class KernelRidge:
    """It holds what all penalties share."""

    def __init__(self, features: Nystroem, X: sp.csr_array, Y: sp.csr_array, held_out: np.ndarray) -> None:
        mapped = features.transform(X)
        self.intercept = (np.bincount(Y.indices, minlength=Y.shape[1]) / Y.shape[0]).astype(np.float32)
        self.gram = mapped.T @ mapped
        self.right = (Y.T.astype(np.float32) @ mapped).T - np.outer(mapped.sum(axis=0), self.intercept)
        self.features, self.held_out, self.truth = features, mapped[held_out], Y[held_out].toarray()

    def solve(self, alpha: float) -> tuple[np.ndarray, np.ndarray]:
        """Weights on the similarities, and what a fit without each held-out row would predict for it."""
        gram = self.gram.copy()
        np.fill_diagonal(gram, gram.diagonal() + alpha)
        factor = cholesky(gram.T, lower=True, overwrite_a=True, check_finite=False)
        weights = cho_solve((factor, True), self.right, check_finite=False)
        leverage = np.square(solve_triangular(factor, self.held_out.T, lower=True, check_finite=False)).sum(
            axis=0
        )
        residuals = self.truth - self.intercept - self.held_out @ weights
        return self.features.on_similarities(weights), self.truth - residuals / (1 - leverage[:, None])
