"""What a router of fast RAkEL is, and the two kinds that it offers beside the paper's `RidgeRouter`."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import scipy.sparse as sp

from labelgrove.combine.beam import LabelTree
from labelgrove.combine.independent import Independent
from labelgrove.combine.scores import Scores, sigmoid
from labelgrove.numeric.arrays import from_pairs, owners, with_values
from labelgrove.numeric.bounds import require
from labelgrove.plan.plan import Plan

_LIKELY_LABELS = 32


class Router(ABC):
    @abstractmethod
    def z(self, X: sp.csr_array) -> Scores:
        """(row, member, z), sorted by member. z says how likely the row is to have a label of the member."""

    @abstractmethod
    def check(self, n_features: int, n_members: int) -> None:
        """As `Scorer.check`."""

    def shortlist(self, X: sp.csr_array, beta: float, count: int) -> Scores:
        """The members that a ranking draws on: those from `beta` up, and at least each row's best `count`.

        A router whose `z` leaves out some members must override this.
        """
        z = self.z(X)
        by_member = z.values.reshape(-1, X.shape[0])
        count = min(count, len(by_member))
        lowest = np.partition(by_member.T, -count, axis=1)[:, -count]
        return z.where((by_member >= np.minimum(lowest, beta)).ravel())


@dataclass(frozen=True)
class ClassifierRouter(Router):
    """It has one classifier for each column of Z."""

    classifiers: Independent

    def z(self, X: sp.csr_array) -> Scores:
        rows, members, log_odds = self.classifiers.log_odds(X)
        z = np.empty((X.shape[0], self.classifiers.plan.n_labels), np.float32)
        z[rows, members] = sigmoid(log_odds)
        return Scores.by_column(z)

    def check(self, n_features: int, n_members: int) -> None:
        self.classifiers.check(n_features, n_members)


@dataclass(frozen=True)
class TreeRouter(Router):
    """A label tree finds a row's likely labels, and a member scores the sum of those that it has."""

    tree: LabelTree
    members: Plan

    @cached_property
    def _has_label(self) -> sp.csr_array:
        shape = self.members.n_units, self.members.n_labels
        return from_pairs(owners(self.members.slot_ptr), self.members.labels, shape)

    def z(self, X: sp.csr_array) -> Scores:
        return _by_member(self._sums(X, _LIKELY_LABELS))

    def shortlist(self, X: sp.csr_array, beta: float, count: int) -> Scores:
        z = self._sums(X, _LIKELY_LABELS)
        if count >= self.members.n_units and self.members.n_labels > _LIKELY_LABELS:
            # The other members get their order from all labels, as negative scores that no beta selects.
            others = self._sums(X, self.members.n_labels)
            others = others - others.multiply(z != 0)
            z = z + with_values(others, np.log(np.maximum(others.data, 1e-300)) - 5)
        return _by_member(z)

    def _sums(self, X: sp.csr_array, depth: int) -> sp.csr_array:
        """members x rows: the total score of the member's labels among the row's best `depth`."""
        n_labels = self.members.n_labels
        rows, labels, values = self.tree.top(X, min(n_labels, depth)).flat()
        return self._has_label @ from_pairs(labels, rows, (n_labels, X.shape[0]), values)

    def check(self, n_features: int, n_members: int) -> None:
        self.tree.check(n_features, self.members.n_labels)
        self.members.check(self.tree.plan.n_labels)
        require(self.members.n_units == n_members, "router")


def _by_member(sums: sp.csr_array) -> Scores:
    members, rows, values = Scores.of(sums)
    return Scores(rows, members, np.minimum(values, 1).astype(np.float32))
