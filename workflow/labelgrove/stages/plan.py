"""Decide which labels each unit has: RAkEL's labelsets, HOMER's tree, or blocks of labels."""

from typing import Any

from labelgrove.split.rows import Rows
from labelgrove.stages.steps import Context, Outputs


def plan(context: Context, method: Any, rows: Rows) -> Outputs:
    return {"plan": method.algorithm.plan(method, rows, context.threads)}
