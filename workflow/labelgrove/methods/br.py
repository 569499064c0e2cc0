"""Binary relevance: one classifier per label, each on all rows."""

import numpy as np

from labelgrove.combine.independent import Independent
from labelgrove.membership.joins import LabelTable, slot_rows
from labelgrove.methods.units import UnitMethod
from labelgrove.plan.labelsets import blocks
from labelgrove.plan.plan import Plan
from labelgrove.split.rows import Rows
from labelgrove.train.targets import Targets
from labelgrove.train.units import Units

LABELS_PER_UNIT = 128


def plan(method: UnitMethod, rows: Rows, threads: int) -> Plan:
    return blocks(np.arange(rows.size.labels), LABELS_PER_UNIT)


def membership(method: UnitMethod, plan: Plan, labels: LabelTable, threads: int) -> tuple[Targets, dict]:
    examples = slot_rows("member_examples", plan, labels, threads)
    return Targets.of(plan, examples, on_all_rows=plan.n_units, powerset=False), {}


def assemble(method: UnitMethod, plan: Plan, units: Units, router: None) -> Independent:
    return Independent(plan, units)
