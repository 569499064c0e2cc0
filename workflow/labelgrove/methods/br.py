"""Binary relevance: one classifier per label, each on all rows."""

import numpy as np
import scipy.sparse as sp

from labelgrove.combine.independent import Independent
from labelgrove.membership.joins import slot_rows
from labelgrove.methods.settings import UnitSettings
from labelgrove.plan.labelsets import blocks
from labelgrove.plan.plan import Plan
from labelgrove.train.targets import Targets
from labelgrove.train.units import Units

LABELS_PER_UNIT = 128


def prepare(settings: UnitSettings, X: sp.csr_array, Y: sp.csr_array, threads: int) -> tuple[Plan, Targets]:
    plan = blocks(np.arange(Y.shape[1]), LABELS_PER_UNIT)
    return plan, Targets.of(plan, slot_rows(plan, Y, threads), on_all_rows=plan.n_units, powerset=False)


def assemble(settings: UnitSettings, plan: Plan, units: Units, router: None = None) -> Independent:
    return Independent(plan, units)
