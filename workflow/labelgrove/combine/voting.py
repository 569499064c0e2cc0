"""What RAkEL's vote needs beyond the paper: rankings, votes by confidence, many betas, and diagnostics.

The vote itself is the subclass `Voting` in methods/frakel.py.
"""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import scipy.sparse as sp

from labelgrove.combine import slots
from labelgrove.combine.routers import Router
from labelgrove.combine.scores import CELLS_AT_ONCE, Ranking, Scores
from labelgrove.combine.unit_scorer import UnitScorer
from labelgrove.membership.joins import LabelTable, join, read_z
from labelgrove.numeric.arrays import from_pairs
from labelgrove.numeric.compilation import compiled
from labelgrove.plan.plan import Plan

_TIE_BREAK = 1e-6  # confidence moves a share by less than this, so it orders tied votes and nothing else


class Ballots(NamedTuple):
    """A member casts one ballot for each of its labels. The ballots for one row and label share a cell."""

    rows: np.ndarray  # of each cell
    labels: np.ndarray  # of each cell
    cell: np.ndarray  # of each ballot
    votes: np.ndarray  # of each ballot: yes or no, or a confidence
    z: np.ndarray  # of each ballot: the router's score for its member

    @classmethod
    def of(cls, plan: Plan, asked: Scores, votes: np.ndarray, n_rows: int) -> "Ballots":
        """`asked` lists (row, member, z), and `votes` has the votes of those members, one after another."""
        pair, rows, slot = slots.entries(plan, asked.rows, asked.columns)
        rows, labels, cell = _cells(rows, slot, plan.labels, n_rows, plan.n_labels)
        return cls(rows, labels, cell, votes, asked.values[pair])

    def total(self, values: np.ndarray | None = None) -> np.ndarray:
        """For each cell, the sum of its ballots' `values`, or by default the number of its ballots."""
        return np.bincount(self.cell, values, len(self.rows))

    def in_cells(self, keep: np.ndarray) -> "Ballots":
        """Only the cells for which `keep` is true, and their ballots."""
        own, number = np.flatnonzero(keep[self.cell]), np.cumsum(keep) - 1
        return Ballots(
            self.rows[keep], self.labels[keep], number[self.cell[own]], self.votes[own], self.z[own]
        )

    def selected(self, beta: float) -> "Ballots":
        keep = np.flatnonzero(self.z >= beta)
        return self._replace(cell=self.cell[keep], votes=self.votes[keep], z=self.z[keep])


@dataclass(frozen=True)
class Ensemble(UnitScorer):
    by_confidence: bool = False  # does a member vote with its probabilities, instead of yes or no?
    router: Router | None = None
    beta: float = 0.0
    over_selected: bool = False  # is a label's share of the votes taken among the selected members alone?

    @abstractmethod
    def select(self, X: sp.csr_array, beta: float) -> Scores:
        """(row, member, z) for the members that vote on each row, sorted by member."""

    @abstractmethod
    def ask(self, X: sp.csr_array, selected: Scores) -> Ballots:
        """The ballots of the selected members."""

    @abstractmethod
    def count(self, ballots: Ballots) -> Scores:
        """Each cell's share of the votes."""

    @property
    def chunk_rows(self) -> int:
        return max(1, CELLS_AT_ONCE // int(max(self.plan.n_labels, self.units.output_ptr[-1])))

    @cached_property
    def members_with(self) -> np.ndarray:
        """For each label, the number of members that have it."""
        return np.bincount(self.plan.labels, minlength=self.plan.n_labels)

    def soften(self, ballots: Ballots, confidence: np.ndarray) -> Ballots:
        """The ballots with the members' confidence in place of their yes or no."""
        if self.router:
            # A routed member has seen only rows with one of its labels, so its confidence is multiplied by z.
            # z can be negative. The factor then stays positive, and keeps the router's order.
            z = ballots.z
            confidence = confidence * (np.clip(z, 1e-3, 1) * np.exp(np.minimum(z.astype(float) - 1e-3, 0)))
        return ballots._replace(votes=confidence)

    def above_for(self, X: sp.csr_array, threshold: float, betas: Sequence[float]) -> Iterator[Scores]:
        """The predictions for each of some ascending betas. Each member is asked only once."""
        ballots = self.ask(X, self.select(X, betas[0]))
        if not self.over_selected:  # a higher beta then only takes votes away
            ballots = ballots.in_cells(self.count(ballots).values > threshold)
        for beta in betas:
            shares = self.count(ballots := ballots.selected(beta))
            yield shares.where(shares.values > threshold)

    def top(self, X: sp.csr_array, k: int) -> Ranking:
        """Labels rank by their share of the votes, and where that ties, by the members' mean confidence."""
        if self.router:
            count = k if k < self.plan.n_labels else max(k, self.plan.n_units)
            likely = self.router.shortlist(X, self.beta, count)
        else:
            likely = self.select(X, self.beta)
        yes, confidence = self._opinions(X, likely)
        hard = Ballots.of(self.plan, likely, yes, X.shape[0])
        soft = self.soften(hard, confidence)
        ballots = soft if self.by_confidence else hard
        rows, labels, share = self.count(ballots.selected(self.beta) if self.router else ballots)
        hint = soft.total(soft.votes) / self.members_with[labels]
        values = np.where(share > _TIE_BREAK, share - _TIE_BREAK * (1 - hint), _TIE_BREAK * hint)
        return Ranking.of(Scores(rows, labels, values), X.shape[0], k).completed(0.0)

    def _opinions(self, X: sp.csr_array, likely: Scores) -> tuple[np.ndarray, np.ndarray]:
        """As `slots.votes`. A member under beta is not asked: it votes no, and favours no label."""
        selected = likely.values >= self.beta
        if selected.all():
            return slots.votes(self.plan, self.units, X, likely.rows, likely.columns, True)
        sizes, (rows, members, _) = self.plan.unit_sizes[likely.columns], likely.where(selected)
        asked, confidence = selected.repeat(sizes), (1 / sizes).repeat(sizes)
        yes = np.zeros(len(asked), bool)
        yes[asked], confidence[asked] = slots.votes(self.plan, self.units, X, rows, members, True)
        return yes, confidence

    def diagnose(self, X: sp.csr_array, Y: sp.csr_array, threshold: float) -> dict[str, tuple[float, float]]:
        n_rows, n_members, routed = X.shape[0], self.plan.n_units, self.select(X, self.beta)
        figures = {"classifiers_fired": (np.diff(self.units.output_ptr)[routed.columns].sum(), n_rows)}
        if n_members > 1:
            Z = read_z(join("z_matrix", self.plan, LabelTable.of(Y)), (n_rows, n_members))
            members, rows = (index.astype(np.int32) for index in Z.T.tocsr().nonzero())
            pair, entry_rows, slot = slots.entries(self.plan, rows, members)
            yes, _ = slots.votes(self.plan, self.units, X, rows, members, False)
            wrong = yes != Y.toarray()[entry_rows, self.plan.labels[slot]]
            figures["member_accuracy"] = len(rows) - len(np.unique(pair[wrong])), len(rows)
            if self.router:
                hits = from_pairs(routed.rows, routed.columns, Z.shape).multiply(Z).nnz
                figures["selected_share"] = len(routed.rows), n_rows * n_members
                figures["router_threat_score"] = hits, len(routed.rows) + Z.nnz - hits
        return figures

    def describe(self, n_train: int) -> dict[str, float]:
        routing = {"member_rows_share": self.units.n_rows.mean() / n_train, "beta": self.beta}
        return super().describe(n_train) | (routing if self.router else {})

    def check(self, n_features: int, n_labels: int) -> None:
        super().check(n_features, n_labels)
        if self.router is not None:
            self.router.check(n_features, self.plan.n_units)


@compiled
def _cells(
    rows: np.ndarray, slots: np.ndarray, labels: np.ndarray, n_rows: int, n_labels: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Number the distinct (row, label) pairs: each number's row and label, and each entry's number."""
    number, count = np.zeros((n_rows, n_labels), np.int32), 0
    cell, pairs = np.empty(len(rows), np.int64), np.empty((2, len(rows)), np.int32)
    for i in range(len(rows)):
        row, label = rows[i], labels[slots[i]]
        if number[row, label] == 0:
            pairs[0, count], pairs[1, count] = row, label
            count += 1
            number[row, label] = count
        cell[i] = number[row, label] - 1
    return pairs[0, :count], pairs[1, :count], cell
