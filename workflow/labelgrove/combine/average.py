"""A weighted average of a few models' log-odds, adjusted for the row's other labels."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import scipy.sparse as sp

from labelgrove.combine.scores import Ranking, Scorer, Scores, sigmoid
from labelgrove.features.scaling import Scaler, unit_rows
from labelgrove.numeric.arrays import as_features, from_pairs, squared_norms, with_values
from labelgrove.numeric.bounds import require


@dataclass(frozen=True)
class View:
    """A scaling of the features, after which rows have about unit length."""

    scaler: Scaler
    factor: float

    @classmethod
    def fit(cls, X: sp.csr_array, scaling: str) -> "View":
        scaler = Scaler.fit(X, scaling)
        factor = float(squared_norms(as_features(scaler.transform(X))).mean() or 1) ** -0.5
        return cls(scaler, 1.0 if abs(factor - 1) < 0.05 else factor)

    @property
    def changes_nothing(self) -> bool:
        return self.scaler.kind == "none" and self.factor == 1

    def transform(self, X: sp.csr_array) -> sp.csr_array:
        if self.changes_nothing:
            return X
        return as_features(self.scaler.transform(X) * np.float32(self.factor))


@dataclass(frozen=True)
class Reweighted(Scorer):
    """A model of features that were multiplied by `importance`, in rows of unit length."""

    importance: np.ndarray
    model: Scorer

    @staticmethod
    def apply(importance: np.ndarray, X: sp.csr_array) -> sp.csr_array:
        return unit_rows(with_values(X, X.data * importance[X.indices]))

    @property
    def chunk_rows(self) -> int:
        return self.model.chunk_rows

    def top(self, X: sp.csr_array, k: int) -> Ranking:
        return self.model.top(self.apply(self.importance, X), k)

    def check(self, n_features: int, n_labels: int) -> None:
        require(self.importance.shape == (n_features,), "importance")
        self.model.check(n_features, n_labels)


@dataclass(frozen=True)
class Average(Scorer):
    view: View
    members: list[Scorer]
    calibrations: list[np.ndarray]
    label_rows: np.ndarray  # how many training rows have each label
    weights: np.ndarray  # one for each column of `evidence`
    depth: int

    @property
    def chunk_rows(self) -> int:
        return min(member.chunk_rows for member in self.members)

    def top(self, X: sp.csr_array, k: int) -> Ranking:
        X = self.view.transform(X)
        rankings = [member.top(X, self.depth) for member in self.members]
        labels, columns = evidence(rankings, self.calibrations, self.label_rows)
        best = reranked(labels, columns, self.weights, min(k, self.depth))
        if k <= self.depth:
            return best
        rest = self._rest(X, best, k - self.depth)
        return Ranking(np.hstack([best.labels, rest.labels]), np.hstack([best.scores, rest.scores]))

    def check(self, n_features: int, n_labels: int) -> None:
        require(self.label_rows.shape == (n_labels,) and 1 <= self.depth <= n_labels, "average")
        self.view.scaler.check(n_features)
        for member in self.members:
            member.check(n_features, n_labels)

    def _rest(self, X: sp.csr_array, best: Ranking, count: int) -> Ranking:
        """The next `count` labels by the members' mean probability, scaled to score less than `best`."""
        mean = np.zeros((X.shape[0], len(self.label_rows)))
        rows = np.arange(X.shape[0])[:, None]
        for member, calibration in zip(self.members, self.calibrations, strict=True):
            labels, scores = member.top(X, self.depth + count)
            mean[rows, labels] += _share(scores, calibration) / len(self.members)
        mean[rows, best.labels] = -1
        labels, scores = Ranking.of_dense(mean, count)
        ceiling = 0.999 * best.scores[:, -1:]
        return Ranking(labels, scores * np.minimum(1, ceiling / np.maximum(scores[:, :1], 1e-300)))


def _share(scores: np.ndarray, calibration: np.ndarray) -> np.ndarray:
    """A member's probabilities. The small second term breaks ties where the calibration is flat."""
    return np.interp(scores, *calibration) * 0.998 + 0.001 * sigmoid(scores)


def evidence(
    rankings: Sequence[Ranking],
    calibrations: Sequence[np.ndarray],
    label_rows: np.ndarray,
    own: sp.csr_array | None = None,
) -> tuple[np.ndarray, np.ndarray]:
    """Each row's likeliest labels (rows x depth), and what is known of each (rows x depth x columns).

    The columns are each member's log-odds, those of the row's best other label, the other labels' total
    probability, the label's frequency, and a constant. For training rows, pass their true labels as `own`.
    These are left out of the frequencies, since a rare label's count would show that the row has it.
    """
    n_rows, depth = rankings[0].labels.shape
    shares = []
    for ranking, calibration in zip(rankings, calibrations, strict=True):
        rows, labels, scores = ranking.flat()
        shares.append(from_pairs(rows, labels, (n_rows, len(label_rows)), _share(scores, calibration)))
    mean = Ranking.of(Scores.of(sum(shares[1:], shares[0]) / len(shares)), n_rows, depth)

    rows, labels, _ = mean.flat()
    members = [share[rows, labels].reshape(n_rows, depth) for share in shares]
    rival = np.where(np.arange(depth) == 0, mean.scores[:, 1:2] if depth > 1 else 0.0, mean.scores[:, :1])
    others = mean.scores.sum(axis=1, keepdims=True) - mean.scores
    log_odds = [np.log((share + 2e-4) / (1 - share)) for share in (*members, rival)]
    frequency = label_rows[mean.labels] - (0 if own is None else own[rows, labels].reshape(n_rows, depth))
    context = [np.log(others + 1e-3), np.log(frequency + 0.5), np.ones((n_rows, depth))]
    return mean.labels, np.stack([*log_odds, *context], axis=-1)


def reranked(labels: np.ndarray, columns: np.ndarray, weights: np.ndarray, k: int) -> Ranking:
    scores = Ranking(labels, sigmoid((columns * weights).sum(axis=-1))).flat()
    return Ranking.of(scores, len(labels), k).completed(0.0)
