"""The weights of an average: a logistic regression on its held-out evidence."""

import numpy as np
import scipy.sparse as sp

from labelgrove.combine.scores import Ranking, sigmoid
from labelgrove.tune.objective import is_true

_PENALTY = 10.0


def fit_weights(labels: np.ndarray, columns: np.ndarray, Y: sp.csr_array, n_members: int) -> np.ndarray:
    """The penalty pulls towards equal weights, so with few rows the result is near a plain average."""
    rows, flat_labels, _ = Ranking(labels, labels).flat()
    y, A = is_true(rows, flat_labels, Y), columns.reshape(-1, columns.shape[-1])
    plain = (np.arange(A.shape[1]) < n_members) / n_members

    def loss(weights: np.ndarray) -> float:
        margins = A @ weights
        return np.logaddexp(0, margins).sum() - margins @ y + _PENALTY / 2 * np.square(weights - plain).sum()

    weights, value = plain, loss(plain)
    for _ in range(20):
        share = sigmoid(A @ weights)
        hessian = (A.T * (share * (1 - share))) @ A + _PENALTY * np.eye(len(plain))
        step = np.linalg.solve(hessian, A.T @ (y - share) - _PENALTY * (weights - plain))
        while (lower := loss(weights + step)) > value and np.abs(step).max() > 1e-6:
            step /= 2
        weights, gain, value = weights + step, value - lower, lower
        if gain < 1e-5 * value:
            break
    return weights
