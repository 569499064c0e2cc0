"""RAkEL: a label powerset for each of many random labelsets, and a vote among them."""

from labelgrove.combine.voting import Voting
from labelgrove.membership.joins import LabelTable, slot_rows
from labelgrove.methods.units import LabelPowersetMethod, RAkELMethod
from labelgrove.plan.labelsets import disjoint_labelsets, random_labelsets
from labelgrove.plan.plan import Plan
from labelgrove.split.rows import Rows
from labelgrove.train.targets import Targets
from labelgrove.train.units import Units


def plan(method: RAkELMethod, rows: Rows, threads: int) -> Plan:
    if method.disjoint:
        return disjoint_labelsets(rows.size.labels, method.labelset_size, method.random_state)
    return random_labelsets(rows.size.labels, method.labelset_size, method.n_models, method.random_state)


def membership(
    method: LabelPowersetMethod, plan: Plan, labels: LabelTable, threads: int
) -> tuple[Targets, dict]:
    """Every member learns from all rows. Those with none of its labels form its null class."""
    examples = slot_rows("member_examples", plan, labels, threads)
    return Targets.of(plan, examples, on_all_rows=plan.n_units, powerset=True), {}


def assemble(method: LabelPowersetMethod, plan: Plan, units: Units, router: None) -> Voting:
    return Voting(plan, units, method.votes == "confidence")
