"""Fit the router that tells which units to ask about a row."""

from typing import Any

from labelgrove.split.rows import Rows
from labelgrove.stages.steps import Context, Outputs


def route(context: Context, method: Any, rows: Rows, plan: Any, z_matrix: Any) -> Outputs:
    from labelgrove.membership.joins import read_z

    Z = read_z(z_matrix, (rows.size.rows, plan.n_units))
    return {"router": method.algorithm.route(method, rows, plan, Z, context.threads)}
