"""Every contestant's accuracy, by the same code."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import scipy.sparse as sp

PRECISIONS = {"P@1": 1, "P@3": 3, "P@5": 5}
F1_SCORES = ("micro-F1", "macro-F1")


def precisions(ranking: Sequence[Sequence[int]], truth: sp.csr_matrix) -> dict[str, float]:
    """A ranking shorter than k misses its empty places."""
    rows = list(zip(ranking, map(set, truth.tolil().rows), strict=True))
    return {
        name: sum(len(labels.intersection(best[:k])) for best, labels in rows) / (k * len(rows))
        for name, k in PRECISIONS.items()
    }


def f1_scores(predicted: Any, truth: sp.csr_matrix) -> dict[str, float]:
    """Macro-F1 counts 0/0 as 0. `predicted` may lack the last columns of `truth`."""
    predicted = sp.csr_matrix(predicted, dtype=np.float64)
    predicted.resize(truth.shape)
    hits, sizes = (np.ravel(matrix.sum(axis=0)) for matrix in (predicted.multiply(truth), predicted + truth))
    micro, macro = 2 * hits.sum() / sizes.sum(), np.mean(2 * hits / np.maximum(sizes, 1))
    return dict(zip(F1_SCORES, (float(micro), float(macro)), strict=True))
