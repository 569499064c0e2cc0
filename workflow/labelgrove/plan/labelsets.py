"""Flat plans: blocks of labels, and RAkEL's random labelsets."""

import math
import warnings
from collections.abc import Iterator

import numpy as np

from labelgrove.plan.plan import Plan


def blocks(labels: np.ndarray, size: int) -> Plan:
    """Cut `labels`, an ordering of all labels, into units of `size`. The last may be smaller."""
    return Plan.flat(len(labels), labels, np.diff([*range(0, len(labels), size), len(labels)]))


def disjoint_labelsets(n_labels: int, size: int, seed: int) -> Plan:
    return blocks(np.random.default_rng(seed).permutation(n_labels), size)


def _draws(n_labels: int, size: int, seed: int) -> Iterator[np.ndarray]:
    """Yield labelsets for ever. The first ones cover all labels, and the rest are drawn independently."""
    rng = np.random.default_rng(seed)
    yield from np.resize(rng.permutation(n_labels), (math.ceil(n_labels / size), size))
    while True:
        yield rng.choice(n_labels, size, replace=False)


def random_labelsets(n_labels: int, size: int, count: int | None, seed: int) -> Plan:
    """`count` distinct labelsets, by default two per label. A larger count only adds to the end."""
    size = min(size, n_labels)
    existing = math.comb(n_labels, size)
    if count is not None and count > existing:
        message = f"n_models is {count}, but {n_labels} labels have only {existing} labelsets of size {size}"
        warnings.warn(f"{message}; using them all.", stacklevel=2)
    count = min(count or 2 * n_labels, existing)

    labelsets: dict[tuple[int, ...], None] = {}
    draws = _draws(n_labels, size, seed)
    while len(labelsets) < count:
        labelsets[tuple(sorted(next(draws).tolist()))] = None
    return Plan.flat(n_labels, np.ravel(list(labelsets)), np.full(count, size))
