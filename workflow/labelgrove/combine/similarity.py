"""Scorers that compare a row with others: kernel regression, nearest neighbours and label profiles."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import scipy.sparse as sp

from labelgrove.combine.scores import CELLS_AT_ONCE, Ranking, Scorer, Scores
from labelgrove.features.landmarks import Landmarks
from labelgrove.features.scaling import unit_rows
from labelgrove.numeric.arrays import from_pairs, squared_norms
from labelgrove.numeric.bounds import require
from labelgrove.numeric.products import product
from labelgrove.plan.profiles import discreet_profiles

_NEIGHBOURS = 40


@dataclass(frozen=True)
class Regression(Scorer):
    landmarks: Landmarks
    weights: np.ndarray  # landmarks x labels
    intercept: np.ndarray

    @property
    def chunk_rows(self) -> int:
        return max(1, CELLS_AT_ONCE // max(self.weights.shape))

    def top(self, X: sp.csr_array, k: int) -> Ranking:
        return self.rank(self.landmarks.similarity(X), k)

    def rank(self, similarity: np.ndarray, k: int) -> Ranking:
        # In float64, the way in which BLAS splits the rows does not show in the scores.
        return Ranking.of_dense((similarity @ self._exact_weights + self.intercept).astype(np.float32), k)

    @cached_property
    def _exact_weights(self) -> np.ndarray:
        return self.weights.astype(np.float64)

    def check(self, n_features: int, n_labels: int) -> None:
        count, width = self.landmarks.rows.shape
        require(width == n_features and self.weights.shape == (count, n_labels), "landmarks")


@dataclass(frozen=True)
class Neighbours(Scorer):
    """A vote of the training rows at the smallest angle, in which the nearest count for most."""

    columns: sp.csr_array  # features x training rows, each of unit length
    Y: sp.csr_array

    @classmethod
    def fit(cls, X: sp.csr_array, Y: sp.csr_array) -> "Neighbours":
        return cls(unit_rows(X).T.tocsr(), Y)

    @property
    def chunk_rows(self) -> int:
        return max(1, CELLS_AT_ONCE // self.Y.shape[0])

    def top(self, X: sp.csr_array, k: int) -> Ranking:
        nearest, cosines = Ranking.of_dense(product(X, self.columns), min(_NEIGHBOURS, self.Y.shape[0]))
        weights = np.maximum(cosines / np.maximum(cosines[:, :1], 1e-9), 1e-3) ** 4
        rows, neighbours, weights = Ranking(nearest, weights / weights.sum(axis=1, keepdims=True)).flat()
        votes = from_pairs(rows, neighbours, (X.shape[0], self.Y.shape[0]), weights) @ self.Y
        return Ranking.of(Scores.of(votes), X.shape[0], k).completed(0.0)

    def check(self, n_features: int, n_labels: int) -> None:
        require((*self.columns.shape, n_labels) == (n_features, *self.Y.shape), "neighbours")


@dataclass(frozen=True)
class Profiles(Scorer):
    """A label scores the cosine of the row with its profile. This works for labels with very few rows."""

    columns: sp.csr_array  # features x labels

    @classmethod
    def fit(cls, X: sp.csr_array, Y: sp.csr_array) -> "Profiles":
        return cls(discreet_profiles(X, Y).T.tocsr())

    @property
    def chunk_rows(self) -> int:
        return max(1, CELLS_AT_ONCE // self.columns.shape[1])

    def top(self, X: sp.csr_array, k: int) -> Ranking:
        lengths = np.sqrt(np.maximum(squared_norms(X), 1e-30))
        return Ranking.of_dense(product(X, self.columns) / lengths[:, None], k)

    def check(self, n_features: int, n_labels: int) -> None:
        require(self.columns.shape == (n_features, n_labels), "profiles")
