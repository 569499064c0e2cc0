"""Fast RAkEL: Algorithm 1 of Kimura, Kudo, Sun and Koujaku (2016). The comments give its line numbers."""

import scipy.sparse as sp

from labelgrove.combine.routers import RidgeRouter
from labelgrove.combine.voting import Router, Voting
from labelgrove.membership.joins import LabelTable, join, slot_rows
from labelgrove.methods import rakel
from labelgrove.methods.other_routers import other_router
from labelgrove.methods.units import FastRAkELMethod
from labelgrove.plan.plan import Plan
from labelgrove.split.rows import Rows
from labelgrove.train.ridge import fit_ridge
from labelgrove.train.targets import Targets
from labelgrove.train.units import Units
from labelgrove.tune.beta import choose_beta  # noqa: F401

UNTUNED_BETA = 0.3  # for a single training row, which leaves none to hold out


def plan(method: FastRAkELMethod, rows: Rows, threads: int) -> Plan:
    return rakel.plan(method, rows, threads)  # 4, 5


def membership(method: FastRAkELMethod, plan: Plan, labels: LabelTable, threads: int) -> tuple[Targets, dict]:
    examples = slot_rows("member_examples", plan, labels, threads)  # 6
    targets = Targets.of(plan, examples, on_all_rows=0, powerset=True)  # 7
    return targets, {"z_matrix": join("z_matrix", plan, labels, threads)}  # 9


def route(method: FastRAkELMethod, rows: Rows, plan: Plan, Z: sp.csr_array, threads: int) -> Router:
    return other_router(method, rows, plan, Z, threads) or RidgeRouter(
        *fit_ridge(rows.X, Z, method.alpha, threads)
    )


def assemble(method: FastRAkELMethod, plan: Plan, units: Units, router: Router) -> Voting:
    beta = UNTUNED_BETA if method.beta == "cv" else method.beta  # tuning replaces it
    return Voting(plan, units, method.votes == "confidence", router, beta, method.vote_over == "selected")
