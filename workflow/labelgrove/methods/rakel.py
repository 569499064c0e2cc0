"""RAkEL: a label powerset for each of many random labelsets, and a vote among them.

It has the labelsets and the vote of frakel.py. But every member learns from all rows, and votes on all rows.
"""

from labelgrove.membership.joins import LabelTable, slot_rows
from labelgrove.methods.frakel import Voting, plan
from labelgrove.methods.units import LabelPowersetMethod
from labelgrove.plan.plan import Plan
from labelgrove.train.targets import Targets
from labelgrove.train.units import Units

__all__ = ["assemble", "membership", "plan"]


def membership(method: LabelPowersetMethod, plan: Plan, Y: LabelTable, threads: int) -> tuple[Targets, dict]:
    """The rows with none of a member's labels form its null class."""
    examples = slot_rows("member_examples", plan, Y, threads)
    return Targets.of(plan, examples, on_all_rows=plan.n_units, powerset=True), {}


def assemble(method: LabelPowersetMethod, plan: Plan, units: Units, router: None) -> Voting:
    return Voting(plan, units, method.votes == "confidence")
