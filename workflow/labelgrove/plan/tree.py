"""HOMER's label tree: grown by clustering, or given by the user."""

import math
from collections.abc import Callable, Hashable, Mapping, Sequence
from graphlib import CycleError, TopologicalSorter
from typing import Any

import numpy as np
import scipy.sparse as sp

from labelgrove.errors import DataError
from labelgrove.numeric.arrays import pointers
from labelgrove.numeric.threads import map_threads
from labelgrove.plan.kmeans import balanced_kmeans
from labelgrove.plan.plan import Plan

LANES = 32  # as many children as the solver trains at once

# From a node's labels to the child that each one goes to, numbered from 0.
Divide = Callable[[np.ndarray], np.ndarray]


def grow(n_labels: int, divide: Divide, threads: int = 1) -> Plan:
    """One unit per node with several labels, level by level from the root."""
    level, labels, slot_sizes, n_slots = [np.arange(n_labels, dtype=np.int32)], [], [], []
    while level:
        nodes, level = level, []
        for node, child in zip(nodes, map_threads(divide, nodes, threads), strict=True):
            ordered, sizes = node[np.argsort(child, kind="stable")], np.bincount(child)
            labels.append(ordered)
            slot_sizes.append(sizes)
            n_slots.append(len(sizes))
            if len(sizes) < len(node):
                level += [part for part in np.split(ordered, np.cumsum(sizes)[:-1]) if len(part) > 1]
    sizes = np.concatenate(slot_sizes)
    child = np.where(sizes > 1, np.cumsum(sizes > 1), -1).astype(np.int32)
    return Plan(n_labels, pointers(n_slots), pointers(sizes), np.concatenate(labels), child)


def automatic_children(n_labels: int, all_labels: int) -> int:
    """For a node of `n_labels`. Wide, shallow trees rank best, and the solver makes them cheap."""
    last_width = LANES * min(max(1, round(2 * math.sqrt(all_labels) / LANES)), 10)
    if n_labels <= last_width:
        return n_labels
    last_nodes = math.ceil(n_labels / last_width)
    return math.ceil(last_nodes ** (1 / math.ceil(math.log(last_nodes, 4 * LANES))))


def by_clustering(
    points: sp.csr_array, k: int | None, how: str, cosine: bool, iterations: int, seed: int
) -> Divide:
    """The paper's HOMER-B, -K and -R: `how` is balanced, kmeans or random. `points` has one row per label."""

    def divide(labels: np.ndarray) -> np.ndarray:
        children = k or automatic_children(len(labels), points.shape[0])
        if len(labels) <= children:
            return np.arange(len(labels))
        node_seed = [seed, int(labels[0]), len(labels)]
        if how != "random":
            options = {"balanced": how == "balanced", "cosine": cosine}
            cluster = balanced_kmeans(points[labels], children, iterations, node_seed, **options)
            if cluster.any():  # k-means cannot part identical labels
                return cluster
        return np.random.default_rng(node_seed).permutation(len(labels)) % children

    return divide


def number_hierarchy(parents: Mapping[str, str], label_names: Sequence[str]) -> dict[Any, Any]:
    """Replace the names of labels by their columns. Other names stand for groups."""
    column = {name: i for i, name in enumerate(label_names)}
    return {column.get(child, child): column.get(parent, parent) for child, parent in parents.items()}


def by_hierarchy(parents: Mapping[Hashable, Hashable]) -> Divide:
    """Follow child -> parent links. Labels with no parent hang from the root."""
    try:
        order = list(TopologicalSorter({child: [parent] for child, parent in parents.items()}).static_order())
    except CycleError as error:
        raise DataError(f"The hierarchy has a cycle: {' > '.join(map(str, error.args[1]))}.") from None
    paths: dict[Hashable, tuple[Hashable, ...]] = {}
    for name in order:
        paths[name] = (*paths[parents[name]], name) if name in parents else (name,)

    def divide(labels: np.ndarray) -> np.ndarray:
        own_paths = [paths.get(label, (label,)) for label in labels.tolist()]
        # The first depth at which the paths part. A label that is also a parent gets a slot of its own there.
        for depth in range(max(map(len, own_paths))):
            number: dict[Hashable, int] = {}
            child = np.array([number.setdefault(path[: depth + 1], len(number)) for path in own_paths])
            if child.any():
                return child
        return np.zeros(1, int)

    return divide
