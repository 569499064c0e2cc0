"""Check that a loaded model's arrays fit together, since the kernels index them without checks."""

from typing import Any

import numpy as np

from labelgrove.combine.average import Average, Reweighted
from labelgrove.combine.model import Model
from labelgrove.combine.routers import ClassifierRouter, RidgeRouter, TreeRouter
from labelgrove.combine.similarity import Neighbours, Profiles, Regression
from labelgrove.features.scaling import Scaler
from labelgrove.numeric.arrays import owners
from labelgrove.plan.plan import Plan
from labelgrove.train.network import Network
from labelgrove.train.units import Units
from labelgrove.train.weights import Weights


def check_fit(part: Any, n_features: int, n_labels: int) -> None:
    """Raise ValueError unless `part` can read `n_features` columns and write `n_labels`."""
    if isinstance(part, Model):
        _require((part.n_features, part.n_labels) == (n_features, n_labels) and part.depth >= 1, "sizes")
        check_fit(part.scorer, n_features, n_labels)
    elif isinstance(part, Scaler):
        _require(_below(part.centred, n_features), "scaling")
    elif isinstance(part, Average):
        _require(part.label_rows.shape == (n_labels,) and 1 <= part.depth <= n_labels, "average")
        for inner in (part.view.scaler, *part.members):
            check_fit(inner, n_features, n_labels)
    elif isinstance(part, Reweighted):
        _require(part.importance.shape == (n_features,), "importance")
        check_fit(part.model, n_features, n_labels)
    elif isinstance(part, Regression):
        count, width = part.landmarks.rows.shape
        _require(width == n_features and part.weights.shape == (count, n_labels), "landmarks")
    elif isinstance(part, Network):
        _require((len(part.first), part.second.shape[1]) == (n_features, n_labels), "network")
    elif isinstance(part, Neighbours):
        _require((*part.columns.shape, n_labels) == (n_features, *part.Y.shape), "neighbours")
    elif isinstance(part, Profiles):
        _require(part.columns.shape == (n_features, n_labels), "profiles")
    elif isinstance(part, RidgeRouter):
        _require(part.V.shape == (n_features, n_labels) and part.intercept.shape == (n_labels,), "router")
    elif isinstance(part, TreeRouter):
        _check_plan(part.members)
        _require(part.members.n_units == n_labels, "router")
        check_fit(part.tree, n_features, part.members.n_labels)
    elif isinstance(part, ClassifierRouter):
        check_fit(part.classifiers, n_features, n_labels)
    elif part is not None:
        _check_plan(part.plan)
        _require(part.plan.n_labels == n_labels and getattr(part, "beam_width", 1) >= 1, "plan")
        _check_units(part.units, part.plan, n_features)
        check_fit(getattr(part, "router", None), n_features, part.plan.n_units)


def _check_plan(plan: Plan) -> None:
    n_slots = len(plan.label_ptr) - 1
    _require(_points(plan.slot_ptr, plan.n_units, n_slots), "slots")
    _require(_points(plan.label_ptr, n_slots, len(plan.labels)) and np.diff(plan.label_ptr).all(), "slots")
    _require(_below(plan.labels, plan.n_labels) and n_slots >= plan.n_labels, "labels")
    if plan.child is not None:
        downward = (plan.child == -1) | (plan.child > owners(plan.slot_ptr))
        _require(_below(plan.child + 1, plan.n_units + 1) and downward.all(), "tree")


def _check_units(units: Units, plan: Plan, n_features: int) -> None:
    n_outputs, weights = units.output_ptr[-1], units.models
    _require(_points(units.output_ptr, plan.n_units, n_outputs), "outputs")
    if units.powerset:
        _require(_points(units.class_ptr, n_outputs, len(units.class_slots)), "classes")
        _require(_each_below(units.class_slots, units.class_ptr[units.output_ptr], plan.slot_ptr), "classes")
    else:
        _require(np.array_equal(units.output_ptr, plan.slot_ptr), "outputs")
    if isinstance(weights, Weights):
        _require(_points(weights.feature_ptr, plan.n_units, len(weights.features)), "features")
        _require(_below(weights.features, n_features * (1 + weights.squares)), "features")
        _require(_points(weights.run_ptr, len(weights.features), len(weights.outputs)), "weights")
        _require(
            weights.values.shape == weights.outputs.shape and weights.bias.shape == (n_outputs,), "weights"
        )
        _require(
            _each_below(weights.outputs, weights.run_ptr[weights.feature_ptr], units.output_ptr), "weights"
        )


def _points(pointers: np.ndarray, count: int, total: int) -> Any:
    """Do they cut `total` items into `count` lists?"""
    fits = _below(pointers, total + 1) and len(pointers) == count + 1
    return fits and pointers[0] == 0 and pointers[-1] == total and (pointers[1:] >= pointers[:-1]).all()


def _below(indices: np.ndarray, limit: int) -> Any:
    whole = indices.ndim == 1 and indices.dtype.kind in "iu"
    return whole and (not len(indices) or 0 <= indices.min() <= indices.max() < limit)


def _each_below(indices: np.ndarray, pointers: np.ndarray, room: np.ndarray) -> Any:
    """Does each list that `pointers` cuts from `indices` stay within the matching list of `room`?"""
    filled = np.flatnonzero(np.diff(pointers))
    largest = np.maximum.reduceat(indices, pointers[filled])
    return _below(indices, room[-1]) and (largest < np.diff(room)[filled]).all()


def _require(holds: Any, what: str) -> None:
    if not holds:
        raise ValueError(f"its arrays do not fit together: {what}")
