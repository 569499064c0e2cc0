"""Train a batch of units. A unit's result depends on its own rows and targets alone."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
import scipy.sparse as sp

from labelgrove.numeric.arrays import join_pointers
from labelgrove.numeric.bounds import cuts, each_below, require
from labelgrove.numeric.threads import map_threads, serial_blas
from labelgrove.train.bayes import NaiveBayes
from labelgrove.train.foreign import Estimators
from labelgrove.train.learner import Learner
from labelgrove.train.limits import PRUNE_FROM, check_classes
from labelgrove.train.linear import fit_linear
from labelgrove.train.small_units import are_small, fit_small
from labelgrove.train.targets import Problems, Targets
from labelgrove.train.weights import Weights

PRUNE = 0.008
SVM_SHARPNESS = 4.0
_LONGEST_RUN = 128  # of units that a thread takes at once


@dataclass(frozen=True)
class Units:
    """Trained units. Unit u has the outputs `output_ptr[u]:output_ptr[u + 1]`."""

    models: Weights | Estimators
    sharpness: float  # a margin multiplied by this is roughly log-odds
    powerset: bool
    n_rows: np.ndarray  # how many rows each unit learned from
    output_ptr: np.ndarray
    class_ptr: np.ndarray  # as in `Problems`, but with the classes of all units end to end
    class_slots: np.ndarray

    @classmethod
    def of(cls, model: Weights | Estimators, sharpness: float, powerset: bool, unit: Problems) -> "Units":
        """One unit."""
        n_rows, output_ptr = np.array([len(unit.rows)]), np.array([0, len(unit.ptr) - 1])
        return cls(model, sharpness, powerset, n_rows, output_ptr, unit.class_ptr, unit.class_slots)

    @classmethod
    def join(cls, parts: Sequence["Units"]) -> "Units":
        first = parts[0]
        if len(parts) == 1:
            return first
        models: list[Any] = [part.models for part in parts]
        return cls(
            first.models.join(models),
            first.sharpness,
            first.powerset,
            np.concatenate([part.n_rows for part in parts]),
            join_pointers([part.output_ptr for part in parts]),
            join_pointers([part.class_ptr for part in parts]),
            np.concatenate([part.class_slots for part in parts]),
        )

    def margins(self, X: sp.csr_array, rows: np.ndarray, units: np.ndarray) -> np.ndarray:
        """The outputs of unit units[i] for row rows[i], end to end. It is fastest when sorted by unit."""
        return self.models.margins(X, rows, units, self.output_ptr)

    def check(self, n_features: int, slot_ptr: np.ndarray) -> None:
        """Raise ValueError unless the arrays, as loaded from a file, fit these features and slots."""
        n_outputs = self.output_ptr[-1]
        require(cuts(self.output_ptr, len(slot_ptr) - 1, n_outputs), "outputs")
        if self.powerset:
            require(cuts(self.class_ptr, n_outputs, len(self.class_slots)), "classes")
            require(each_below(self.class_slots, self.class_ptr[self.output_ptr], slot_ptr), "classes")
        else:
            require(np.array_equal(self.output_ptr, slot_ptr), "outputs")
        self.models.check(n_features, self.output_ptr)


def train_units(X: sp.csr_array, targets: Targets, learner: Learner, threads: int = 1) -> Units:
    fit, sharpness = _fitter(X, learner, targets), SVM_SHARPNESS if learner.kind == "svm" else 1.0

    def together(numbers: range) -> list[Units]:
        """These units have the same rows."""
        units = [targets.problems(unit) for unit in numbers]
        check_classes(max(len(unit.ptr) - 1 for unit in units))
        models = fit(units, threads)
        return [
            Units.of(model, sharpness, targets.powerset, unit)
            for model, unit in zip(models, units, strict=True)
        ]

    def train(numbers: range) -> list[Units]:
        if targets.all_rows[numbers.start]:
            return [part for start in numbers[::step] for part in together(numbers[start : start + step])]
        parts = []
        if learner.kind in ("svm", "logistic") and are_small(targets, numbers):
            weights, *layout = fit_small(X, targets, numbers, *_linear_settings(X, learner, targets))
            parts.append(Units(weights, sharpness, targets.powerset, *layout))
            numbers = numbers[len(parts[0].n_rows) :]
        # Whatever is left is trained one unit at a time.
        return parts + map_threads(lambda unit: together(range(unit, unit + 1))[0], numbers, threads)

    # Units that learn from all rows come first, and share one pass over them. The others share nothing.
    shared = int(targets.all_rows.sum())
    # A powerset's classes list every row, so only a limited number of them are held in memory at once.
    step = max(1, 2**26 // X.shape[0]) if targets.powerset else max(shared, 1)
    run = min(_LONGEST_RUN, math.ceil(targets.n_units / (8 * threads)))
    starts = sorted({0, *range(shared, targets.n_units, run), targets.n_units})
    with serial_blas():
        done = map_threads(train, [range(*group) for group in pairwise(starts)], threads)
    return Units.join([part for parts in done for part in parts])


def _fitter(
    X: sp.csr_array, learner: Learner, targets: Targets
) -> Callable[[list[Problems], int], Sequence[Weights | Estimators]]:
    powerset = targets.powerset
    if not learner.built_in:
        prototype = learner.prototype()
        return lambda units, threads: map_threads(
            lambda unit: Estimators.fit(prototype, X, unit, powerset), units, threads
        )
    if learner.kind == "naive_bayes":
        bayes = NaiveBayes(X)
        return lambda units, threads: map_threads(lambda unit: bayes.fit(unit, powerset), units, threads)
    settings = _linear_settings(X, learner, targets)
    return lambda units, threads: fit_linear(X, units, *settings, threads)


def _linear_settings(X: sp.csr_array, learner: Learner, targets: Targets) -> tuple[float, bool, float, bool]:
    """C, whether the loss is logistic, how far to prune, and whether a rough solution will do."""
    # A large model is pruned by default, which moves its weights so far that it need not be solved exactly.
    rough = learner.prune is None and X.shape[1] * targets.model_size > PRUNE_FROM
    return float(learner.C), learner.kind == "logistic", PRUNE if rough else float(learner.prune or 0), rough
