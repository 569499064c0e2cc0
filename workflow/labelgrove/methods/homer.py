"""HOMER: Section 2 of Tsoumakas, Katakis and Vlahavas (2008), with its symbols.

Node n is unit n of the plan, and each of its children is one of its slots. `cluster_on: labels` with a `k`
and `threshold: 0.5` is the paper's algorithm. Its Figure 2 is plan/kmeans.py. What the paper does not have is
in plan/tree.py, plan/hierarchy.py and combine/beam.py.
"""

from collections.abc import Iterator

import numpy as np
import scipy.sparse as sp

from labelgrove.combine import slots
from labelgrove.combine.beam import LabelTree, inner_nodes, leaves, root
from labelgrove.combine.scores import Scores, logit, sigmoid
from labelgrove.membership.joins import LabelTable, slot_rows
from labelgrove.methods.units import HOMERMethod
from labelgrove.numeric.threads import map_threads
from labelgrove.plan.hierarchy import given_hierarchy
from labelgrove.plan.kmeans import balanced_kmeans
from labelgrove.plan.plan import Plan
from labelgrove.plan.tree import LANES, Divide, automatic_children, label_points
from labelgrove.split.rows import Rows
from labelgrove.train.targets import Targets
from labelgrove.train.units import Units

# Training: the tree, the meta-examples and the classifiers


def plan(method: HOMERMethod, rows: Rows, threads: int) -> Plan:
    given = method.hierarchy or method.clustering == "given"
    divide = given_hierarchy(method.hierarchy, rows) if given else by_clustering(method, rows, threads)
    return grow(rows.size.labels, divide, threads)


def grow(n_labels: int, divide: Divide, threads: int = 1) -> Plan:
    """Build the tree from the top down. It goes level by level, so that threads can share a level's nodes."""
    nodes, level = [], [np.arange(n_labels, dtype=np.int32)]  # L_root = L
    while level:
        # Distribute each node's labels L_n into disjoint subsets L_c, one for each child c.
        divided = list(zip(level, map_threads(divide, level, threads), strict=True))
        nodes += divided
        # Go on into each child that has more than one label. The others are the leaves.
        level = [L_n[child == c] for L_n, child in divided for c in np.flatnonzero(np.bincount(child) > 1)]
    return Plan.tree(n_labels, nodes)


def by_clustering(method: HOMERMethod, rows: Rows, threads: int) -> Divide:
    """Divide by balanced k means (HOMER-B), by plain k means (HOMER-K), or evenly at random (HOMER-R)."""
    how, n_labels = method.clustering, rows.size.labels
    on_features = method.cluster_on == "features" and how != "random" and n_labels > (method.k or LANES)
    W = label_points(rows.X, rows.Y, on_features, threads)

    def divide(L_n: np.ndarray) -> np.ndarray:
        k = method.k or automatic_children(len(L_n), n_labels)
        if len(L_n) <= k:  # each label gets a child of its own
            return np.arange(len(L_n))
        seed = [method.random_state, int(L_n[0]), len(L_n)]
        if how != "random":
            options = {"balanced": how == "balanced", "cosine": on_features}
            child = balanced_kmeans(W[L_n], k, method.iterations, seed, **options, threads=threads)
            if child.any():  # plain k means leaves identical labels in one cluster
                return child
        return np.random.default_rng(seed).permutation(len(L_n)) % k

    return divide


def membership(method: HOMERMethod, plan: Plan, Y: LabelTable, threads: int) -> tuple[Targets, dict]:
    # The meta-examples (x_i, Z_i): row i has the meta-label μ_c of each child c with which it shares a label.
    Z = slot_rows("meta_examples", plan, Y, threads)
    # The train stage fits h_n to the meta-examples of D_n, by binary relevance or as a label powerset.
    # D_n has the rows that share a label with L_n. Only the root, which is the first unit, has all rows.
    return Targets.of(plan, Z, on_all_rows=1, powerset=method.node_method == "lp"), {}


def assemble(method: HOMERMethod, plan: Plan, h: Units, router: None) -> "Traversal":
    return Traversal(plan, h, method.beam_width)


# Classification, for all rows x of X at once


class Traversal(LabelTree):
    """Its `plan` is the tree, and its `units` are the classifiers h_n."""

    def above(self, X: sp.csr_array, threshold: float) -> Scores:
        """The union of the leaves that x reaches, if any. Each scores as the weakest step on its path."""
        rows, labels, log_odds = Scores.join([reached for _, reached in self.walk(X, threshold)])
        return Scores(rows, labels, sigmoid(log_odds))

    def walk(self, X: sp.csr_array, threshold: float) -> Iterator[tuple[Scores, Scores]]:
        at = root(X.shape[0], np.inf)  # x starts at h_root
        while len(at.rows):
            # Ask h_n about the meta-label μ_c of each of its children.
            log_odds, best_class = self.ask(X, at)
            parent, rows, child = slots.entries(self.plan, at.rows, at.columns)
            # Forward x to child c only if μ_c is among the predictions.
            fired = np.flatnonzero(_predicted(log_odds, best_class, threshold))
            weakest = np.minimum(log_odds[fired], at.values[parent[fired]])
            entered = Scores(rows[fired], self.under[child[fired]], weakest)
            yield at, leaves(entered)
            at = inner_nodes(entered)

    def ask(self, X: sp.csr_array, at: Scores) -> tuple[np.ndarray, np.ndarray | None]:
        if not self.units.powerset:
            return slots.log_odds(self.units, X, at.rows, at.columns), None
        best_class, share = slots.votes(self.plan, self.units, X, at.rows, at.columns, True)
        share = np.clip(share, 1e-300, 1 - 1e-15)
        return np.log(share / (1 - share)), best_class


def _predicted(log_odds: np.ndarray, best_class: np.ndarray | None, threshold: float) -> np.ndarray:
    """A label powerset predicts its best class. A threshold under 0.5 adds to it; one over 0.5 trims it."""
    likely = log_odds > logit(threshold)
    if best_class is None:
        return likely
    return best_class | likely if threshold < 0.5 else best_class & (likely | (threshold == 0.5))
