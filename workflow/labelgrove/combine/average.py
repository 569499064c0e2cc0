"""The scorer of `auto`: a few members propose labels, and a weighted average or a reranker scores them."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import scipy.sparse as sp

from labelgrove.combine.evidence import Evidence, Reader, mean_of, probabilities
from labelgrove.combine.scores import Ranking, Scorer
from labelgrove.features.scaling import Scaler, unit_length
from labelgrove.features.views import select, with_features
from labelgrove.numeric.arrays import as_features, from_pairs, owners, squared_norms, with_values
from labelgrove.numeric.bounds import require
from labelgrove.train.network import Network
from labelgrove.tune.objective import is_true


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
        return with_values(X, unit_length(X.data * importance[X.indices], owners(X.indptr)))

    @property
    def chunk_rows(self) -> int:
        return self.model.chunk_rows

    def top(self, X: sp.csr_array, k: int) -> Ranking:
        return self.model.top(self.apply(self.importance, X), k)

    def check(self, n_features: int, n_labels: int) -> None:
        require(self.importance.shape == (n_features,), "importance")
        self.model.check(n_features, n_labels)


@dataclass(frozen=True)
class OnView(Scorer):
    """A member of an average, with the view that it reads and how many features and labels it knows."""

    view: str
    n_features: int
    n_labels: int
    scorer: Scorer

    @property
    def chunk_rows(self) -> int:
        return self.scorer.chunk_rows

    def top(self, X: Any, k: int) -> Ranking:
        return self.scorer.top(select(X, self.view, self.n_features), min(k, self.n_labels))

    def check(self, n_features: int, n_labels: int) -> None:
        require(self.n_labels <= n_labels, "members")
        self.scorer.check(self.n_features, self.n_labels)


@dataclass(frozen=True)
class Combination:
    """How evidence becomes log-odds: by the reranker if there is one, and otherwise by `weights`."""

    weights: np.ndarray  # one for each of `Evidence.columns`
    reranker: Network | None
    text_weights: np.ndarray | None  # if given, these score the labels that no training row has

    def log_odds(self, evidence: Evidence) -> np.ndarray:
        if self.reranker:
            return self.with_new_labels(evidence, self.reranker.log_odds(evidence.details())[..., 0])
        return self.with_new_labels(evidence, (evidence.columns * self.weights).sum(axis=-1))

    def with_new_labels(self, evidence: Evidence, log_odds: np.ndarray) -> np.ndarray:
        if self.text_weights is None:
            return log_odds
        by_text = (evidence.text_columns * self.text_weights).sum(axis=-1)
        return np.where(evidence.frequency == 0, by_text, log_odds)


@dataclass(frozen=True)
class Average(Scorer):
    view: View
    members: list[Scorer]
    calibrations: list[np.ndarray]  # of the members, and then of the readers
    label_rows: np.ndarray  # how many training rows have each label
    weights: np.ndarray  # this and the last two are as in `Combination`
    depth: int
    readers: list[Reader] = field(default_factory=list)
    reranker: Network | None = None
    text_weights: np.ndarray | None = None

    @property
    def chunk_rows(self) -> int:
        return min(512, *(member.chunk_rows for member in (*self.members, *self.readers)))

    def top(self, X: Any, k: int) -> Ranking:
        X = with_features(X, self.view.transform(select(X, "features")))
        read = [reader.examine(X, self.depth) for reader in self.readers]
        rankings = [member.top(X, self.depth) for member in self.members] + [ranking for ranking, _ in read]
        witnesses = [witness for _, witness in read]
        evidence = Evidence(rankings, self.calibrations, witnesses, self.label_rows, self.depth)
        log_odds = Combination(self.weights, self.reranker, self.text_weights).log_odds(evidence)
        best = evidence.ranked(log_odds, min(k, self.depth))
        return best if k <= self.depth else self._longer(X, best, k)

    def check(self, n_features: int, n_labels: int) -> None:
        require(self.label_rows.shape == (n_labels,) and 1 <= self.depth <= n_labels, "average")
        self.view.scaler.check(n_features)
        for member in (*self.members, *self.readers):
            member.check(n_features, n_labels)

    def quotes(self, X: Any, labels: np.ndarray) -> list[str | None]:
        return self.readers[0].quotes(X, labels) if self.readers else super().quotes(X, labels)

    def _longer(self, X: Any, best: Ranking, k: int) -> Ranking:
        """`best`, and then further labels by the members' mean probability, scaled to score less."""
        rankings = [member.top(X, k) for member in self.members]
        shares = [probabilities(own.scores, c) for own, c in zip(rankings, self.calibrations, strict=False)]
        mean = mean_of([own.labels for own in rankings], shares, n_labels := len(self.label_rows))
        taken = from_pairs(*best.flat()[:2], (len(best.labels), n_labels))
        labels, scores = Ranking.of(
            mean.where(~is_true(mean.rows, mean.columns, taken)), len(best.labels), k - self.depth
        )
        scores = scores.clip(0)
        scores *= np.minimum(1, 0.999 * best.scores[:, -1:] / np.maximum(scores[:, :1], 1e-300))
        return Ranking(np.hstack([best.labels, labels]), np.hstack([best.scores, scores])).completed(0.0)
