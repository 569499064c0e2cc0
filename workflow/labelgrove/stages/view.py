"""Make the matrices that `auto` may learn from: the same rows, in each scaling that suits them."""

from dataclasses import dataclass
from typing import Any

from labelgrove.stages.steps import Context, Outputs


@dataclass(frozen=True)
class Views:
    scalings: tuple[str, ...] = ("standard",)  # the most promising first
    as_given: tuple[str, ...] = ()  # those that leave the matrix as it is, and so have no output "X scaling"
    sparse: bool = False
    suits_network: bool = False
    suits_forest: bool = False
    neighbour_work: float = 0  # multiplications to compare one row with all others


def views(context: Context, X: Any, Y: Any) -> Outputs:
    """For each scaling, its `View` and the matrix that this gives."""
    import numpy as np

    from labelgrove.combine.average import View
    from labelgrove.features.scaling import suitable_scalings
    from labelgrove.numeric.arrays import mostly_zero
    from labelgrove.train.forest import Forest
    from labelgrove.train.network import Network

    fitted = {scaling: View.fit(X, scaling) for scaling in suitable_scalings(X)}
    as_given = tuple(scaling for scaling, view in fitted.items() if view.changes_nothing)
    work = float(np.square(np.bincount(X.indices), dtype=float).sum() / X.shape[0])
    suits = bool(Network.suits(X, Y)), bool(Forest.suits(X))
    return {
        **{f"view {scaling}": view for scaling, view in fitted.items()},
        **{f"X {scaling}": view.transform(X) for scaling, view in fitted.items() if scaling not in as_given},
        "facts": Views(tuple(fitted), as_given, bool(mostly_zero(X)), *suits, work),
    }
