"""Cut a plan's units into jobs.

Costs are guessed from shapes alone. So the cuts stay where they are when a label is corrected or units
are added, and the jobs between them keep their keys.
"""

from itertools import pairwise

import numpy as np
import scipy.sparse as sp

from labelgrove.plan.plan import Plan
from labelgrove.train.targets import Targets

SECONDS_PER_JOB = 20


def seconds_per_output(X: sp.csr_array) -> float:
    """Roughly, for one yes/no problem on all rows."""
    return 6e-9 * (X.nnz + 10 * X.shape[0])


def unit_seconds(X: sp.csr_array, plan: Plan, targets: Targets) -> np.ndarray:
    slots = np.diff(plan.slot_ptr)
    # Few combinations of more than two labels occur.
    outputs = np.minimum(slots * (slots + 1) / 2, X.shape[0] / 2) if targets.powerset else slots
    rows_share = np.where(targets.all_rows, 1, np.minimum(1, 8 * plan.unit_sizes / plan.n_labels))
    return seconds_per_output(X) * outputs * rows_share + 1e-4


def cut(seconds: np.ndarray, units_per_job: int | str, n_parts: int) -> list[tuple[int, int]]:
    """(first unit, last + 1) for each job, where a job holds the same units of `n_parts` parts."""
    if isinstance(units_per_job, int):
        job = np.arange(len(seconds)) // units_per_job
    else:
        job = (np.cumsum(seconds) - seconds) * n_parts // SECONDS_PER_JOB
    return list(pairwise([*np.unique(job, return_index=True)[1].tolist(), len(seconds)]))
