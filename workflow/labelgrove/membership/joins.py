"""Join a plan with the training rows' labels.

The joins are natural ones, so the same text serves one plan here and every trial at once in results.duckdb.
"""

import numpy as np
import scipy.sparse as sp

from labelgrove.numeric.arrays import from_pairs
from labelgrove.plan.plan import Plan
from labelgrove.storage.sql import connect, label_table, read_sql


def _join(name: str, plan: Plan, Y: sp.csr_array, threads: int) -> dict[str, np.ndarray]:
    with connect({"unit_labels": plan.table(), "training_labels": label_table(Y)}, threads) as connection:
        return connection.execute(read_sql("labelgrove.membership", name)).fetchnumpy()


def slot_rows(plan: Plan, Y: sp.csr_array, threads: int = 1) -> sp.csr_array:
    """slots x rows: the rows that are positive for each slot."""
    found = _join("member_examples" if plan.child is None else "meta_examples", plan, Y, threads)
    slots = plan.slot_ptr[found["unit"]] + found["slot"]
    return from_pairs(slots, found["instance"], (plan.slot_ptr[-1], Y.shape[0]))


def z_matrix(plan: Plan, Y: sp.csr_array, threads: int = 1) -> sp.csr_array:
    """rows x units: which rows belong to which member."""
    found = _join("z_matrix", plan, Y, threads)
    return from_pairs(found["instance"], found["unit"], (Y.shape[0], plan.n_units))
