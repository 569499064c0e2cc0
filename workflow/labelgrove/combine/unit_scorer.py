"""The base class of the scorers that consist of a plan and its trained units."""

from dataclasses import dataclass

import numpy as np

from labelgrove.combine.scores import Scorer
from labelgrove.numeric.arrays import owners
from labelgrove.plan.plan import Plan
from labelgrove.train.units import Units


@dataclass(frozen=True)
class UnitScorer(Scorer):
    plan: Plan
    units: Units

    def describe(self, n_train: int) -> dict[str, float]:
        outputs = np.diff(self.units.output_ptr)
        return {"classifiers_trained": outputs.sum(), "examples_processed": outputs @ self.units.n_rows}

    def unit_tables(self) -> dict[str, dict[str, np.ndarray]]:
        plan = self.plan
        parent, parent_slot = np.full((2, plan.n_units), -1)  # they stay -1 for a root, and outside a tree
        if plan.child is not None:
            slots = np.flatnonzero(plan.child >= 0)
            parent[plan.child[slots]] = above = owners(plan.slot_ptr)[slots]
            parent_slot[plan.child[slots]] = slots - plan.slot_ptr[above]
        units = {"unit": np.arange(plan.n_units), "parent": parent, "parent_slot": parent_slot}
        return {"units": units | {"rows": self.units.n_rows}, "unit_labels": plan.table()}

    def check(self, n_features: int, n_labels: int) -> None:
        self.plan.check(n_labels)
        self.units.check(n_features, self.plan.slot_ptr)
