"""Extremely randomised trees (Geurts, Ernst and Wehenkel, 2006), each of which learns all labels at once.

A split is judged by how much it lowers the summed variance of the labels. The labels stay sparse throughout.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import scipy.sparse as sp

from labelgrove.combine.scores import CELLS_AT_ONCE, Ranking, Scorer
from labelgrove.numeric.arrays import from_pairs, from_rows, unpack
from labelgrove.numeric.bounds import all_below, require
from labelgrove.numeric.compilation import compiled
from labelgrove.numeric.products import product
from labelgrove.numeric.threads import map_threads

TREES = 150
SMALLEST_LEAF = 2  # distinct rows, so that no leaf describes one training row
MOST_CELLS = 2e7  # rows x features, since the trees are grown on a dense copy of the rows
MOST_ENTRIES = 2e4  # for labels in the leaves of one tree; leaves grow larger to stay near it
TRIES = 2  # a node draws a cut in this many times the square root of the number of features


@dataclass(frozen=True)
class Forest(Scorer):
    """A label scores the share of the rows in a leaf that have it, averaged over the trees.

    The nodes of all trees are numbered together. A node n sends a row to node left[n] if its value of
    feature[n] is at most cut[n], and otherwise to left[n] + 1. A leaf has left[n] = 0.
    """

    roots: np.ndarray
    left: np.ndarray
    feature: np.ndarray
    cut: np.ndarray
    shares: sp.csr_array  # nodes x labels, with entries for the leaves alone

    @staticmethod
    def suits(X: sp.csr_array) -> bool:
        return X.shape[0] * X.shape[1] <= MOST_CELLS

    @classmethod
    def fit(cls, X: sp.csr_array, Y: sp.csr_array, copies: np.ndarray, seed: int, threads: int) -> "Forest":
        """Of the rows with the same number in `copies`, only the first is used."""
        distinct = np.sort(np.unique(copies, return_index=True)[1])
        columns, Y = np.ascontiguousarray(X[distinct].toarray().T), Y[distinct]
        smallest = max(SMALLEST_LEAF, int(Y.nnz / MOST_ENTRIES))
        tries = max(1, round(TRIES * len(columns) ** 0.5))

        def grow(number: int) -> tuple:
            random = np.random.default_rng([seed, number])
            left, feature, cut, leaf = _grow(columns, *unpack(Y)[:2], Y.shape[1], tries, smallest, random)
            weights = (1 / np.bincount(leaf)[leaf]).astype(np.float32)
            return (
                left,
                feature,
                cut,
                from_pairs(leaf, np.arange(len(leaf)), (len(left), len(leaf)), weights) @ Y,
            )

        left, feature, cut, shares = zip(*map_threads(grow, range(TREES), threads), strict=True)
        roots = np.cumsum([0, *map(len, left[:-1])], dtype=np.int32)
        left = tuple(np.where(own > 0, own + root, 0) for own, root in zip(left, roots, strict=True))
        return cls(
            roots, np.hstack(left), np.hstack(feature), np.hstack(cut), sp.vstack(shares, format="csr")
        )

    @property
    def chunk_rows(self) -> int:
        return max(1, CELLS_AT_ONCE // max(self.shares.shape[1], self._width))

    @cached_property
    def _width(self) -> int:
        return int(self.feature.max()) + 1

    def top(self, X: sp.csr_array, k: int) -> Ranking:
        leaves = _descend(X[:, : self._width].toarray(), self.roots, self.left, self.feature, self.cut)
        counts, ones = np.full(len(leaves), len(self.roots)), np.ones(leaves.size, np.float32)
        reached = from_rows(counts, leaves.ravel(), ones, len(self.left))
        return Ranking.of_dense(product(reached, self.shares) / len(self.roots), k)

    def check(self, n_features: int, n_labels: int) -> None:
        nodes = np.arange(len(self.left))
        require(self.shares.shape == (len(nodes), n_labels), "leaves")
        require(self.feature.shape == self.cut.shape == nodes.shape, "trees")
        require(all_below(self.roots, len(nodes)) and all_below(self.feature, n_features), "trees")
        # Children come after their parent, so every descent ends.
        inner = self.left > 0
        require(all_below(self.left, max(len(nodes) - 1, 1)) and (self.left > nodes)[inner].all(), "trees")


@compiled
def _grow(
    columns: np.ndarray,
    y_ptr: np.ndarray,
    y_labels: np.ndarray,
    n_labels: int,
    tries: int,
    smallest: int,
    random: np.random.Generator,
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """One tree's `left`, `feature` and `cut`, and the leaf of each row. `columns` is features x rows."""
    n_features, n_rows = columns.shape
    left, feature = np.zeros(2 * n_rows, np.int32), np.zeros(2 * n_rows, np.int32)
    cut, leaf = np.zeros(2 * n_rows, np.float32), np.zeros(n_rows, np.int32)
    total, part = np.zeros(n_labels, np.int64), np.zeros(n_labels, np.int64)
    order, buffer, n_nodes = np.arange(n_features), np.empty(n_rows, np.float32), 1
    # A waiting node has its rows, and how many features at the start of `order` are constant in them.
    waiting = [(0, np.arange(n_rows), 0)]
    while waiting:
        node, rows, constant = waiting.pop()
        leaf[rows], size = node, len(rows)
        if size < 2 * smallest:
            continue
        squares = _count(rows, y_ptr, y_labels, total, total)[0]
        best, values, drawn = squares / size + 1e-9, buffer[:size], constant
        while drawn < min(constant + tries, n_features):
            other = drawn + int(random.random() * (n_features - drawn))
            order[drawn], order[other] = order[other], order[drawn]
            column, drawn = order[drawn], drawn + 1
            low, high = np.float32(np.inf), np.float32(-np.inf)
            for i in range(size):
                values[i] = columns[column, rows[i]]
                low, high = min(low, values[i]), max(high, values[i])
            if low == high:
                order[drawn - 1], order[constant] = order[constant], column
                constant += 1
                continue
            at = np.float32(low + random.random() * (high - low))
            below = 0
            for value in values:
                below += value <= at
            if smallest <= below <= size - smallest:
                # The counts of the smaller side give those of the other.
                side = rows[(values <= at) == (2 * below <= size)]
                own, shared = _count(side, y_ptr, y_labels, part, total)
                _clear(side, y_ptr, y_labels, part)
                purity = own / len(side) + (squares - 2 * shared + own) / (size - len(side))
                if purity > best:
                    best, left[node], feature[node], cut[node] = purity, n_nodes, column, at
        _clear(rows, y_ptr, y_labels, total)
        if left[node]:
            goes_left = columns[feature[node]][rows] <= cut[node]
            waiting.append((n_nodes, rows[goes_left], constant))
            waiting.append((n_nodes + 1, rows[~goes_left], constant))
            n_nodes += 2
    return left[:n_nodes].copy(), feature[:n_nodes].copy(), cut[:n_nodes].copy(), leaf


@compiled
def _count(
    rows: np.ndarray, y_ptr: np.ndarray, y_labels: np.ndarray, counts: np.ndarray, others: np.ndarray
) -> tuple[int, int]:
    """Count the rows' labels into `counts`, which starts at zero. Return counts·counts and counts·others."""
    squares = shared = 0
    for row in rows:
        for label in y_labels[y_ptr[row] : y_ptr[row + 1]]:
            squares, shared = squares + 2 * counts[label] + 1, shared + others[label]
            counts[label] += 1
    return squares, shared


@compiled
def _clear(rows: np.ndarray, y_ptr: np.ndarray, y_labels: np.ndarray, counts: np.ndarray) -> None:
    for row in rows:
        for label in y_labels[y_ptr[row] : y_ptr[row + 1]]:
            counts[label] = 0


@compiled
def _descend(
    X: np.ndarray, roots: np.ndarray, left: np.ndarray, feature: np.ndarray, cut: np.ndarray
) -> np.ndarray:
    """rows x trees: the leaf that each row reaches."""
    leaves = np.empty((len(X), len(roots)), np.int32)
    for tree, root in enumerate(roots):
        for row in range(len(X)):
            node = root
            while left[node]:
                node = left[node] + (X[row, feature[node]] > cut[node])
            leaves[row, tree] = node
    return leaves
