"""Fit the routers that fast RAkEL offers beside the paper's ridge regression."""

import scipy.sparse as sp

from labelgrove.combine.routers import ClassifierRouter, Router, TreeRouter
from labelgrove.methods.units import BinaryRelevanceMethod, FastRAkELMethod, HOMERMethod
from labelgrove.plan.plan import Plan
from labelgrove.split.rows import Rows
from labelgrove.stages.steps import InMemory
from labelgrove.train.limits import ridge_is_cheap


def other_router(
    method: FastRAkELMethod, rows: Rows, plan: Plan, Z: sp.csr_array, threads: int
) -> Router | None:
    """The fitted router, or None if the method uses ridge regression, which frakel.py fits."""
    kind, learner, steps = method.router, method.router_learner, InMemory(threads)
    if kind == "auto":
        kind = "ridge" if ridge_is_cheap(rows.size.features, plan.n_units) else "tree"
    if kind == "ridge":
        return None
    if kind == "tree":
        return TreeRouter(HOMERMethod(random_state=learner.seed).scorer_steps(steps, rows), plan)
    each = BinaryRelevanceMethod(learner=kind, learner_params=learner.params, random_state=learner.seed)
    return ClassifierRouter(each.scorer_steps(steps, Rows.of(rows.X, Z)))
