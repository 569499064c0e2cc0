"""Label powerset: one class for each combination of labels. It is RAkEL with one labelset of all labels."""

import numpy as np

from labelgrove.methods.rakel import assemble, membership
from labelgrove.methods.units import LabelPowersetMethod
from labelgrove.plan.labelsets import blocks
from labelgrove.plan.plan import Plan
from labelgrove.split.rows import Rows

__all__ = ["assemble", "membership", "plan"]


def plan(method: LabelPowersetMethod, rows: Rows, threads: int) -> Plan:
    return blocks(np.arange(rows.size.labels), rows.size.labels)
