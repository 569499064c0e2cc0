"""Ask units about rows, and read their outputs as answers for their slots."""

from typing import NamedTuple

import numpy as np
import scipy.sparse as sp

from labelgrove.numeric.compilation import compiled
from labelgrove.plan.plan import Plan
from labelgrove.train.units import Units


class Entries(NamedTuple):
    """An entry is one slot of one (row, unit) pair that was asked. `pair` is that pair's position."""

    pair: np.ndarray
    rows: np.ndarray
    slots: np.ndarray


def entries(plan: Plan, rows: np.ndarray, asked: np.ndarray) -> Entries:
    return Entries(*_entries(plan.slot_ptr, rows, asked))


def log_odds(units: Units, X: sp.csr_array, rows: np.ndarray, asked: np.ndarray) -> np.ndarray:
    """The log-odds of each entry. The units must have one output per slot, and so be no powersets."""
    return np.multiply(units.margins(X, rows, asked), units.sharpness, dtype=np.float64)


def votes(
    plan: Plan, units: Units, X: sp.csr_array, rows: np.ndarray, asked: np.ndarray, confidence: bool
) -> tuple[np.ndarray, np.ndarray]:
    """Ask label powersets, and return two arrays with an item for each entry.

    The first says whether the unit's best class has the slot. The second is the total probability of the
    classes that have it, and is left at zero unless `confidence` is set.
    """
    layout = plan.slot_ptr, units.output_ptr, units.class_ptr, units.class_slots
    return _votes(units.margins(X, rows, asked), asked, *layout, units.sharpness, confidence)


@compiled
def _count(slot_ptr: np.ndarray, asked: np.ndarray) -> int:
    total = 0
    for unit in asked:
        total += slot_ptr[unit + 1] - slot_ptr[unit]
    return total


@compiled
def _entries(slot_ptr: np.ndarray, rows: np.ndarray, asked: np.ndarray) -> tuple[np.ndarray, ...]:
    result, at = np.empty((3, _count(slot_ptr, asked)), np.int32), 0
    for pair in range(len(asked)):
        for slot in range(slot_ptr[asked[pair]], slot_ptr[asked[pair] + 1]):
            result[0, at], result[1, at], result[2, at] = pair, rows[pair], slot
            at += 1
    return result[0], result[1], result[2]


@compiled
def _votes(
    margins: np.ndarray,
    asked: np.ndarray,
    slot_ptr: np.ndarray,
    output_ptr: np.ndarray,
    class_ptr: np.ndarray,
    class_slots: np.ndarray,
    sharpness: float,
    confidence: bool,
) -> tuple[np.ndarray, np.ndarray]:
    yes, share = np.zeros(_count(slot_ptr, asked), np.bool_), np.zeros(_count(slot_ptr, asked))
    at = read = 0
    for unit in asked:
        first, n_classes = output_ptr[unit], output_ptr[unit + 1] - output_ptr[unit]
        n_slots = slot_ptr[unit + 1] - slot_ptr[unit]
        if n_classes:
            best = 0
            for c in range(1, n_classes):
                best = c if margins[read + c] > margins[read + best] else best
            for p in range(class_ptr[first + best], class_ptr[first + best + 1]):
                yes[at + class_slots[p]] = True
            if confidence:
                total = 0.0
                for c in range(n_classes):
                    # A difference of two one-against-the-rest margins counts the odds twice, so halve it.
                    odds = np.exp(
                        np.float64(margins[read + c] - margins[read + best]) * max(1, sharpness / 2)
                    )
                    total += odds
                    for p in range(class_ptr[first + c], class_ptr[first + c + 1]):
                        share[at + class_slots[p]] += odds
                for slot in range(n_slots):
                    share[at + slot] /= total
        at, read = at + n_slots, read + n_classes
    return yes, share
