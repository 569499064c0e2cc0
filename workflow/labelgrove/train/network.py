"""A network with one hidden layer. It learns what labels share, and unlike neighbours it keeps no row."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import scipy.sparse as sp

from labelgrove.combine.scores import CELLS_AT_ONCE, Ranking, Scorer, sigmoid
from labelgrove.numeric.arrays import mostly_zero, with_values
from labelgrove.numeric.bounds import require
from labelgrove.numeric.compilation import compiled

HIDDEN, EPOCHS = 256, 15
RATE, DECAY = 0.01, 0.01  # Adam's first step size, which falls evenly to zero, and its weight decay
KEPT_FEATURES, KEPT_HIDDEN = 0.8, 0.5  # the shares that dropout leaves in a step
MOST_FEATURES, MOST_WORK = 5000, 5e7


@dataclass(frozen=True)
class Network(Scorer):
    """Scores are sigmoid(max(x first + first_bias, 0) second + second_bias), for x of about unit length."""

    first: np.ndarray  # features x hidden
    first_bias: np.ndarray
    second: np.ndarray  # hidden x labels
    second_bias: np.ndarray

    @staticmethod
    def suits(X: sp.csr_array, Y: sp.csr_array) -> bool:
        """Its weights are dense, so it needs more rows than features, and not too many of anything."""
        n_rows, n_features = X.shape
        return n_features <= min(n_rows, MOST_FEATURES) and X.nnz + n_rows * Y.shape[1] <= MOST_WORK

    @classmethod
    def fit(cls, X: sp.csr_array, Y: sp.csr_array, seed: int) -> "Network":
        """Minimise the logistic loss by Adam, in minibatches."""
        random, (n_rows, n_features), n_labels = np.random.default_rng(seed), X.shape, Y.shape[1]
        share = (np.bincount(Y.indices, minlength=n_labels) + 0.5) / (n_rows + 1)
        start = (
            random.normal(0, 0.1, (n_features, HIDDEN)),
            np.zeros(HIDDEN),
            random.normal(0, 0.1 / HIDDEN**0.5, (HIDDEN, n_labels)),
            np.log(share / (1 - share)),
        )
        arrays = [array.astype(np.float32) for array in start]
        network, moments = cls(*arrays), [np.zeros((2, array.size), np.float32) for array in arrays]
        size = int(np.clip(n_rows // 30, 16, 256))
        for epoch in range(EPOCHS):
            order = random.permutation(n_rows)
            rows, truth = X[order], Y[order]
            rows = with_values(rows, rows.data * _dropout(rows.data.shape, KEPT_FEATURES, random))
            rows = rows if mostly_zero(X) else rows.toarray()
            for first in range(0, n_rows, size):
                rate = np.float32(RATE * (1 - (epoch + first / n_rows) / EPOCHS))
                batch = slice(first, first + size)
                gradients = network._gradients(rows[batch], truth[batch].toarray(), random)
                for array, gradient, moment in zip(arrays, gradients, moments, strict=True):
                    decay = np.float32(DECAY if array.ndim == 2 else 0)
                    _adam_step(array.ravel(), gradient.ravel(), moment[0], moment[1], rate, decay)
        return network

    @property
    def chunk_rows(self) -> int:
        return max(1, CELLS_AT_ONCE // max(self.second.shape))

    def top(self, X: sp.csr_array, k: int) -> Ranking:
        # In float64, the way in which BLAS splits the rows does not show in the scores.
        hidden = np.maximum(X @ self.first + self.first_bias, 0, dtype=np.float64)
        labels, log_odds = Ranking.of_dense((hidden @ self.second + self.second_bias).astype(np.float32), k)
        return Ranking(labels, sigmoid(log_odds))

    def check(self, n_features: int, n_labels: int) -> None:
        shapes = [array.shape for array in (self.first, self.first_bias, self.second, self.second_bias)]
        hidden = len(self.second)
        require(shapes == [(n_features, hidden), (hidden,), (hidden, n_labels), (n_labels,)], "network")

    def _gradients(self, rows: Any, truth: np.ndarray, random: np.random.Generator) -> list[np.ndarray]:
        """The gradients of the loss on one minibatch, in the order of the fields."""
        hidden = rows @ self.first + self.first_bias
        slope = (hidden > 0) * _dropout(hidden.shape, KEPT_HIDDEN, random)
        hidden *= slope
        error = 1 / (1 + np.exp(-np.clip(hidden @ self.second + self.second_bias, -30, 30))) - truth
        hidden_error = (error @ self.second.T) * slope
        return [rows.T @ hidden_error, hidden_error.sum(axis=0), hidden.T @ error, error.sum(axis=0)]


def _dropout(shape: tuple[int, ...], kept: float, random: np.random.Generator) -> np.ndarray:
    return (random.random(shape, np.float32) < kept) / np.float32(kept)


@compiled
def _adam_step(
    weights: np.ndarray, gradient: np.ndarray, mean: np.ndarray, square: np.ndarray, rate: float, decay: float
) -> None:
    """The tiny terms keep the moments of an idle weight clear of subnormal numbers, which are slow."""
    f = np.float32
    for i in range(len(weights)):
        mean[i] = f(0.9) * mean[i] + f(0.1) * gradient[i] + f(1e-25)
        square[i] = f(0.99) * square[i] + f(0.01) * gradient[i] * gradient[i] + f(1e-18)
        weights[i] -= rate * (mean[i] / np.sqrt(square[i]) + decay * weights[i])
