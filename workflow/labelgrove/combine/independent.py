"""Binary relevance: each label's classifier has the last word."""

from dataclasses import dataclass

import numpy as np
import scipy.sparse as sp

from labelgrove.combine import slots
from labelgrove.combine.scores import CELLS_AT_ONCE, Ranking, Scores, every_pair, logit, sigmoid
from labelgrove.plan.plan import Plan
from labelgrove.train.units import Units


@dataclass(frozen=True)
class Independent:
    plan: Plan
    units: Units

    @property
    def chunk_rows(self) -> int:
        return max(1, CELLS_AT_ONCE // self.plan.n_labels)

    def log_odds(self, X: sp.csr_array) -> Scores:
        pairs = every_pair(X.shape[0], self.plan.n_units)
        _, rows, labels = slots.entries(self.plan, *pairs)  # slot i is label i
        return Scores(rows, labels, slots.log_odds(self.units, X, *pairs))

    def above(self, X: sp.csr_array, threshold: float) -> Scores:
        scores = self.log_odds(X)
        rows, labels, values = scores.where(scores.values > logit(threshold))
        return Scores(rows, labels, sigmoid(values))

    def top(self, X: sp.csr_array, k: int) -> Ranking:
        labels, values = Ranking.of(self.log_odds(X), X.shape[0], k).completed(-np.inf)
        return Ranking(labels, sigmoid(values))

    def diagnose(self, X: sp.csr_array, Y: sp.csr_array, threshold: float) -> dict[str, tuple[float, float]]:
        return {"classifiers_fired": (self.plan.n_labels * X.shape[0], X.shape[0])}
