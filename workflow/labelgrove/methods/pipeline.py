"""The stages of fitting one method. Estimators call `fit`; rules call its steps, with files in between."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import scipy.sparse as sp

from labelgrove.combine.model import Choices, Model, rank
from labelgrove.combine.scores import Ranking, Scorer
from labelgrove.combine.voting import Router
from labelgrove.methods import br, frakel, homer, rakel
from labelgrove.methods.settings import FastRAkELSettings, Settings, UnitSettings
from labelgrove.plan.plan import Plan
from labelgrove.split.folds import assign_folds
from labelgrove.train.limits import check_size
from labelgrove.train.targets import Targets
from labelgrove.train.units import Units, train_units
from labelgrove.tune.beta import choose_beta
from labelgrove.tune.calibration import calibrate
from labelgrove.tune.thresholds import tune_thresholds

METHODS: dict[str, Any] = {"br": br, "lp": rakel, "rakel": rakel, "frakel": frakel, "homer": homer}


class HeldOut(NamedTuple):
    """A model of some training rows, and the other training rows."""

    scorer: Any
    X: sp.csr_array
    Y: sp.csr_array


def fit(settings: UnitSettings, X: sp.csr_array, Y: sp.csr_array, threads: int = 1) -> Model:
    scorer = fit_scorer(settings, X, Y, threads)
    inner = [
        HeldOut(fit_scorer(settings, X[kept], Y[kept], threads), X[held], Y[held])
        for kept, held in inner_splits(Y, settings.held_out_folds, settings.random_state)
    ]
    return finish(settings, scorer, tune(settings, inner, depth_for(Y), threads), X.shape[1], Y)


def fit_scorer(settings: UnitSettings, X: sp.csr_array, Y: sp.csr_array, threads: int) -> Scorer:
    plan, targets = prepare(settings, X, Y, threads)
    check_size(settings, X.shape[0], X.shape[1], plan.n_units, targets.model_size)
    units = train_units(X, targets, settings.base_learner, threads)
    router = frakel.route(settings, X, Y, plan, threads) if isinstance(settings, FastRAkELSettings) else None
    return assemble(settings, plan, units, router)


def prepare(settings: Settings, X: sp.csr_array, Y: sp.csr_array, threads: int) -> tuple[Plan, Targets]:
    return METHODS[settings.kind].prepare(settings, X, Y, threads)


def assemble(settings: Settings, plan: Plan, units: Units, router: Router | None) -> Scorer:
    return METHODS[settings.kind].assemble(settings, plan, units, router)


def inner_splits(Y: sp.csr_array, folds: int, seed: int) -> list[tuple[np.ndarray, np.ndarray]]:
    """(kept rows, held-out rows). They do not depend on the labels, so a corrected label moves no row."""
    folds = min(folds, Y.shape[0])
    if folds < 2:
        return []
    fold = assign_folds(Y, folds, [seed, 1], stratify=False)
    return [(np.flatnonzero(fold != i), np.flatnonzero(fold == i)) for i in range(folds)]


def depth_for(Y: sp.csr_array) -> int:
    return min(Y.shape[1], max(64, 3 * int(np.quantile(np.diff(Y.indptr), 0.99))))


def tune(settings: UnitSettings, inner: Sequence[HeldOut], depth: int, threads: int) -> Choices:
    choices = Choices()
    if not inner:
        return choices
    metric = "micro_f1" if settings.metric == "precision_at_k" else settings.metric
    if isinstance(settings, FastRAkELSettings) and settings.beta == "cv":
        beta, candidates = choose_beta(inner, metric, settings.fixed_threshold, threads)
        choices = Choices(beta, candidates=candidates)
        inner = [fold._replace(scorer=replace(fold.scorer, beta=beta)) for fold in inner]
    if settings.calibrate or isinstance(settings.threshold, str):
        ranking, Y = rank_held_out(inner, depth, threads)
        if isinstance(settings.threshold, str):
            thresholds = tune_thresholds(
                ranking, Y, metric, settings.threshold == "per_label", settings.at_least_one
            )
            choices = replace(choices, thresholds=thresholds)
        if settings.calibrate:
            choices = replace(choices, calibration=calibrate(ranking, Y))
    return choices


def rank_held_out(inner: Sequence[HeldOut], depth: int, threads: int) -> tuple[Ranking, sp.csr_array]:
    rankings = [rank(fold.scorer, fold.X, depth, threads) for fold in inner]
    return Ranking.join(rankings), sp.vstack([fold.Y for fold in inner], format="csr")


def finish(settings: Settings, scorer: Any, choices: Choices, n_features: int, Y: sp.csr_array) -> Model:
    if choices.beta is not None:
        scorer = replace(scorer, beta=choices.beta)
    threshold = settings.fixed_threshold if isinstance(settings, UnitSettings) else 0.5
    return Model(scorer, n_features, Y.shape[1], depth_for(Y), threshold, settings.at_least_one, choices)
