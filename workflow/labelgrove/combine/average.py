"""A weighted average of a few models' log-odds, adjusted for the row's other labels."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import scipy.sparse as sp

from labelgrove.combine.scores import Ranker, Ranking, Scores, sigmoid
from labelgrove.features.scaling import Scaler, unit_rows
from labelgrove.numeric.arrays import as_features, from_pairs, with_values


@dataclass(frozen=True)
class View:
    """A scaling of the features, after which rows have about unit length."""

    scaler: Scaler
    factor: float

    def transform(self, X: sp.csr_array) -> sp.csr_array:
        return as_features(self.scaler.transform(X) * np.float32(self.factor))


@dataclass(frozen=True)
class Reweighted:
    """A model of features that were multiplied by `importance`, in rows of unit length."""

    importance: np.ndarray
    model: Ranker

    @staticmethod
    def apply(importance: np.ndarray, X: sp.csr_array) -> sp.csr_array:
        return unit_rows(with_values(X, X.data * importance[X.indices]))

    @property
    def chunk_rows(self) -> int:
        return self.model.chunk_rows

    def top(self, X: sp.csr_array, k: int) -> Ranking:
        return self.model.top(self.apply(self.importance, X), k)


@dataclass(frozen=True)
class Average:
    view: View
    members: list[Ranker]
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
        return reranked(labels, columns, self.weights, k)

    def above(self, X: sp.csr_array, threshold: float) -> Scores:
        scores = self.top(X, self.depth).flat()
        return scores.where(scores.values > threshold)

    def diagnose(self, X: sp.csr_array, Y: sp.csr_array, threshold: float) -> dict[str, tuple[float, float]]:
        return {}


def evidence(
    rankings: Sequence[Ranking],
    calibrations: Sequence[np.ndarray],
    label_rows: np.ndarray,
    own: sp.csr_array | None = None,
) -> tuple[np.ndarray, np.ndarray]:
    """Each row's likeliest labels (rows x depth), and what is known of each (rows x depth x columns).

    The columns: each member's log-odds, those of the row's best other label, the other labels' total
    probability, the label's frequency, and a constant. Training rows' `own` labels are taken out of the
    frequencies, which would otherwise give a rare label away.
    """
    n_rows, depth = rankings[0].labels.shape
    shares = []
    for ranking, calibration in zip(rankings, calibrations, strict=True):
        rows, labels, scores = ranking.flat()
        # The second term keeps the member's own order where its calibration is flat.
        share = np.interp(scores, *calibration) * 0.998 + 0.001 * sigmoid(scores)
        shares.append(from_pairs(rows, labels, (n_rows, len(label_rows)), share))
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
