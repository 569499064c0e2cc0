"""Turn the rows that are positive for each slot into the yes/no problems that a learner solves."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import scipy.sparse as sp

from labelgrove.numeric.compilation import compiled
from labelgrove.numeric.loops import counted, counters
from labelgrove.plan.plan import Plan
from labelgrove.train.limits import MAX_CLASSES, check_classes


class Problems(NamedTuple):
    """One unit's rows, and one problem for each of its outputs: a slot, or a class of its label powerset."""

    rows: np.ndarray
    ptr: np.ndarray
    positives: np.ndarray  # output o's are positives[ptr[o]:ptr[o + 1]], as ascending positions in `rows`
    class_ptr: np.ndarray
    class_slots: np.ndarray  # class o says yes to class_slots[class_ptr[o]:class_ptr[o + 1]]


@dataclass(frozen=True)
class Targets:
    """All that training needs to know of the labels, for all units or for one batch of them."""

    slot_ptr: np.ndarray  # as in Plan
    slot_rows: sp.csr_array  # slots x rows
    all_rows: np.ndarray  # per unit: does it also learn from the rows that have none of its labels?
    powerset: bool  # are the outputs the combinations of slots that occur, or the slots themselves?
    model_size: int  # the whole model's labels, or classes if there are more; large models are pruned

    @classmethod
    def of(cls, plan: Plan, slot_rows: sp.csr_array, on_all_rows: int, powerset: bool) -> "Targets":
        """The first `on_all_rows` units learn from all rows."""
        targets = cls(
            plan.slot_ptr, slot_rows, np.arange(plan.n_units) < on_all_rows, powerset, plan.n_labels
        )
        if powerset and 2 ** int(plan.slot_ptr[1]) > MAX_CLASSES:
            n_classes = len(targets.problems(0).ptr) - 1
            check_classes(n_classes)
            if plan.slot_ptr[1] == plan.n_labels:
                return replace(targets, model_size=max(n_classes, plan.n_labels))
        return targets

    @property
    def n_units(self) -> int:
        return len(self.all_rows)

    def take(self, start: int, stop: int) -> "Targets":
        slots = self.slot_ptr[start : stop + 1]
        rows = self.slot_rows[slots[0] : slots[-1]]
        return replace(self, slot_ptr=slots - slots[0], slot_rows=rows, all_rows=self.all_rows[start:stop])

    def problems(self, unit: int) -> Problems:
        own, rows = self.slot_rows.indptr[self.slot_ptr[unit] : self.slot_ptr[unit + 1] + 1], self.slot_rows
        return Problems(*find_problems(own, rows.indices, rows.shape[1], self.all_rows[unit], self.powerset))


@compiled
def find_problems(
    own_ptr: np.ndarray, slot_rows: np.ndarray, n_rows: int, on_all_rows: bool, powerset: bool
) -> tuple[np.ndarray, ...]:
    """The fields of `Problems`, for a unit whose slot s has the rows slot_rows[own_ptr[s]:own_ptr[s + 1]]."""
    ptr, given = np.empty(len(own_ptr), np.int64), slot_rows[own_ptr[0] : own_ptr[-1]]
    for slot in range(len(ptr)):
        ptr[slot] = own_ptr[slot] - own_ptr[0]
    counts, positives = counters(n_rows), np.empty(len(given), np.int32)
    for row in range(n_rows if on_all_rows else 0):
        counts[row] = 1
    for row in given:
        counts[row] = 1
    rows, place = counted(counts, n_rows if on_all_rows else len(given))
    for i, row in enumerate(given):
        positives[i] = place[row]
    if not powerset:
        return rows, ptr, positives, np.zeros(1, np.int64), np.empty(0, np.int32)
    return (rows, *_powerset(ptr, positives, len(rows)))


@compiled
def _powerset(ptr: np.ndarray, positives: np.ndarray, n_rows: int) -> tuple[np.ndarray, ...]:
    """Give rows with the same slots the same class, in order of first appearance."""
    # All rows start in one subset. Each slot then splits every subset into its own rows and the others.
    subset = np.zeros(n_rows, np.int64)
    parent = np.zeros(len(positives) + 1, np.int64)
    added_slot = np.zeros(len(positives) + 1, np.int32)
    split_into = np.zeros(len(positives) + 1, np.int64)
    n_subsets = 1
    for slot in range(len(ptr) - 1):
        first_new = n_subsets
        for row in positives[ptr[slot] : ptr[slot + 1]]:
            if split_into[subset[row]] < first_new:
                split_into[subset[row]], parent[n_subsets], added_slot[n_subsets] = (
                    n_subsets,
                    subset[row],
                    slot,
                )
                n_subsets += 1
            subset[row] = split_into[subset[row]]

    number = np.zeros(n_subsets, np.int64)  # of the subset's class, from 1
    row_ptr, class_ptr = np.zeros(n_rows + 2, np.int64), np.zeros(n_rows + 1, np.int64)
    class_slots = np.empty(len(positives), np.int32)
    n_classes = n_slots = 0
    for own in subset:
        if number[own] == 0:
            n_classes += 1
            number[own] = n_classes
            ancestor = own
            while ancestor > 0:
                class_slots[n_slots], ancestor = added_slot[ancestor], parent[ancestor]
                n_slots += 1
            class_ptr[n_classes] = n_slots
        row_ptr[number[own] + 1] += 1

    for c in range(n_classes):
        row_ptr[c + 2] += row_ptr[c + 1]
    class_rows = np.empty(n_rows, np.int32)
    for row in range(n_rows):
        class_rows[row_ptr[number[subset[row]]]] = row
        row_ptr[number[subset[row]]] += 1
    return (
        row_ptr[: n_classes + 1].copy(),
        class_rows,
        class_ptr[: n_classes + 1].copy(),
        class_slots[:n_slots].copy(),
    )
