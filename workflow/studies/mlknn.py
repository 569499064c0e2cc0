"""ML-kNN (Zhang and Zhou 2007), as an example of a method from outside labelgrove."""

from typing import Any, Self

import numpy as np
import scipy.sparse as sp
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.neighbors import NearestNeighbors
from sklearn.utils import Tags


class MLkNN(ClassifierMixin, BaseEstimator):
    """Count a row's `k` nearest training rows that have a label, and apply Bayes' rule to that count.

    Distances are Euclidean. `smoothing` is added to every tally, so that no probability is 0.
    After `fit`, `posterior_[c, j]` is the probability of label j for a row of which c neighbours have it.
    """

    def __init__(self, k: int = 10, smoothing: float = 1.0) -> None:
        self.k = k
        self.smoothing = smoothing

    def fit(self, X: Any, Y: Any) -> Self:
        """X is rows x features, and Y is rows x labels with 0 or 1. Each may be dense or sparse."""
        if not self.smoothing > 0:
            raise ValueError(f"smoothing must be positive, not {self.smoothing}.")
        self.index_ = NearestNeighbors(n_neighbors=self.k, algorithm="brute").fit(X)
        self.labels_ = sp.csr_array(Y, dtype=np.int32)
        n_rows, n_labels = self.labels_.shape

        # tally[h, c, j] counts the training rows that have (h = 1) or lack label j, and whose count is c.
        tally = np.zeros((2, self.k + 1, n_labels))
        np.add.at(tally, (self.labels_.toarray(), self._counts(None), np.arange(n_labels)), 1)
        total, s = tally.sum(axis=1, keepdims=True), self.smoothing
        prior = (s + total) / (2 * s + n_rows)
        likelihood = (s + tally) / ((self.k + 1) * s + total)
        without, with_label = prior * likelihood
        self.posterior_ = with_label / (with_label + without)
        return self

    def predict_proba(self, X: Any) -> np.ndarray:
        return np.take_along_axis(self.posterior_, self._counts(X), axis=0)

    def predict(self, X: Any) -> np.ndarray:
        return (self.predict_proba(X) > 0.5).astype(int)

    def _counts(self, X: Any) -> np.ndarray:
        """rows x labels. None stands for the training rows, none of which is its own neighbour."""
        return (self.index_.kneighbors_graph(X) @ self.labels_).toarray().astype(int)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True  # without this, labelgrove passes a dense X
        return tags
