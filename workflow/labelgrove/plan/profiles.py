"""Describe each label by the features of its rows, so that rare labels too have something to cluster on."""

import numpy as np
import scipy.sparse as sp

from labelgrove.features.scaling import unit_rows
from labelgrove.numeric.arrays import from_pairs, owners, squared_norms, unpack, with_values
from labelgrove.numeric.compilation import compiled
from labelgrove.numeric.threads import map_threads

KEPT = 64  # a profile keeps only this many of its largest features, which makes clustering cheap
FEW_ROWS, KEYWORDS = 5, 8  # in a saved model, a label with fewer distinct rows has only this many features
_CLOSEST = 0.75  # the largest cosine that those features may have with one of the label's rows


def label_profiles(X: sp.csr_array, Y: sp.csr_array, threads: int = 1) -> sp.csr_array:
    """labels x features: the sum of each label's rows, cut to its largest values, at unit length."""
    ptr, rows, _ = unpack(Y.tocsc())
    step = max(64, Y.shape[1] // (8 * threads))

    def piece(start: int) -> sp.csr_array:
        labels = ptr[start : start + step + 1]
        return sp.csr_array(_profiles(*unpack(X), X.shape[1], labels, rows), (len(labels) - 1, X.shape[1]))

    profiles = sp.vstack(map_threads(piece, range(0, Y.shape[1], step), threads), format="csr")
    profiles.sort_indices()
    return profiles


def discreet_profiles(X: sp.csr_array, Y: sp.csr_array) -> sp.csr_array:
    """Profiles that a saved model may hold, since none of them reveals a training row.

    A repeated row counts once. The sum of a few rows would spell them out, so a label with few rows keeps
    only its largest features, and fewer of them if they make up most of a short row.
    """
    rows, labels, norms = owners(Y.indptr), Y.indices, np.sqrt(squared_norms(X))
    # Rows count as repeats if they have the same features, whatever the values.
    pattern = sp.csr_array((np.ones(X.nnz), X.indices, X.indptr), X.shape)
    marks = pattern @ np.random.default_rng(0).random(X.shape[1])
    _, distinct = np.unique(labels + 1j * marks[rows], return_index=True)
    rows, labels = rows[distinct], labels[distinct]
    profiles = label_profiles(X, from_pairs(rows, labels, Y.shape))

    rare, owner = np.bincount(labels, minlength=Y.shape[1]) < FEW_ROWS, owners(profiles.indptr)
    rank = np.empty(profiles.nnz, int)  # 0 for each profile's largest feature, 1 for the next, and so on
    rank[np.lexsort((-np.abs(profiles.data), owner))] = np.arange(profiles.nnz) - profiles.indptr[owner]
    counts = np.minimum(np.diff(profiles.indptr), np.where(rare, KEYWORDS, KEPT))
    rows, labels = rows[rare[labels]], labels[rare[labels]]
    while True:
        counts[rare & (counts == 1)] = 0  # a single word may be the whole of any row
        cut = unit_rows(with_values(profiles, profiles.data * (rank < counts[owner])))
        too_close = cut[labels].multiply(X[rows]).sum(axis=1) > _CLOSEST * norms[rows]
        if not too_close.any():
            return cut
        counts[labels[too_close]] //= 2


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
