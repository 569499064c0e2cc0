"""Fast RAkEL: Algorithm 1 of Kimura, Kudo, Sun and Koujaku (2016). The comments give its line numbers."""

import scipy.sparse as sp

from labelgrove.combine.routers import ClassifierRouter, RidgeRouter, TreeRouter
from labelgrove.combine.voting import Router, Voting
from labelgrove.membership.joins import slot_rows, z_matrix
from labelgrove.methods import br, homer
from labelgrove.methods.rakel import labelsets
from labelgrove.methods.settings import BinaryRelevanceSettings, FastRAkELSettings, HOMERSettings
from labelgrove.plan.plan import Plan
from labelgrove.train.limits import ridge_is_cheap
from labelgrove.train.ridge import fit_ridge
from labelgrove.train.targets import Targets
from labelgrove.train.units import Units, train_units

UNTUNED_BETA = 0.3  # for a single training row, which leaves none to hold out


def prepare(
    settings: FastRAkELSettings, X: sp.csr_array, Y: sp.csr_array, threads: int
) -> tuple[Plan, Targets]:
    plan = labelsets(settings, Y.shape[1])  # 4, 5
    examples = slot_rows(plan, Y, threads)  # 6: D^(m), the rows that have one of member m's labels
    return plan, Targets.of(plan, examples, on_all_rows=0, powerset=True)  # 7 is train_units on these


def route(settings: FastRAkELSettings, X: sp.csr_array, Y: sp.csr_array, plan: Plan, threads: int) -> Router:
    kind, learner = settings.router, settings.router_learner
    if kind == "auto":
        kind = "ridge" if ridge_is_cheap(X.shape[1], plan.n_units) else "tree"
    if kind == "tree":
        tree_settings = HOMERSettings(random_state=settings.random_state)
        tree, targets = homer.prepare(tree_settings, X, Y, threads)
        return TreeRouter(
            homer.assemble(tree_settings, tree, train_units(X, targets, learner, threads)), plan
        )

    Z = z_matrix(plan, Y, threads)  # 9
    if kind == "ridge":
        return RidgeRouter(*fit_ridge(X, Z, settings.alpha, threads))  # 10
    columns, targets = br.prepare(BinaryRelevanceSettings(), X, Z, threads)
    return ClassifierRouter(br.assemble(settings, columns, train_units(X, targets, learner, threads)))


def assemble(settings: FastRAkELSettings, plan: Plan, units: Units, router: Router) -> Voting:
    beta = UNTUNED_BETA if settings.beta == "cv" else settings.beta  # tuning replaces it
    return Voting(
        plan, units, settings.votes == "confidence", router, beta, settings.vote_over == "selected"
    )  # 11, 12
