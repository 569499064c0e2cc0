"""HOMER's walk from the root: into the children that fire, or along the best paths."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import scipy.sparse as sp

from labelgrove.combine import slots
from labelgrove.combine.scores import (
    CELLS_AT_ONCE,
    LONG_RANKING,
    Ranking,
    Scores,
    extend_paths,
    logit,
    sigmoid,
)
from labelgrove.combine.unit_scorer import UnitScorer
from labelgrove.numeric.bounds import require
from labelgrove.train.units import SVM_SHARPNESS

# An SVM's margins crowd below zero. Paths rank better if a step's probability is sigmoid(log-odds + lift),
# to the power that leaves it one half at zero.
SVM_LIFT = 2.5


@dataclass(frozen=True)
class Traversal(UnitScorer):
    beam_width: int

    @cached_property
    def chunk_rows(self) -> int:
        return max(1, CELLS_AT_ONCE // (self.beam_width * int(np.diff(self.units.output_ptr).max() + 1)))

    @cached_property
    def _under(self) -> np.ndarray:
        """Per slot: the unit under it, or for a leaf -1 - its label."""
        child = np.asarray(self.plan.child)
        return np.where(child >= 0, child, -1 - self.plan.labels[self.plan.label_ptr[:-1]])

    @cached_property
    def _smallest_node(self) -> int:
        return int(self.plan.unit_sizes.min())

    def _ask(
        self, X: sp.csr_array, rows: np.ndarray, nodes: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray | None]:
        """Each child's log-odds; and from a label powerset, whether it is in the best class."""
        if not self.units.powerset:
            return slots.log_odds(self.units, X, rows, nodes), None
        yes, share = slots.votes(self.plan, self.units, X, rows, nodes, True)
        share = np.clip(share, 1e-300, 1 - 1e-15)
        return np.log(share / (1 - share)), yes

    def _fire(self, X: sp.csr_array, threshold: float) -> Iterator[tuple[np.ndarray, Scores]]:
        """For each level, the nodes visited and the labels reached, scored by the weakest step there."""
        at = _root(X.shape[0], np.inf)
        while len(at.rows):
            log_odds, in_best_class = self._ask(X, at.rows, at.columns)
            pair, rows, slot = slots.entries(self.plan, at.rows, at.columns)
            fired = np.flatnonzero(_fires(log_odds, in_best_class, threshold))
            under = self._under[slot[fired]]
            reached = Scores(rows[fired], under, np.minimum(log_odds[fired], at.values[pair[fired]]))
            yield at.columns, reached._replace(columns=-1 - under).where(under < 0)
            at = _by_node(reached)

    def above(self, X: sp.csr_array, threshold: float) -> Scores:
        rows, labels, values = Scores.join([leaves for _, leaves in self._fire(X, threshold)])
        return Scores(rows, labels, sigmoid(values))

    def top(self, X: sp.csr_array, k: int) -> Ranking:
        """Beam search. A label's score is the product of the probabilities on its path."""
        lift = SVM_LIFT if self.units.sharpness == SVM_SHARPNESS and not self.units.powerset else 0.0
        width = max(self.beam_width, math.ceil(k / self._smallest_node))
        best, at, leaves = Ranking.empty(X.shape[0], k), _root(X.shape[0], 1.0), []
        while len(at.rows):
            log_odds, _ = self._ask(X, at.rows, at.columns)
            if k <= LONG_RANKING:
                beam = Ranking.empty(X.shape[0], width)
                extend_paths(*at, log_odds, lift, self.plan.slot_ptr, self._under, *beam, *best)
            else:  # the same step, by sorting
                pair, rows, slot = slots.entries(self.plan, at.rows, at.columns)
                paths = Scores(rows, self._under[slot], at.values[pair] * sigmoid(log_odds + lift))
                beam = Ranking.of(paths.where(paths.columns >= 0), X.shape[0], min(width, self.plan.n_units))
                leaves.append(paths._replace(columns=-1 - paths.columns).where(paths.columns < 0))
            at = _by_node(beam.flat())
        if leaves:
            best = Ranking.of(Scores.join(leaves), X.shape[0], k)
        labels, scores = best.completed(0.0)
        return Ranking(labels, scores ** (math.log(2) / math.log1p(math.exp(-lift))))

    def diagnose(self, X: sp.csr_array, Y: sp.csr_array, threshold: float) -> dict[str, tuple[float, float]]:
        outputs = np.diff(self.units.output_ptr)
        fired = sum(outputs[nodes].sum() for nodes, _ in self._fire(X, threshold))
        return {"classifiers_fired": (fired, X.shape[0])}

    def check(self, n_features: int, n_labels: int) -> None:
        super().check(n_features, n_labels)
        require(self.plan.child is not None and self.beam_width >= 1, "tree")


def _fires(log_odds: np.ndarray, in_best_class: np.ndarray | None, threshold: float) -> np.ndarray:
    """A label powerset fires its best class. A threshold under 0.5 adds to it; one over 0.5 takes away."""
    likely = log_odds > logit(threshold)
    if in_best_class is None:
        return likely
    return in_best_class | likely if threshold < 0.5 else in_best_class & (likely | (threshold == 0.5))


def _root(n_rows: int, score: float) -> Scores:
    return Scores(np.arange(n_rows, dtype=np.int32), np.zeros(n_rows, np.int32), np.full(n_rows, score))


def _by_node(at: Scores) -> Scores:
    """Without the leaves, and with each node's rows together."""
    order = at.columns.argsort(kind="stable")
    order = order[at.columns[order].searchsorted(0) :]
    return Scores(at.rows[order], at.columns[order], at.values[order])
