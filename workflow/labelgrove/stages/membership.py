"""Join a plan with the label table, which gives each unit its rows, and cut the units into batches."""

from dataclasses import dataclass, replace
from typing import Any

from labelgrove.split.rows import Size
from labelgrove.stages.steps import Context, Outputs

SECONDS_PER_BATCH = 20


@dataclass(frozen=True)
class Batch:
    """The units from `first` up to `stop`, which one step trains."""

    first: int = 0
    stop: int = 1
    seconds: float = 0
    digest: str = ""  # of their rows and targets, so that the step's key outlives changes to other units


@dataclass(frozen=True)
class Membership:
    batches: tuple[Batch, ...] = (Batch(),)
    model_size: int = 1  # as in `Targets`


def membership(
    context: Context, method: Any, plan: Any, labels: Any, size: Size, units_per_job: int | str | None
) -> Outputs:
    from labelgrove.membership.joins import LabelTable, examples_table, in_order

    targets, tables = method.algorithm.membership(
        method, plan, LabelTable(labels, size.rows), context.threads
    )
    batches = _batches(plan, targets, size, units_per_job) if units_per_job else (Batch(0, plan.n_units),)
    return {
        f"{method.examples}.parquet": examples_table(targets.slot_ptr, targets.slot_rows),
        # In the workflow a table's content makes keys, so its order must not depend on the threads.
        **{f"{name}.parquet": in_order(table) if units_per_job else table for name, table in tables.items()},
        "plan": plan,
        "layout": replace(targets, slot_rows=None),
        "facts": Membership(batches, targets.model_size),
    }


def _batches(plan: Any, targets: Any, size: Size, units_per_job: int | str) -> tuple[Batch, ...]:
    """Costs are guessed from shapes alone, so a corrected label or further units do not move the cuts."""
    import numpy as np

    from labelgrove.storage.packing import digest

    slots = np.diff(plan.slot_ptr)
    # Few combinations of more than two labels occur.
    outputs = np.minimum(slots * (slots + 1) / 2, size.rows / 2) if targets.powerset else slots
    rows_share = np.where(targets.all_rows, 1, np.minimum(1, 8 * plan.unit_sizes / plan.n_labels))
    seconds = size.seconds_per_output * outputs * rows_share + 1e-4
    if isinstance(units_per_job, int):
        batch = np.arange(plan.n_units) // units_per_job
    else:
        batch = (np.cumsum(seconds) - seconds) // SECONDS_PER_BATCH
    starts = np.unique(batch, return_index=True)[1].tolist()
    return tuple(
        Batch(first, stop, float(seconds[first:stop].sum()), digest(targets.take(first, stop)))
        for first, stop in zip(starts, [*starts[1:], plan.n_units], strict=True)
    )
