"""Train a run of small linear units, such as fast RAkEL's members, without returning to Python in between.

Such a unit takes less time than the calls of linear.py do, and those would keep other threads waiting for
the GIL. This calls the same compiled functions in the same order, and gives the same weights.
"""

import numpy as np
import scipy.sparse as sp

from labelgrove.numeric.arrays import unpack
from labelgrove.numeric.compilation import compiled
from labelgrove.train.descent import NARROW, run_epochs, start_lanes
from labelgrove.train.design import make_design, reflect
from labelgrove.train.targets import Targets, find_problems
from labelgrove.train.vectors import trim
from labelgrove.train.weights import Weights, interleave


def are_small(targets: Targets, units: range) -> bool:
    """Do each of these units' outputs fit into one narrow block of the solver?"""
    slots = int(np.diff(targets.slot_ptr[units.start : units.stop + 1]).max())
    return slots <= (np.log2(NARROW) if targets.powerset else NARROW)


def fit_small(
    X: sp.csr_array, targets: Targets, units: range, C: float, logistic: bool, prune: float, rough: bool
) -> tuple:
    """The weights, and the arrays of `Units` from `n_rows` on.

    It stops before the first unit that needs Newton's method.
    """
    rows = targets.slot_rows
    slots = targets.slot_ptr[units.start : units.stop + 1], rows.indptr, rows.indices
    arrays = _fit(*unpack(X), *X.shape, *slots, targets.powerset, C, logistic, prune, rough, (0,) * NARROW)
    return Weights(*arrays[:6]), *arrays[6:]


@compiled
def _fit(
    x_ptr: np.ndarray,
    x_columns: np.ndarray,
    x_values: np.ndarray,
    all_rows: int,
    n_features: int,
    slot_ptr: np.ndarray,
    row_ptr: np.ndarray,
    slot_rows: np.ndarray,
    powerset: bool,
    C: float,
    logistic: bool,
    prune: float,
    rough: bool,
    width: tuple[int, ...],
) -> tuple:
    # The arrays of the result grow as units are added, and are cut to size at the end.
    n_units, done = len(slot_ptr) - 1, 0
    feature_ptr, output_ptr = np.zeros(n_units + 1, np.int64), np.zeros(n_units + 1, np.int64)
    n_rows, bias = np.zeros(n_units, np.int64), np.empty(n_units * NARROW, np.float32)
    class_ptr, class_slots = np.zeros(n_units * NARROW + 1, np.int64), np.empty(0, np.int32)
    features, run_ptr = np.empty(0, np.int32), np.zeros(1, np.int64)
    outputs, values = np.empty(0, np.uint16), np.empty(0, np.float32)
    n_classes = none = np.int64(0)  # for a plain 0, Numba would compile each function once more
    for unit in range(n_units):
        own_slots = row_ptr[slot_ptr[unit] : slot_ptr[unit + 1] + 1]
        rows, ptr, positives, own_classes, classes_slots = find_problems(
            own_slots, slot_rows, all_rows, np.bool_(False), powerset
        )
        design = make_design(x_ptr, x_columns, x_values, n_features, rows, C)
        slack, position, level, mirror, used, typical, mean = design[4:]
        lanes = start_lanes(position, slack, level, ptr, positives, len(width))
        if run_epochs(*design[:5], *lanes, C, logistic, rough, width):
            break
        weights, count = lanes[1], len(ptr) - 1
        if len(mirror):
            reflect(weights.T, mirror)
        vectors = trim(weights, count, typical, mean, prune, C * len(design[2]), width)
        chosen, signs = np.empty(count, np.int64), np.empty(count, np.float32)
        for output in range(count):  # one that no row or every row has is a constant
            size = ptr[output + 1] - ptr[output]
            chosen[output] = output if 0 < size < len(rows) else -1
            signs[output] = -1 if 0 < size == len(rows) else 1
        own = interleave(*vectors, used, chosen, signs)
        _, own_features, own_runs, own_outputs, own_values, own_bias = own

        n_used, n_weights = feature_ptr[unit], run_ptr[feature_ptr[unit]]
        features = _put(features, n_used, own_features, none)
        run_ptr = _put(run_ptr, n_used, own_runs, n_weights)
        outputs = _put(outputs, n_weights, own_outputs, none)
        values = _put(values, n_weights, own_values, none)
        bias = _put(bias, output_ptr[unit], own_bias, none)
        class_slots = _put(class_slots, class_ptr[n_classes], classes_slots, none)
        class_ptr = _put(class_ptr, n_classes, own_classes, class_ptr[n_classes])
        feature_ptr[unit + 1], output_ptr[unit + 1] = n_used + len(own_features), output_ptr[unit] + count
        n_rows[unit], n_classes, done = len(rows), n_classes + len(own_classes) - 1, done + 1

    n_used, n_weights = feature_ptr[done], run_ptr[feature_ptr[done]]
    return (
        feature_ptr[: done + 1],
        features[:n_used],
        run_ptr[: n_used + 1],
        outputs[:n_weights],
        values[:n_weights],
        bias[: output_ptr[done]],
        n_rows[:done],
        output_ptr[: done + 1],
        class_ptr[: n_classes + 1],
        class_slots[: class_ptr[n_classes]],
    )


@compiled
def _put(array: np.ndarray, at: int, part: np.ndarray, added: int) -> np.ndarray:
    """Write `part` plus `added` into `array` from `at` on, or into a longer copy if it does not fit."""
    longer = array
    if at + len(part) > len(array):
        longer = np.empty(3 * (at + len(part)) // 2, array.dtype)
        for i in range(at):
            longer[i] = array[i]
    for i in range(len(part)):
        longer[np.uint64(at + i)] = part[i] + added
    return longer
