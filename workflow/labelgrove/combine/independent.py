"""The scorer of binary relevance, in which each label is decided by its own classifier alone."""

from dataclasses import dataclass

import numpy as np
import scipy.sparse as sp

from labelgrove.combine import slots
from labelgrove.combine.scores import CELLS_AT_ONCE, Ranking, Scores, every_pair, logit, sigmoid
from labelgrove.combine.unit_scorer import UnitScorer
from labelgrove.numeric.bounds import require


@dataclass(frozen=True)
class Independent(UnitScorer):
    """The plan must give each label one slot of its own. The slots may be in any order."""

    def __post_init__(self) -> None:
        plan = self.plan
        each_once = np.array_equal(np.sort(plan.labels), np.arange(plan.n_labels))
        single = len(plan.label_ptr) - 1 == plan.n_labels and not self.units.powerset
        require(each_once and single, "Independent needs exactly one slot and one classifier for each label")

    @property
    def chunk_rows(self) -> int:
        return max(1, CELLS_AT_ONCE // self.plan.n_labels)

    def log_odds(self, X: sp.csr_array) -> Scores:
        pairs = every_pair(X.shape[0], self.plan.n_units)
        _, rows, slot = slots.entries(self.plan, *pairs)
        return Scores(rows, self.plan.labels[slot], slots.log_odds(self.units, X, *pairs))

    def above(self, X: sp.csr_array, threshold: float) -> Scores:
        scores = self.log_odds(X)
        rows, labels, values = scores.where(scores.values > logit(threshold))
        return Scores(rows, labels, sigmoid(values))

    def top(self, X: sp.csr_array, k: int) -> Ranking:
        labels, values = Ranking.of(self.log_odds(X), X.shape[0], k).completed(-np.inf)
        return Ranking(labels, sigmoid(values))

    def diagnose(self, X: sp.csr_array, Y: sp.csr_array, threshold: float) -> dict[str, tuple[float, float]]:
        return {"classifiers_fired": (self.plan.n_labels * X.shape[0], X.shape[0])}
