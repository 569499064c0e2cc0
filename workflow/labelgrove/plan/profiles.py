"""Describe each label by the features of its rows, so that rare labels too have something to cluster on."""

import numpy as np
import scipy.sparse as sp

from labelgrove.numeric.arrays import unpack
from labelgrove.numeric.compilation import compiled
from labelgrove.numeric.threads import map_threads

KEPT = 64  # the largest features of a profile carry its direction, and bound the cost of clustering
_LABELS_PER_PIECE = 1024


def label_profiles(X: sp.csr_array, Y: sp.csr_array, threads: int = 1) -> sp.csr_array:
    """labels x features: the sum of each label's rows, cut to its largest values, at unit length."""
    ptr, rows, _ = unpack(Y.tocsc())

    def piece(start: int) -> sp.csr_array:
        labels = ptr[start : start + _LABELS_PER_PIECE + 1]
        return sp.csr_array(_profiles(*unpack(X), X.shape[1], labels, rows), (len(labels) - 1, X.shape[1]))

    profiles = sp.vstack(map_threads(piece, range(0, Y.shape[1], _LABELS_PER_PIECE), threads), format="csr")
    profiles.sort_indices()
    return profiles


@compiled
def _profiles(
    x_ptr: np.ndarray,
    x_columns: np.ndarray,
    x_values: np.ndarray,
    n_features: int,
    label_ptr: np.ndarray,
    rows: np.ndarray,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    n_labels = len(label_ptr) - 1
    ptr = np.zeros(n_labels + 1, np.int32)
    columns, values = np.empty(n_labels * KEPT, np.int32), np.empty(n_labels * KEPT, np.float32)
    total = np.zeros(n_features)
    best, best_size = np.empty(KEPT + 1, np.int32), np.empty(KEPT + 1)
    for label in range(n_labels):
        own_rows = rows[label_ptr[label] : label_ptr[label + 1]]
        for row in own_rows:
            for p in range(x_ptr[row], x_ptr[row + 1]):
                total[x_columns[p]] += x_values[p]

        count = 0
        for row in own_rows:
            for p in range(x_ptr[row], x_ptr[row + 1]):
                value, total[x_columns[p]] = total[x_columns[p]], 0
                if value != 0:
                    at, count = count, min(count + 1, KEPT)
                    while at > 0 and abs(best_size[at - 1]) < abs(value):
                        best[at], best_size[at] = best[at - 1], best_size[at - 1]
                        at -= 1
                    best[at], best_size[at] = x_columns[p], value

        square = 0.0
        for i in range(count):
            square += best_size[i] ** 2
        for i in range(count):
            columns[ptr[label] + i], values[ptr[label] + i] = best[i], best_size[i] / np.sqrt(square)
        ptr[label + 1] = ptr[label] + count
    return values[: ptr[-1]], columns[: ptr[-1]], ptr
