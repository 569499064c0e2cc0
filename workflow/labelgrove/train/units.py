"""Train a batch of units. A unit's result depends on its own rows and targets alone."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
import scipy.sparse as sp

from labelgrove.numeric.arrays import join_pointers, pointers
from labelgrove.numeric.bounds import cuts, each_below, require
from labelgrove.numeric.threads import map_threads, serial_blas
from labelgrove.train.bayes import NaiveBayes
from labelgrove.train.foreign import Estimators
from labelgrove.train.learner import Learner
from labelgrove.train.limits import PRUNE_FROM, check_classes
from labelgrove.train.linear import fit_linear
from labelgrove.train.targets import Problems, Targets
from labelgrove.train.weights import Weights

PRUNE = 0.008
SVM_SHARPNESS = 4.0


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
    fit = _fitter(X, learner, targets)

    def train(numbers: Sequence[int]) -> list[tuple[Any, ...]]:
        units = [targets.problems(unit) for unit in numbers]
        check_classes(max(len(unit.ptr) - 1 for unit in units))
        return [
            (model, len(unit.rows), len(unit.ptr) - 1, unit.class_ptr, unit.class_slots)
            for unit, model in zip(units, fit(units, threads), strict=True)
        ]

    # Units that learn from all rows come first, and share one pass over them. The others share nothing.
    shared = int(targets.all_rows.sum())
    # A powerset's classes list every row, so only a limited number of them are held in memory at once.
    step = max(1, 2**26 // X.shape[0]) if targets.powerset else max(shared, 1)
    starts = [*range(0, shared, step), *range(shared, targets.n_units)]
    with serial_blas():
        done = map_threads(train, [range(*group) for group in pairwise([*starts, targets.n_units])], threads)
    models, n_rows, n_outputs, class_ptr, class_slots = zip(
        *(unit for trained in done for unit in trained), strict=True
    )
    return Units(
        models[0].join(models),
        SVM_SHARPNESS if learner.kind == "svm" else 1.0,
        targets.powerset,
        np.array(n_rows),
        pointers(n_outputs),
        join_pointers(class_ptr),
        np.concatenate(class_slots),
    )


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
    # A large model is pruned by default, which moves its weights so far that a rough solution will do.
    rough = learner.prune is None and X.shape[1] * targets.model_size > PRUNE_FROM
    prune = PRUNE if rough else learner.prune or 0.0
    return lambda units, threads: fit_linear(
        X, units, float(learner.C), learner.kind == "logistic", prune, rough, threads
    )
