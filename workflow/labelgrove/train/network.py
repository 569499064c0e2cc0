"""A network with one hidden layer. It learns what labels share, and unlike neighbours it keeps no row."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import scipy.sparse as sp
from numpy.random import Generator as Random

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
        random, (n_rows, n_features) = np.random.default_rng(seed), X.shape
        share = (np.bincount(Y.indices, minlength=Y.shape[1]) + 0.5) / (n_rows + 1)

        def epoch() -> tuple[Any, sp.csr_array]:
            order = random.permutation(n_rows)
            rows = X[order]
            rows = with_values(rows, rows.data * _dropout(rows.data.shape, KEPT_FEATURES, random))
            return rows if mostly_zero(X) else rows.toarray(), Y[order]

        network, size = cls.start(n_features, 0.1, HIDDEN, share, random), int(np.clip(n_rows // 30, 16, 256))
        network.descend((epoch() for _ in range(EPOCHS)), EPOCHS, RATE, size, KEPT_HIDDEN, random)
        return network

    @classmethod
    def start(
        cls, n_features: int, spread: float, hidden: int, share: np.ndarray, random: Random
    ) -> "Network":
        """Random weights, with which each label scores about its `share` of the rows."""
        arrays = (
            random.normal(0, spread, (n_features, hidden)),
            np.zeros(hidden),
            random.normal(0, 0.1 / hidden**0.5, (hidden, len(share))),
            np.log(share / (1 - share)),
        )
        return cls(*(array.astype(np.float32) for array in arrays))

    def descend(
        self, epochs: Iterable[Any], count: int, rate: float, size: int, kept_hidden: float, random: Random
    ) -> None:
        """Minimise the logistic loss by Adam, in minibatches. An epoch is shuffled rows and their labels."""
        arrays = list(vars(self).values())
        moments = [np.zeros((2, array.size), np.float32) for array in arrays]
        for number, (rows, truth) in enumerate(epochs):
            for first in range(0, rows.shape[0], size):
                now = np.float32(rate * (1 - (number + first / rows.shape[0]) / count))
                batch = slice(first, first + size)
                wanted = truth[batch].toarray() if sp.issparse(truth) else truth[batch]
                gradients = self._gradients(rows[batch], wanted, kept_hidden, random)
                for array, gradient, moment in zip(arrays, gradients, moments, strict=True):
                    decay = np.float32(DECAY if array.ndim == 2 else 0)
                    _adam_step(array.ravel(), gradient.ravel(), moment[0], moment[1], now, decay)

    @property
    def chunk_rows(self) -> int:
        return max(1, CELLS_AT_ONCE // max(self.second.shape))

    def top(self, X: sp.csr_array, k: int) -> Ranking:
        labels, log_odds = Ranking.of_dense(self.log_odds(X), k)
        return Ranking(labels, sigmoid(log_odds))

    def log_odds(self, X: Any) -> np.ndarray:
        """X is sparse, or an array whose last axis is the features."""
        hidden = X @ self.first
        np.maximum(np.add(hidden, self.first_bias, out=hidden), 0, out=hidden)
        if hidden.ndim == 2:  # in float64, the way in which BLAS splits the rows does not show in the scores
            hidden = hidden.astype(np.float64)
        return (hidden @ self.second + self.second_bias).astype(np.float32)

    def check(self, n_features: int, n_labels: int) -> None:
        shapes = [array.shape for array in (self.first, self.first_bias, self.second, self.second_bias)]
        hidden = len(self.second)
        require(shapes == [(n_features, hidden), (hidden,), (hidden, n_labels), (n_labels,)], "network")

    def _gradients(self, rows: Any, truth: np.ndarray, kept: float, random: Random) -> list[np.ndarray]:
        """The gradients of the loss on one minibatch, in the order of the fields."""
        hidden = rows @ self.first + self.first_bias
        slope = (hidden > 0) * (_dropout(hidden.shape, kept, random) if kept < 1 else np.float32(1))
        hidden *= slope
        error = 1 / (1 + np.exp(-np.clip(hidden @ self.second + self.second_bias, -30, 30))) - truth
        hidden_error = (error @ self.second.T) * slope
        return [rows.T @ hidden_error, hidden_error.sum(axis=0), hidden.T @ error, error.sum(axis=0)]


def _dropout(shape: tuple[int, ...], kept: float, random: Random) -> np.ndarray:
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
