"""Iterative stratification (Sechidis, Tsoumakas and Vlahavas 2011).

Take the label with the fewest rows left, and give each of its rows to the fold that has the fewest of
that label; among those, to the smallest fold; among those, to any. Beyond the paper, a fold that has
its share of rows takes no more, so that sizes differ by at most one.
"""

import numpy as np
import scipy.sparse as sp

from labelgrove.numeric.compilation import compiled


def stratified_folds(Y: sp.csr_array, folds: int, rng: np.random.Generator) -> np.ndarray:
    """The fold of each row. Rows are taken in the order given, so shuffle them first."""
    by_row = sp.csr_array(Y != 0)
    by_label = by_row.tocsc()
    arrays = [
        a.astype(np.int32, copy=False)
        for a in (by_row.indptr, by_row.indices, by_label.indptr, by_label.indices)
    ]
    return _assign(*arrays, folds, rng.integers(folds, size=Y.shape[0]))


@compiled
def _assign(
    row_starts: np.ndarray,
    row_labels: np.ndarray,
    label_starts: np.ndarray,
    label_rows: np.ndarray,
    folds: int,
    first_choice: np.ndarray,
) -> np.ndarray:
    rows, labels = len(row_starts) - 1, len(label_starts) - 1
    fold_of = np.full(rows, -1, np.int32)
    # The line after the last label's stays zero, and serves the rows that have no label.
    held = np.zeros((labels + 1, folds), np.int32)
    sizes = np.zeros(folds, np.int32)

    # The labels sorted by their rows left. Those with c left start at first_with[c], so a label whose
    # count falls is moved by one swap, and the whole pass is linear in the entries of Y.
    left = np.empty(labels, np.int32)
    first_with = np.zeros(rows + 3, np.int32)
    for label in range(labels):
        left[label] = label_starts[label + 1] - label_starts[label]
        first_with[left[label] + 2] += 1
    for count in range(1, rows + 3):
        first_with[count] += first_with[count - 1]
    queue, place = np.empty(labels, np.int32), np.empty(labels, np.int32)
    for label in range(labels):
        place[label] = first_with[left[label] + 1]
        queue[place[label]] = label
        first_with[left[label] + 1] += 1

    while first_with[1] < labels:
        rarest = queue[first_with[1]]
        for row in label_rows[label_starts[rarest] : label_starts[rarest + 1]]:
            if fold_of[row] >= 0:
                continue
            fold_of[row] = _take_fold(held[rarest], sizes, rows, first_choice[row])
            for label in row_labels[row_starts[row] : row_starts[row + 1]]:
                held[label, fold_of[row]] += 1
                front = first_with[left[label]]
                other = queue[front]
                queue[front], queue[place[label]] = label, other
                place[other], place[label] = place[label], front
                first_with[left[label]] += 1
                left[label] -= 1
    for row in range(rows):
        if fold_of[row] < 0:
            fold_of[row] = _take_fold(held[labels], sizes, rows, first_choice[row])
    return fold_of


@compiled
def _take_fold(held: np.ndarray, sizes: np.ndarray, rows: int, first_choice: int) -> int:
    """Count one more row in the fold with room that holds least of a label, and return that fold."""
    folds, best = len(sizes), -1
    for step in range(folds):
        fold = (first_choice + step) % folds
        has_room = sizes[fold] < (rows - fold + folds - 1) // folds
        if has_room and (
            best < 0 or held[fold] < held[best] or (held[fold] == held[best] and sizes[fold] < sizes[best])
        ):
            best = fold
    sizes[best] += 1
    return best
