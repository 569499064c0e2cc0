"""RAkEL's majority vote, among all members or those that a router selects."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Protocol

import numpy as np
import scipy.sparse as sp

from labelgrove.combine import slots
from labelgrove.combine.scores import CELLS_AT_ONCE, Ranking, Scores, every_pair
from labelgrove.combine.unit_scorer import UnitScorer
from labelgrove.membership.joins import LabelTable, join, read_z
from labelgrove.numeric.arrays import from_pairs
from labelgrove.numeric.compilation import compiled

_TIE_BREAK = 1e-6  # confidence moves a share by less than this, so it orders tied votes and nothing else


class Router(Protocol):
    def route(self, X: sp.csr_array, beta: float, at_least: int = 0) -> Scores:
        """(row, member, score), sorted by member: all from `beta` up, and each row's best `at_least`."""

    def check(self, n_features: int, n_members: int) -> None:
        """As `Scorer.check`."""


class Ballots(NamedTuple):
    """One for each label of each member that was asked about a row. A cell is a (row, label)."""

    cell: np.ndarray
    yes: np.ndarray
    confidence: np.ndarray
    weight: np.ndarray  # the router's score for the member

    def selected(self, beta: float) -> "Ballots":
        keep = np.flatnonzero(self.weight >= beta)
        return Ballots(*(array[keep] for array in self))


@dataclass(frozen=True)
class Voting(UnitScorer):
    by_confidence: bool = False
    router: Router | None = None
    beta: float = 0.0
    over_selected: bool = False

    @property
    def chunk_rows(self) -> int:
        return max(1, CELLS_AT_ONCE // int(max(self.plan.n_labels, self.units.output_ptr[-1])))

    @cached_property
    def _voters(self) -> np.ndarray:
        return np.bincount(self.plan.labels, minlength=self.plan.n_labels)

    def above(self, X: sp.csr_array, threshold: float) -> Scores:
        return next(self.above_for(X, threshold, [self.beta]))

    def above_for(self, X: sp.csr_array, threshold: float, betas: Sequence[float]) -> Iterator[Scores]:
        """The predictions for each of some ascending betas, with each member evaluated only once."""
        rows, labels, ballots = self._ballots(X, self._route(X, betas[0]), betas[0], self.by_confidence)
        voters = self._voters[labels]
        for beta in betas:
            ballots = ballots.selected(beta) if beta > betas[0] else ballots
            share = self._share(ballots, voters, self.by_confidence)
            yield Scores(rows, labels, share).where(share > threshold)

    def top(self, X: sp.csr_array, k: int) -> Ranking:
        # To rank all labels, even the members that are not selected must say how likely they are.
        routed = self._route(
            X, self.beta, at_least=k if k < self.plan.n_labels else max(k, self.plan.n_units)
        )
        rows, labels, ballots = self._ballots(X, routed, self.beta, True)
        voters, selected = self._voters[labels], ballots.selected(self.beta) if self.router else ballots
        share = self._share(selected, voters, self.by_confidence)
        hint = np.bincount(ballots.cell, ballots.confidence, len(rows)) / voters
        values = np.where(share > _TIE_BREAK, share - _TIE_BREAK * (1 - hint), _TIE_BREAK * hint)
        return Ranking.of(Scores(rows, labels, values), X.shape[0], k).completed(0.0)

    def _route(self, X: sp.csr_array, beta: float, at_least: int = 0) -> Scores:
        if self.router:
            return self.router.route(X, beta, at_least)
        rows, members = every_pair(X.shape[0], self.plan.n_units)
        return Scores(rows, members, np.ones(len(rows), np.float32))

    def _ballots(
        self, X: sp.csr_array, routed: Scores, beta: float, confidence: bool
    ) -> tuple[np.ndarray, np.ndarray, Ballots]:
        """Each cell's row and label, and the ballots. Only the members from `beta` up are evaluated."""
        pair, rows, slot = slots.entries(self.plan, routed.rows, routed.columns)
        weight, selected = routed.values[pair], routed.values >= beta
        if selected.all():
            yes, sure = slots.votes(self.plan, self.units, X, routed.rows, routed.columns, confidence)
        else:
            yes, sure = np.zeros(len(pair), bool), 1 / self.plan.unit_sizes[routed.columns[pair]]
            asked, evaluated = routed.where(selected), selected[pair]
            yes[evaluated], sure[evaluated] = slots.votes(self.plan, self.units, X, *asked[:2], confidence)
        if confidence and self.router:
            # A routed member's confidence assumes that the row is its own. A router can score a member
            # below zero, where the factor stays positive and keeps the router's order.
            sure *= np.clip(weight, 1e-3, 1) * np.exp(np.minimum(weight.astype(float) - 1e-3, 0))
        cell, cell_rows, labels = _cells(rows, slot, self.plan.labels, X.shape[0], self.plan.n_labels)
        return cell_rows, labels, Ballots(cell, yes, sure, weight)

    def _share(self, ballots: Ballots, voters: np.ndarray, by_confidence: bool) -> np.ndarray:
        if self.over_selected:
            voters = np.maximum(np.bincount(ballots.cell, minlength=len(voters)), 1)
        return (
            np.bincount(ballots.cell, ballots.confidence if by_confidence else ballots.yes, len(voters))
            / voters
        )

    def diagnose(self, X: sp.csr_array, Y: sp.csr_array, threshold: float) -> dict[str, tuple[float, float]]:
        n_rows, n_members, routed = X.shape[0], self.plan.n_units, self._route(X, self.beta)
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
    """Number the distinct (row, label) pairs: each entry's number, and each number's row and label."""
    number, count = np.zeros((n_rows, n_labels), np.int32), 0
    cell, places = np.empty(len(rows), np.int64), np.empty((2, len(rows)), np.int32)
    for i in range(len(rows)):
        row, label = rows[i], labels[slots[i]]
        if number[row, label] == 0:
            places[0, count], places[1, count] = row, label
            count += 1
            number[row, label] = count
        cell[i] = number[row, label] - 1
    return cell, places[0, :count], places[1, :count]
