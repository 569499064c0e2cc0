"""Naive Bayes: Bernoulli on 0/1 features and Gaussian on the others, as weights on x and its square."""

from dataclasses import replace

import numpy as np
import scipy.sparse as sp

from labelgrove.numeric.arrays import canonical, unpack
from labelgrove.train.targets import Problems
from labelgrove.train.vectors import Vectors
from labelgrove.train.weights import Weights, with_squares

_OUTPUTS_AT_ONCE = 256


class NaiveBayes:
    """Smoothed as scikit-learn's BernoulliNB and GaussianNB are by default."""

    def __init__(self, X: sp.csr_array) -> None:
        self.numeric = np.bincount(X.indices[X.data != 1], minlength=X.shape[1]) > 0
        self.squares = bool(self.numeric.any())
        self.moments = with_squares(X) if self.squares else X.astype(np.float64)

    def fit(self, unit: Problems, powerset: bool) -> Weights:
        """The weights give each output's log-odds, or in a label powerset each class's log-likelihood."""
        rows, counts = self.moments[unit.rows], np.diff(unit.ptr)
        n_rows, totals = rows.shape[0], rows.sum(axis=0)[None]
        smoothing = 1e-9 * self._gaussian(totals, max(n_rows, 1))[1].max(initial=0) or 1e-9
        positives = sp.csr_array(
            (np.ones(len(unit.positives)), unit.positives, unit.ptr), (len(counts), n_rows)
        )

        parts = []
        for start in range(0, max(len(counts), 1), _OUTPUTS_AT_ONCE):
            block = slice(start, start + _OUTPUTS_AT_ONCE)
            sums, sizes = (positives[block] @ rows).toarray(), counts[block, None]
            weights = self._log_likelihood(sums, sizes, smoothing)
            if not powerset:
                weights -= self._log_likelihood(totals - sums, n_rows - sizes, smoothing)
            ptr, columns, values = unpack(canonical(weights[:, :-1]))
            parts.append(Vectors(ptr.astype(np.int64), columns, values, weights[:, -1].copy()))

        always = (counts == n_rows) & (counts > 0)
        chosen = np.where(always | (counts == 0), -1, np.arange(len(counts)))
        features, signs = np.arange(rows.shape[1], dtype=np.int32), np.where(always, -1, 1).astype(np.float32)
        return replace(Weights.of_unit(Vectors.join(parts), features, chosen, signs), squares=self.squares)

    def _gaussian(self, sums: np.ndarray, sizes: np.ndarray | int) -> tuple[np.ndarray, np.ndarray]:
        columns = np.flatnonzero(self.numeric)
        mean = sums[:, columns] / sizes
        return mean, np.maximum(sums[:, columns + len(self.numeric)] / sizes - mean**2, 0)

    def _log_likelihood(self, sums: np.ndarray, sizes: np.ndarray, smoothing: float) -> np.ndarray:
        """classes x (weights, bias), from each class's column sums and number of rows."""
        weights = np.zeros((len(sums), sums.shape[1] + 1))
        binary, numeric = np.flatnonzero(~self.numeric), np.flatnonzero(self.numeric)
        share = (sums[:, binary] + 1) / (sizes + 2)
        weights[:, binary] = np.log(share / (1 - share))

        sizes = np.maximum(sizes, 1)
        mean, variance = self._gaussian(sums, sizes)
        variance += smoothing
        weights[:, numeric], weights[:, numeric + len(self.numeric)] = mean / variance, -0.5 / variance
        gaussian = -0.5 * (mean**2 / variance + np.log(variance)).sum(axis=1)
        weights[:, -1] = np.log(sizes[:, 0]) + np.log1p(-share).sum(axis=1) + gaussian
        return weights
