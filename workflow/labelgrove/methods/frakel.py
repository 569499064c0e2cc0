"""Fast RAkEL: Algorithm 1 of Kimura, Kudo, Sun and Koujaku (2016), in its order and with its line numbers.

Member m is unit m of the plan, and each of its labels is one of its slots. A fit calls the four
functions below in turn. What the paper does not have is in combine/voting.py and other_routers.py.
"""

from dataclasses import dataclass

import numpy as np
import scipy.sparse as sp

from labelgrove.combine import slots
from labelgrove.combine.routers import Router
from labelgrove.combine.scores import Scores
from labelgrove.combine.voting import Ballots, Ensemble
from labelgrove.membership.joins import LabelTable, join, slot_rows
from labelgrove.methods.other_routers import other_router
from labelgrove.methods.units import FastRAkELMethod, RAkELMethod
from labelgrove.numeric.bounds import require
from labelgrove.plan.labelsets import disjoint_labelsets, random_labelsets
from labelgrove.plan.plan import Plan
from labelgrove.split.rows import Rows
from labelgrove.train.ridge import fit_ridge
from labelgrove.train.targets import Targets
from labelgrove.train.units import Units

UNTUNED_BETA = 0.3  # stands until tuning replaces it, which takes at least two training rows

# Training: lines 3 to 10


def plan(method: RAkELMethod, rows: Rows, threads: int) -> Plan:
    # 3, 4: Draw M labelsets L^(m), each of K of the L labels.
    # 5: The plan lists each labelset's labels, which are the ones of w^(m).
    L, K, M = rows.size.labels, method.labelset_size, method.n_models
    if method.disjoint:
        return disjoint_labelsets(L, K, method.random_state)
    return random_labelsets(L, K, M, method.random_state)


def membership(method: FastRAkELMethod, plan: Plan, Y: LabelTable, threads: int) -> tuple[Targets, dict]:
    # 6: D^(m) has the rows that share a label with L^(m), and of their labels only those in L^(m).
    D = slot_rows("member_examples", plan, Y, threads)
    # 7: f^(m) is a label powerset that learns from D^(m) alone. The train stage fits it to these targets.
    targets = Targets.of(plan, D, on_all_rows=0, powerset=True)
    # 9: Z[n, m] is 1 if row n is in D^(m), which is equation (1).
    Z = join("z_matrix", plan, Y, threads)
    return targets, {"z_matrix": Z}


def route(method: FastRAkELMethod, rows: Rows, plan: Plan, Z: sp.csr_array, threads: int) -> Router:
    if router := other_router(method, rows, plan, Z, threads):
        return router
    # 10: V minimises |Z - X V|² + α |V|². The intercept is an addition to the paper.
    V, intercept = fit_ridge(rows.X, Z, method.alpha, threads)
    return RidgeRouter(V, intercept)


def assemble(method: FastRAkELMethod, plan: Plan, f: Units, router: Router) -> "Voting":
    beta = UNTUNED_BETA if isinstance(method.beta, str) else method.beta
    return Voting(plan, f, method.votes == "confidence", router, beta, method.vote_over == "selected")


# Testing: lines 11 and 12, for all rows x of X at once


@dataclass(frozen=True)
class RidgeRouter(Router):
    V: np.ndarray  # features x members
    intercept: np.ndarray

    def z(self, X: sp.csr_array) -> Scores:
        return Scores.by_column(X @ self.V + self.intercept)

    def check(self, n_features: int, n_members: int) -> None:
        require(self.V.shape == (n_features, n_members) and self.intercept.shape == (n_members,), "router")


class Voting(Ensemble):
    """Its `plan` holds the labelsets L^(m), and its `units` are the classifiers f^(m)."""

    def above(self, X: sp.csr_array, threshold: float) -> Scores:
        """ŷ: the labels that get more than the share `threshold` of the votes. A majority is 0.5."""
        selected = self.select(X, self.beta)
        shares = self.count(self.ask(X, selected))
        return shares.where(shares.values > threshold)

    def select(self, X: sp.csr_array, beta: float) -> Scores:
        # 11: ẑ = round(x'V, β) is 1 for the members that score at least β. Plain RAkEL selects them all.
        if self.router is None:
            return Scores.by_column(np.ones((X.shape[0], self.plan.n_units), np.float32))
        z = self.router.z(X)
        return z.where(z.values >= beta)

    def ask(self, X: sp.csr_array, selected: Scores) -> Ballots:
        # 12: Apply each selected f^(m). It votes yes for the labels of its best class, and no for its others.
        rows, members, _ = selected
        yes, confidence = slots.votes(self.plan, self.units, X, rows, members, self.by_confidence)
        ballots = Ballots.of(self.plan, selected, yes, X.shape[0])
        return self.soften(ballots, confidence) if self.by_confidence else ballots

    def count(self, ballots: Ballots) -> Scores:
        # 12: Average each label's votes over the members that have it, as in Table I. A member that was
        # not selected counts as a no, unless the vote is among the selected members alone.
        yes = ballots.total(ballots.votes)
        voters = ballots.total().clip(min=1) if self.over_selected else self.members_with[ballots.labels]
        return Scores(ballots.rows, ballots.labels, yes / voters)
