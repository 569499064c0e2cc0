"""RAkEL: a label powerset for each of many random labelsets. LP is the case of one labelset of all labels."""

import numpy as np
import scipy.sparse as sp

from labelgrove.combine.voting import Voting
from labelgrove.membership.joins import slot_rows
from labelgrove.methods.settings import LabelPowersetSettings, RAkELSettings
from labelgrove.plan.labelsets import blocks, disjoint_labelsets, random_labelsets
from labelgrove.plan.plan import Plan
from labelgrove.train.targets import Targets
from labelgrove.train.units import Units


def labelsets(settings: LabelPowersetSettings, n_labels: int) -> Plan:
    if not isinstance(settings, RAkELSettings):
        return blocks(np.arange(n_labels), n_labels)
    if settings.disjoint:
        return disjoint_labelsets(n_labels, settings.labelset_size, settings.random_state)
    return random_labelsets(n_labels, settings.labelset_size, settings.n_models, settings.random_state)


def prepare(
    settings: LabelPowersetSettings, X: sp.csr_array, Y: sp.csr_array, threads: int
) -> tuple[Plan, Targets]:
    plan = labelsets(settings, Y.shape[1])
    # Rows with none of a member's labels form its null class.
    return plan, Targets.of(plan, slot_rows(plan, Y, threads), on_all_rows=plan.n_units, powerset=True)


def assemble(settings: LabelPowersetSettings, plan: Plan, units: Units, router: None = None) -> Voting:
    return Voting(plan, units, settings.votes == "confidence")
