"""HOMER: Section 2 of Tsoumakas, Katakis and Vlahavas (2008)."""

import numpy as np

from labelgrove.combine.traversal import Traversal
from labelgrove.errors import ConfigError
from labelgrove.membership.joins import LabelTable, slot_rows
from labelgrove.methods.units import HOMERMethod
from labelgrove.plan import tree
from labelgrove.plan.plan import Plan
from labelgrove.plan.profiles import label_profiles
from labelgrove.split.rows import Rows
from labelgrove.train.targets import Targets
from labelgrove.train.units import Units


def plan(method: HOMERMethod, rows: Rows, threads: int) -> Plan:
    return tree.grow(rows.size.labels, _divider(method, rows, threads), threads)


def membership(method: HOMERMethod, plan: Plan, labels: LabelTable, threads: int) -> tuple[Targets, dict]:
    meta_examples = slot_rows("meta_examples", plan, labels, threads)
    # The root learns from all rows; any other node from those that have one of its labels.
    return Targets.of(plan, meta_examples, on_all_rows=1, powerset=method.node_method == "lp"), {}


def assemble(method: HOMERMethod, plan: Plan, units: Units, router: None) -> Traversal:
    return Traversal(plan, units, method.beam_width)


def _divider(method: HOMERMethod, rows: Rows, threads: int) -> tree.Divide:
    X, Y, parents = rows.X, rows.Y, method.hierarchy
    if rows.names and (parents or method.clustering == "given"):
        by_name = {str(child): str(parent) for child, parent in (parents or rows.names["hierarchy"]).items()}
        parents = tree.number_hierarchy(by_name, rows.names["labels"])
    if parents:
        if not any(name in range(Y.shape[1]) for link in parents.items() for name in link):
            raise ConfigError(
                "The hierarchy holds no label. An estimator knows labels by their column numbers."
            )
        return tree.by_hierarchy(parents)
    if method.clustering == "given":
        raise ConfigError(
            "clustering: given needs a hierarchy: a nested XML, a parent/child table or a mapping."
        )
    clustered = method.clustering != "random" and Y.shape[1] > (method.k or tree.LANES)
    on_features = clustered and method.cluster_on == "features"
    points = label_profiles(X, Y, threads) if on_features else Y.T.tocsr().astype(np.float32)
    options = method.k, method.clustering, on_features, method.iterations, method.random_state
    return tree.by_clustering(points, *options)
