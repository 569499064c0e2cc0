"""Follow a hierarchy that the user gives, in place of HOMER's clustering."""

from collections.abc import Hashable, Mapping, Sequence
from graphlib import CycleError, TopologicalSorter
from typing import Any

import numpy as np

from labelgrove.errors import ConfigError, DataError
from labelgrove.plan.tree import Divide
from labelgrove.split.rows import Rows


def given_hierarchy(parents: Mapping[Any, Any] | None, rows: Rows) -> Divide:
    """Follow the method's own links from child to parent, or else those of the data set."""
    if rows.names:
        by_name = {str(child): str(parent) for child, parent in (parents or rows.names["hierarchy"]).items()}
        parents = number_hierarchy(by_name, rows.names["labels"])
    if not parents:
        raise ConfigError(
            "clustering: given needs a hierarchy: a nested XML, a parent/child table or a mapping."
        )
    if not any(name in range(rows.size.labels) for link in parents.items() for name in link):
        raise ConfigError("The hierarchy holds no label. An estimator knows labels by their column numbers.")
    return by_hierarchy(parents)


def number_hierarchy(parents: Mapping[str, str], label_names: Sequence[str]) -> dict[Any, Any]:
    """Replace the names of labels by their columns. Any other name is an inner node of the hierarchy."""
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
        # Divide at the first depth where the paths differ. A label that is also a parent gets its own slot.
        for depth in range(max(map(len, own_paths))):
            number: dict[Hashable, int] = {}
            child = np.array([number.setdefault(path[: depth + 1], len(number)) for path in own_paths])
            if child.any():
                return child
        return np.zeros(1, int)

    return divide
