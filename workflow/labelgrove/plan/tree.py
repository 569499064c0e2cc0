"""What HOMER's clustering offers beyond the paper: a number of children, and labels described by features."""

import math
from collections.abc import Callable

import numpy as np
import scipy.sparse as sp

from labelgrove.plan.profiles import label_profiles

LANES = 32  # the solver trains this many children at once

# A function from a node's labels to the child that each one goes to, numbered from 0.
Divide = Callable[[np.ndarray], np.ndarray]


def automatic_children(n_labels: int, all_labels: int) -> int:
    """The k of a node with `n_labels`. Wide, shallow trees rank best, and the solver makes them cheap."""
    last_width = LANES * min(max(1, round(2 * math.sqrt(all_labels) / LANES)), 10)
    if n_labels <= last_width:
        return n_labels
    last_nodes = math.ceil(n_labels / last_width)
    return math.ceil(last_nodes ** (1 / math.ceil(math.log(last_nodes, 4 * LANES))))


def label_points(X: sp.csr_array, Y: sp.csr_array, on_features: bool, threads: int) -> sp.csr_array:
    """One point per label to cluster: its profile of features, or as in the paper its column of Y."""
    return label_profiles(X, Y, threads) if on_features else Y.T.tocsr().astype(np.float32)
