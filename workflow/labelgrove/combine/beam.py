"""What HOMER's tree needs beyond the paper: a ranking of the labels by beam search, and diagnostics.

The paper's walk into the children that fire is the subclass `Traversal` in methods/homer.py.
"""

import math
from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import scipy.sparse as sp

from labelgrove.combine import slots
from labelgrove.combine.scores import CELLS_AT_ONCE, LONG_RANKING, Ranking, Scores, extend_paths, sigmoid
from labelgrove.combine.unit_scorer import UnitScorer
from labelgrove.numeric.bounds import require
from labelgrove.train.units import SVM_SHARPNESS

# Most of an SVM's margins are negative. Paths rank better if this is added to each child's log-odds. The
# path's probability is then raised to the power that makes a margin of zero one half again.
SVM_LIFT = 2.5


@dataclass(frozen=True)
class LabelTree(UnitScorer):
    """`at` lists the nodes that rows have reached, as (row, node, score). `under` numbers the nodes."""

    beam_width: int

    @abstractmethod
    def ask(self, X: sp.csr_array, at: Scores) -> tuple[np.ndarray, np.ndarray | None]:
        """The log-odds of each child of these nodes, and from a label powerset, who is in its best class."""

    @abstractmethod
    def walk(self, X: sp.csr_array, threshold: float) -> Iterator[tuple[Scores, Scores]]:
        """For each level, the nodes that were asked and the labels that were reached."""

    @cached_property
    def chunk_rows(self) -> int:
        return max(1, CELLS_AT_ONCE // (self.beam_width * int(np.diff(self.units.output_ptr).max() + 1)))

    @cached_property
    def under(self) -> np.ndarray:
        """The node under each slot. An inner node has its unit's number, and a leaf -1 minus its label."""
        child = np.asarray(self.plan.child)
        return np.where(child >= 0, child, -1 - self.plan.labels[self.plan.label_ptr[:-1]])

    @cached_property
    def _smallest_node(self) -> int:
        return int(self.plan.unit_sizes.min())

    def top(self, X: sp.csr_array, k: int) -> Ranking:
        """Follow each row's best paths. A label scores the product of the probabilities on its path."""
        lift = SVM_LIFT if self.units.sharpness == SVM_SHARPNESS and not self.units.powerset else 0.0
        width = max(self.beam_width, math.ceil(k / self._smallest_node))
        best, at, found = Ranking.empty(X.shape[0], k), root(X.shape[0], 1.0), []
        while len(at.rows):
            log_odds, _ = self.ask(X, at)
            if k <= LONG_RANKING:
                beam = Ranking.empty(X.shape[0], width)
                extend_paths(
                    *at,
                    np.argsort(-at.values, kind="stable"),
                    log_odds,
                    lift,
                    self.plan.slot_ptr,
                    self.under,
                    *beam,
                    *best,
                )
            else:  # this does the same by sorting, which is quicker for a long ranking
                pair, rows, slot = slots.entries(self.plan, at.rows, at.columns)
                paths = Scores(rows, self.under[slot], at.values[pair] * sigmoid(log_odds + lift))
                beam = Ranking.of(paths.where(paths.columns >= 0), X.shape[0], min(width, self.plan.n_units))
                found.append(leaves(paths))
            at = inner_nodes(beam.flat())
        if found:
            best = Ranking.of(Scores.join(found), X.shape[0], k)
        labels, scores = best.completed(0.0)
        return Ranking(labels, scores ** (math.log(2) / math.log1p(math.exp(-lift))))

    def diagnose(self, X: sp.csr_array, Y: sp.csr_array, threshold: float) -> dict[str, tuple[float, float]]:
        outputs = np.diff(self.units.output_ptr)
        fired = sum(outputs[asked.columns].sum() for asked, _ in self.walk(X, threshold))
        return {"classifiers_fired": (fired, X.shape[0])}

    def check(self, n_features: int, n_labels: int) -> None:
        super().check(n_features, n_labels)
        require(self.plan.child is not None and self.beam_width >= 1, "tree")


def root(n_rows: int, score: float) -> Scores:
    return Scores(np.arange(n_rows, dtype=np.int32), np.zeros(n_rows, np.int32), np.full(n_rows, score))


def leaves(at: Scores) -> Scores:
    """(row, label, score) for the nodes of `at` that are leaves."""
    return at._replace(columns=-1 - at.columns).where(at.columns < 0)


def inner_nodes(at: Scores) -> Scores:
    """`at` without its leaves. It is sorted by node, since a unit is quickest with all its rows together."""
    order = at.columns.argsort(kind="stable")
    order = order[at.columns[order].searchsorted(0) :]
    return Scores(at.rows[order], at.columns[order], at.values[order])
