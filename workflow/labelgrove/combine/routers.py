"""Routers: how likely each fast RAkEL member is to share a label with a row."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import scipy.sparse as sp

from labelgrove.combine.independent import Independent
from labelgrove.combine.scores import Scores, sigmoid
from labelgrove.combine.traversal import Traversal
from labelgrove.numeric.arrays import from_pairs, owners, with_values
from labelgrove.numeric.bounds import require
from labelgrove.plan.plan import Plan

_LIKELY_LABELS = 32


@dataclass(frozen=True)
class RidgeRouter:
    V: np.ndarray
    intercept: np.ndarray

    def route(self, X: sp.csr_array, beta: float, at_least: int = 0) -> Scores:
        return _round(X @ self.V + self.intercept, beta, at_least)

    def check(self, n_features: int, n_members: int) -> None:
        require(self.V.shape == (n_features, n_members) and self.intercept.shape == (n_members,), "router")


@dataclass(frozen=True)
class ClassifierRouter:
    """One classifier for each column of Z."""

    classifiers: Independent

    def route(self, X: sp.csr_array, beta: float, at_least: int = 0) -> Scores:
        rows, members, log_odds = self.classifiers.log_odds(X)
        z = np.empty((X.shape[0], self.classifiers.plan.n_labels), np.float32)
        z[rows, members] = sigmoid(log_odds)
        return _round(z, beta, at_least)

    def check(self, n_features: int, n_members: int) -> None:
        self.classifiers.check(n_features, n_members)


@dataclass(frozen=True)
class TreeRouter:
    """A label tree finds a row's likely labels, and a member scores the sum of those that it has."""

    tree: Traversal
    members: Plan

    @cached_property
    def _has_label(self) -> sp.csr_array:
        shape = self.members.n_units, self.members.n_labels
        return from_pairs(owners(self.members.slot_ptr), self.members.labels, shape)

    def route(self, X: sp.csr_array, beta: float, at_least: int = 0) -> Scores:
        z = self._sums(X, _LIKELY_LABELS)
        if at_least >= self.members.n_units and self.members.n_labels > _LIKELY_LABELS:
            # The other members get their order from all labels, as negative scores that no beta selects.
            others = self._sums(X, self.members.n_labels)
            others = others - others.multiply(z != 0)
            z = z + with_values(others, np.log(np.maximum(others.data, 1e-300)) - 5)
        z = z.tocoo()
        scores = Scores(
            z.col.astype(np.int32), z.row.astype(np.int32), np.minimum(z.data, 1).astype(np.float32)
        )
        return scores if at_least else scores.where(scores.values >= beta)

    def _sums(self, X: sp.csr_array, depth: int) -> sp.csr_array:
        """members x rows: the total score of the member's labels among the row's best `depth`."""
        n_labels = self.members.n_labels
        rows, labels, values = self.tree.top(X, min(n_labels, depth)).flat()
        return self._has_label @ from_pairs(labels, rows, (n_labels, X.shape[0]), values)

    def check(self, n_features: int, n_members: int) -> None:
        self.tree.check(n_features, self.members.n_labels)
        self.members.check(self.tree.plan.n_labels)
        require(self.members.n_units == n_members, "router")


def _round(z: np.ndarray, beta: float, at_least: int) -> Scores:
    """Line 11 of Algorithm 1."""
    keep = z >= beta
    if at_least:
        rank = min(at_least, z.shape[1])
        keep |= z >= np.partition(z, -rank, axis=1)[:, -rank, None]
    members, rows = keep.T.nonzero()
    return Scores(rows.astype(np.int32), members.astype(np.int32), z[rows, members])
