"""HOMER: Section 2 of Tsoumakas, Katakis and Vlahavas (2008)."""

import numpy as np
import scipy.sparse as sp

from labelgrove.combine.traversal import Traversal
from labelgrove.errors import ConfigError
from labelgrove.membership.joins import slot_rows
from labelgrove.methods.settings import HOMERSettings
from labelgrove.plan import tree
from labelgrove.plan.plan import Plan
from labelgrove.plan.profiles import label_profiles
from labelgrove.train.targets import Targets
from labelgrove.train.units import Units


def prepare(settings: HOMERSettings, X: sp.csr_array, Y: sp.csr_array, threads: int) -> tuple[Plan, Targets]:
    plan = tree.grow(Y.shape[1], _divider(settings, X, Y, threads), threads)
    meta_examples = slot_rows(plan, Y, threads)
    # The root learns from all rows; any other node from those that have one of its labels.
    return plan, Targets.of(plan, meta_examples, on_all_rows=1, powerset=settings.node_method == "lp")


def assemble(settings: HOMERSettings, plan: Plan, units: Units, router: None = None) -> Traversal:
    return Traversal(plan, units, settings.beam_width)


def _divider(settings: HOMERSettings, X: sp.csr_array, Y: sp.csr_array, threads: int) -> tree.Divide:
    if settings.hierarchy:
        if not any(name in range(Y.shape[1]) for link in settings.hierarchy.items() for name in link):
            raise ConfigError(
                "The hierarchy holds no label. An estimator knows labels by their column numbers."
            )
        return tree.by_hierarchy(settings.hierarchy)
    if settings.clustering == "given":
        raise ConfigError(
            "clustering: given needs a hierarchy: a nested XML, a parent/child table or a mapping."
        )
    clustered = settings.clustering != "random" and Y.shape[1] > (settings.k or tree.LANES)
    on_features = clustered and settings.cluster_on == "features"
    points = label_profiles(X, Y, threads) if on_features else Y.T.tocsr().astype(np.float32)
    options = settings.k, settings.clustering, on_features, settings.iterations, settings.random_state
    return tree.by_clustering(points, *options)
