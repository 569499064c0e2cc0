"""Train a batch of units, or a method that is fitted in one piece."""

from dataclasses import replace
from typing import Any

from labelgrove.split.rows import Rows
from labelgrove.stages.steps import Context, Outputs
from labelgrove.train.learner import Learner


def units(
    context: Context, learner: Learner, X: Any, examples: Any, layout: Any, first: int, stop: int
) -> Outputs:
    """`examples` is the membership table of all units, and `layout` their `Targets` without the rows."""
    from labelgrove.membership.joins import read_examples
    from labelgrove.train.units import train_units

    slot_ptr = layout.slot_ptr[first : stop + 1] - layout.slot_ptr[first]
    slot_rows = read_examples(examples, first, slot_ptr, X.shape[0])
    targets = replace(layout, slot_ptr=slot_ptr, slot_rows=slot_rows, all_rows=layout.all_rows[first:stop])
    return {"units": train_units(X, targets, learner, context.threads)}


def whole(context: Context, method: Any, rows: Rows) -> Outputs:
    from labelgrove.numeric.threads import serial_blas

    with serial_blas():
        return {"scorer": method.train(rows, context.threads)}
