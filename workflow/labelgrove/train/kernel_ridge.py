"""Ridge regression of the labels on Nyström features, and its predictions for held-out rows."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import scipy.sparse as sp

from labelgrove.combine.scores import Ranking
from labelgrove.combine.similarity import Regression
from labelgrove.features.landmarks import Landmarks
from labelgrove.features.nystroem import Nystroem
from labelgrove.numeric import lapack

MOST_MEANS = 1000  # more landmarks than this gain little unless they are the rows themselves


class KernelRidge:
    """Fits for several kernel widths and penalties, which reuse each other's landmarks and equations.

    `folds` lists (kept rows, held-out rows). A fold's landmarks and weights come from its kept rows alone,
    since a mean that includes a held-out row would serve that row better than a new one.
    """

    def __init__(
        self,
        X: sp.csr_array,
        Y: sp.csr_array,
        folds: Sequence[tuple[np.ndarray, np.ndarray]],
        n_landmarks: int,
        seed: int,
        keep_rows: bool = False,
    ) -> None:
        self.X, self.Y, self.folds, self.seed, self.keep_rows = X, Y, folds, seed, keep_rows
        self.count = n_landmarks if keep_rows else min(n_landmarks, MOST_MEANS)
        self._landmarks = [self._draw(X[kept]) for kept, _ in folds]
        self._prepared: dict[float, list[tuple[_Equations, np.ndarray]]] = {}

    def held_out(self, sharpness: float, alpha: float, depth: int) -> Ranking:
        """The ranking of each fold's held-out rows, fold after fold. It is quickest to vary alpha first."""
        if sharpness not in self._prepared:
            self._prepared = {sharpness: []}
            for landmarks, (kept, held) in zip(self._landmarks, self.folds, strict=True):
                equations = _Equations(landmarks, sharpness, self.X[kept], self.Y[kept])
                similarity = equations.features.landmarks.similarity(self.X[held])
                self._prepared[sharpness].append((equations, similarity))
        return Ranking.join(
            [
                equations.solve(alpha).rank(similarity, depth)
                for equations, similarity in self._prepared[sharpness]
            ]
        )

    def fit(self, sharpness: float, alpha: float) -> Regression:
        """The model of all rows."""
        return _Equations(self._draw(self.X), sharpness, self.X, self.Y).solve(alpha)

    def _draw(self, X: sp.csr_array) -> Landmarks:
        return Landmarks.draw(X, self.count, 1.0, self.seed, self.keep_rows)


class _Equations:
    """The normal equations for one kernel width, which all penalties share."""

    def __init__(self, landmarks: Landmarks, sharpness: float, X: sp.csr_array, Y: sp.csr_array) -> None:
        self.features = Nystroem.fit(replace(landmarks, gamma=landmarks.gamma * sharpness))
        mapped = self.features.transform(X)
        self.intercept = (np.bincount(Y.indices, minlength=Y.shape[1]) / Y.shape[0]).astype(np.float32)
        self.gram = mapped.T @ mapped
        self.right = Y.T.astype(np.float32) @ mapped - np.outer(self.intercept, mapped.sum(axis=0))

    def solve(self, alpha: float) -> Regression:
        gram = self.gram.copy()
        np.fill_diagonal(gram, gram.diagonal() + alpha)
        weights = self.features.on_similarities(lapack.solve(self.right.copy(), lapack.cholesky(gram)).T)
        return Regression(self.features.landmarks, weights, self.intercept)
