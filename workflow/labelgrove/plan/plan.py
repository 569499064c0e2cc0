"""The plan: which labels each unit has."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from labelgrove.numeric.arrays import owners, pointers
from labelgrove.numeric.bounds import all_below, cuts, require


@dataclass(frozen=True)
class Plan:
    """A unit answers yes or no for each of its slots. A slot is a label, or in HOMER a child's labels.

    Slots are numbered through all units. Unit u has the slots `slot_ptr[u]:slot_ptr[u + 1]`, and slot s has
    the labels `labels[label_ptr[s]:label_ptr[s + 1]]`.
    """

    n_labels: int
    slot_ptr: np.ndarray
    label_ptr: np.ndarray
    labels: np.ndarray
    child: np.ndarray | None = None  # in a tree: the unit under each slot, or -1 under a single label

    @classmethod
    def flat(cls, n_labels: int, labels: np.ndarray, sizes: np.ndarray) -> "Plan":
        """Units of the given sizes, whose slots are single labels."""
        return cls(n_labels, pointers(sizes), np.arange(len(labels) + 1), labels.astype(np.int32))

    @classmethod
    def tree(cls, n_labels: int, nodes: Sequence[tuple[np.ndarray, np.ndarray]]) -> "Plan":
        """One unit per node, given level by level as its labels and the child that each label goes to."""
        labels = np.concatenate([own[np.argsort(child, kind="stable")] for own, child in nodes])
        slots = [np.bincount(child) for _, child in nodes]
        sizes = np.concatenate(slots)
        child = np.where(sizes > 1, np.cumsum(sizes > 1), -1).astype(np.int32)
        return cls(n_labels, pointers([len(own) for own in slots]), pointers(sizes), labels, child)

    @property
    def n_units(self) -> int:
        return len(self.slot_ptr) - 1

    @cached_property
    def unit_sizes(self) -> np.ndarray:
        """The number of labels of each unit."""
        return np.diff(self.label_ptr[self.slot_ptr])

    def table(self) -> dict[str, np.ndarray]:
        """The columns of the table unit_labels(unit, slot, label). Each unit numbers its slots from 0."""
        slot = owners(self.label_ptr)
        unit = owners(self.slot_ptr)[slot]
        return {"unit": unit, "slot": (slot - self.slot_ptr[unit]).astype(np.int32), "label": self.labels}

    def check(self, n_labels: int) -> None:
        """Raise ValueError unless the arrays, as loaded from a file, make a plan for so many labels."""
        n_slots = len(self.label_ptr) - 1
        require(cuts(self.slot_ptr, self.n_units, n_slots), "slots")
        require(cuts(self.label_ptr, n_slots, len(self.labels)) and np.diff(self.label_ptr).all(), "slots")
        require(self.n_labels == n_labels <= n_slots and all_below(self.labels, n_labels), "labels")
        if self.child is not None:
            downward = (self.child == -1) | (self.child > owners(self.slot_ptr))
            require(all_below(self.child + 1, self.n_units + 1) and downward.all(), "tree")
