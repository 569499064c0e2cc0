"""Nyström features: a map under which dot products approximate the RBF kernel."""

from dataclasses import dataclass, replace

import numpy as np
import scipy.sparse as sp

from labelgrove.features.landmarks import Landmarks
from labelgrove.numeric import lapack
from labelgrove.numeric.arrays import canonical, join, mostly_zero


@dataclass(frozen=True)
class Nystroem:
    landmarks: Landmarks
    factor: np.ndarray  # lower Cholesky factor of the landmarks' own similarities
    keeps_input: bool = False  # does `features` also give the row itself?

    @classmethod
    def fit(cls, landmarks: Landmarks) -> "Nystroem":
        own = landmarks.similarity(landmarks.rows)
        np.fill_diagonal(own, 1.003)  # above 1, so that equal rows leave it positive definite in float32
        return cls(landmarks, lapack.cholesky(own))

    @classmethod
    def for_rows(cls, X: sp.csr_array) -> "Nystroem":
        """The map of `features: kernel`: up to 2,000 features, and fewer where the rows are many.

        Sparse rows keep their own features as well, since means of rows leave out the rare ones.
        """
        landmarks = Landmarks.draw(X, min(2000, max(100, 2**25 // X.shape[0])), sharpness=2.0, seed=0)
        return replace(cls.fit(landmarks), keeps_input=mostly_zero(X))

    def features(self, X: sp.csr_array) -> sp.csr_array:
        """What `features: kernel` gives a learner. The row itself is scaled to about unit length."""
        mapped = canonical(self.transform(X))
        return (
            join([mapped, X * np.float32(self.landmarks.gamma**0.5)], axis=1) if self.keeps_input else mapped
        )

    def transform(self, X: sp.csr_array) -> np.ndarray:
        return lapack.divide(self.landmarks.similarity(X), self.factor, transposed=True)

    def on_similarities(self, weights: np.ndarray) -> np.ndarray:
        """The weights that give on `landmarks.similarity` what `weights` give on these features."""
        return lapack.divide(weights.T.copy(), self.factor, transposed=False).T
