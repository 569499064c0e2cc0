"""The candidates that `auto` can try, each scored on the same held-out training rows."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

import numpy as np
import scipy.sparse as sp

from labelgrove.combine.average import Reweighted, View
from labelgrove.combine.model import passes, rank
from labelgrove.combine.scores import Ranking, Scorer
from labelgrove.combine.similarity import Neighbours, Profiles
from labelgrove.features.scaling import Scaler
from labelgrove.methods import pipeline
from labelgrove.methods.settings import AutoSettings, BinaryRelevanceSettings, HOMERSettings, UnitSettings
from labelgrove.numeric.arrays import as_features, squared_norms
from labelgrove.train.kernel_ridge import KernelRidge
from labelgrove.train.network import Network
from labelgrove.tune.objective import Counts, precision_at
from labelgrove.tune.thresholds import tune_thresholds

FOLDS = 5
HELD_OUT_ROWS = 4000  # as many of the folds are used as give this many rows
MOST_HELD_OUT_ROWS = 30_000
SHARPNESS = (0.25, 0.5, 1.0, 2.0, 4.0, 8.0)
ALPHAS = (0.03, 0.1, 0.3, 1.0, 3.0, 10.0)


@dataclass(frozen=True, eq=False)
class Tried:
    name: str
    scaling: str
    penalty: float  # C or alpha
    ranking: Ranking  # of the held-out rows
    score: float
    refit: Callable[[], Scorer]  # on all rows


class Search:
    def __init__(self, settings: AutoSettings, X: sp.csr_array, Y: sp.csr_array, threads: int) -> None:
        self.settings, self.X, self.Y, self.threads = settings, X, Y, threads
        splits = pipeline.inner_splits(Y, max(FOLDS, X.shape[0] // MOST_HELD_OUT_ROWS), settings.random_state)
        self.splits = splits[: math.ceil(HELD_OUT_ROWS / len(splits[0][1]))]
        self.held_out = np.concatenate([held for _, held in self.splits])
        self.truth, self.depth = Y[self.held_out], min(Y.shape[1], max(pipeline.depth_for(Y), settings.top_k))
        self.tried: list[Tried] = []
        self.view = cache(self._view)

    def judge(self, ranking: Ranking) -> tuple[float, np.ndarray]:
        """The metric of a ranking of the held-out rows, and the thresholds that give it."""
        metric, at_least_one = self.settings.metric, self.settings.at_least_one
        thresholds = tune_thresholds(ranking, self.truth, metric, metric == "macro_f1", at_least_one)
        if metric == "precision_at_k":
            return precision_at(self.settings.top_k, ranking, self.truth), thresholds
        found = ranking.flat().where(passes(ranking, thresholds, at_least_one).ravel())
        return float(Counts.of(found.rows, found.columns, self.truth).score(metric)), thresholds

    def flat(self, scaling: str, C: float) -> Tried:
        return self._units(f"br (C={C:g})", scaling, BinaryRelevanceSettings(C=C))

    def tree(self, scaling: str, C: float, number: int = 0) -> Tried:
        name = f"homer (C={C:g}, tree {number + 1})"
        return self._units(
            name, scaling, HOMERSettings(C=C, random_state=self.settings.random_state + number)
        )

    def reweighted(self, scaling: str, C: float) -> Tried:
        """Each feature is scaled by its largest weight in a first fit, which favours keywords as L1 does."""

        def fit(X: sp.csr_array, Y: sp.csr_array) -> Scorer:
            first: Any = pipeline.fit_scorer(BinaryRelevanceSettings(C=0.1), X, Y, self.threads)
            importance = first.units.models.largest(X.shape[1])
            X = Reweighted.apply(importance, X)
            return Reweighted(
                importance, pipeline.fit_scorer(BinaryRelevanceSettings(C=C), X, Y, self.threads)
            )

        return self._by_folds(f"reweighted br (C={C:g})", scaling, C, fit)

    def neighbours(self, scaling: str) -> Tried:
        return self._by_folds("nearest neighbours", scaling, 0, Neighbours.fit)

    def profiles(self, scaling: str) -> Tried:
        return self._by_folds("label profiles", scaling, 0, Profiles.fit)

    def network(self, scaling: str) -> Tried:
        return self._by_folds("network", scaling, 0, partial(Network.fit, seed=self.settings.random_state))

    def kernel(self, scaling: str, n_landmarks: int) -> Tried:
        options = n_landmarks, self.settings.random_state, self.settings.keep_rows
        ridge = KernelRidge(self.view(scaling)[1], self.Y, self.splits, *options)

        @cache
        def attempt(sharpness: float, alpha: float) -> Tried:
            name = f"kernel ridge (γ={sharpness:g}, α={alpha:g})"
            ranking = ridge.held_out(sharpness, alpha, self.depth)
            return self._note(name, scaling, alpha, ranking, lambda: ridge.fit(sharpness, alpha))

        alpha = climb(partial(attempt, 1.0), ALPHAS, 1.0).penalty
        return climb(lambda sharpness: attempt(sharpness, alpha), SHARPNESS, 1.0)

    def _view(self, scaling: str) -> tuple[View, sp.csr_array]:
        scaler = Scaler.fit(self.X, scaling)
        view = View(scaler, float(squared_norms(as_features(scaler.transform(self.X))).mean() or 1) ** -0.5)
        return view, view.transform(self.X)

    def _units(self, name: str, scaling: str, settings: UnitSettings) -> Tried:
        return self._by_folds(
            name, scaling, settings.C, lambda X, Y: pipeline.fit_scorer(settings, X, Y, self.threads)
        )

    def _by_folds(
        self, name: str, scaling: str, C: float, fit: Callable[[sp.csr_array, sp.csr_array], Scorer]
    ) -> Tried:
        X, Y = self.view(scaling)[1], self.Y
        rankings = [
            rank(fit(X[kept], Y[kept]), X[held], self.depth, self.threads) for kept, held in self.splits
        ]
        return self._note(name, scaling, C, Ranking.join(rankings), lambda: fit(X, Y))

    def _note(
        self, name: str, scaling: str, penalty: float, ranking: Ranking, refit: Callable[[], Scorer]
    ) -> Tried:
        name = name if scaling == "none" else f"{name} on {scaling}"
        self.tried.append(Tried(name, scaling, penalty, ranking, self.judge(ranking)[0], refit))
        return self.tried[-1]


def climb(attempt: Callable[[float], Tried], values: Sequence[float], start: float) -> Tried:
    """Walk up the values while the score improves; if the first step does not, walk down."""
    first, best = values.index(start), attempt(start)
    for direction in (values[first + 1 :], values[:first][::-1]):
        before = best
        for value in direction:
            if (tried := attempt(value)).score <= best.score:
                break
            best = tried
        if best is not before:
            break
    return best
