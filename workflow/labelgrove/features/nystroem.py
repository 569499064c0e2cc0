"""Nyström features: a map under which dot products approximate the RBF kernel."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import scipy
import scipy.sparse as sp

from labelgrove.numeric.arrays import squared_norms
from labelgrove.numeric.products import mostly_zero, product

_ROWS_AT_ONCE = 2048


@dataclass(frozen=True)
class Landmarks:
    """Some training rows, which other rows are compared with by exp(-gamma |x - landmark|^2)."""

    rows: sp.csr_array
    gamma: float

    @classmethod
    def draw(cls, X: sp.csr_array, count: int, sharpness: float, seed: int) -> "Landmarks":
        """gamma is `sharpness` over the mean squared distance between two rows."""
        mean = np.bincount(X.indices, X.data, X.shape[1]) / X.shape[0]
        spread = 2 * (squared_norms(X).mean() - mean @ mean)
        chosen = np.sort(np.random.default_rng(seed).permutation(X.shape[0])[:count])
        return cls(X[chosen], float(sharpness / spread) if spread > 1e-9 else sharpness)

    @cached_property
    def _columns(self) -> tuple[sp.csr_array | np.ndarray, np.ndarray]:
        columns = self.rows.T.tocsr() if mostly_zero(self.rows) else self.rows.toarray().T.astype(np.float64)
        return columns, squared_norms(self.rows)

    def similarity(self, X: sp.csr_array) -> np.ndarray:
        """rows x landmarks, in float32."""
        (columns, norms), result = self._columns, np.empty((X.shape[0], self.rows.shape[0]), np.float32)
        for start in range(0, X.shape[0], _ROWS_AT_ONCE):
            rows = X[start : start + _ROWS_AT_ONCE]
            exponent = product(rows, columns) if sp.issparse(columns) else rows.toarray() @ columns
            exponent -= norms / 2
            exponent -= squared_norms(rows)[:, None] / 2
            np.multiply(exponent, 2 * self.gamma, out=result[start : start + _ROWS_AT_ONCE])
        # The floor keeps later products clear of subnormal numbers, which are slow.
        return np.exp(np.clip(result, -14, 0, out=result), out=result)


@dataclass(frozen=True)
class Nystroem:
    landmarks: Landmarks
    factor: np.ndarray  # lower Cholesky factor of the landmarks' own similarities

    @classmethod
    def fit(cls, landmarks: Landmarks) -> "Nystroem":
        own = landmarks.similarity(landmarks.rows)
        np.fill_diagonal(own, 1.003)  # above 1, so that equal rows leave it positive definite in float32
        return cls(landmarks, scipy.linalg.cholesky(own, lower=True, overwrite_a=True, check_finite=False))

    @classmethod
    def for_rows(cls, X: sp.csr_array) -> "Nystroem":
        """The map of `features: kernel`: up to 2,000 features, and fewer where the rows are many."""
        return cls.fit(Landmarks.draw(X, min(2000, max(100, 2**25 // X.shape[0])), sharpness=2.0, seed=0))

    def transform(self, X: sp.csr_array) -> np.ndarray:
        similarity = self.landmarks.similarity(X).T
        return scipy.linalg.solve_triangular(
            self.factor, similarity, lower=True, overwrite_b=True, check_finite=False
        ).T

    def on_similarities(self, weights: np.ndarray) -> np.ndarray:
        """The weights that give on `landmarks.similarity` what `weights` give on these features."""
        return scipy.linalg.solve_triangular(self.factor, weights, lower=True, trans="T", check_finite=False)
