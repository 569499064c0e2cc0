"""Extremely randomised trees (Geurts, Ernst and Wehenkel, 2006), each of which learns all labels at once.

A split is judged by how much it lowers the summed variance of the labels. The labels stay sparse throughout.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import scipy.sparse as sp

from labelgrove.combine.scores import CELLS_AT_ONCE, Ranking, Scorer
from labelgrove.numeric.arrays import from_pairs, from_rows, mostly_zero, unpack
from labelgrove.numeric.bounds import all_below, require
from labelgrove.numeric.compilation import compiled
from labelgrove.numeric.products import product
from labelgrove.numeric.threads import map_threads

MOST_TREES, FEWEST_TREES, TREE_ROWS = 150, 30, 200_000  # the last is trees x rows, between those limits
SMALLEST_LEAF = 2  # distinct rows, so that no leaf describes one training row
MOST_CELLS = 2e7  # rows x features, since the trees are grown on a dense copy of the rows
MOST_ENTRIES = 2e4  # for labels in the leaves of one tree; leaves grow larger to stay near it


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
        """Trees are slow and weak on text, whose matrix is sparse and has more features than rows."""
        return X.shape[0] * X.shape[1] <= MOST_CELLS and not (mostly_zero(X) and X.shape[1] > X.shape[0])

    @classmethod
    def fit(cls, X: sp.csr_array, Y: sp.csr_array, copies: np.ndarray, seed: int, threads: int) -> "Forest":
        """Of the rows with the same number in `copies`, only the first is used."""
        distinct = np.sort(np.unique(copies, return_index=True)[1])
        X, Y = X[distinct], Y[distinct]
        columns = np.ascontiguousarray(X.toarray().T)
        arrays = columns, *unpack(X)[:2], *unpack(Y)[:2]
        smallest = max(SMALLEST_LEAF, int(Y.nnz / MOST_ENTRIES))
        # A node draws this many cuts. In sparse rows more of them cost time and gain nothing.
        tries = 2 + round(len(columns) ** 0.5 * (1 if mostly_zero(X) else 2))
        n_trees = min(max(TREE_ROWS // len(distinct), FEWEST_TREES), MOST_TREES)

        def grow(number: int) -> tuple:
            random = np.random.default_rng([seed, number])
            left, feature, cut, leaf = _grow(*arrays, Y.shape[1], tries, smallest, random)
            weights = (1 / np.bincount(leaf)[leaf]).astype(np.float32)
            return (
                left,
                feature,
                cut,
                from_pairs(leaf, np.arange(len(leaf)), (len(left), len(leaf)), weights) @ Y,
            )

        left, feature, cut, shares = zip(*map_threads(grow, range(n_trees), threads), strict=True)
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
    x_ptr: np.ndarray,
    x_columns: np.ndarray,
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
    total, part = np.zeros(n_labels, np.int32), np.zeros(n_labels, np.int32)
    values, side = np.empty(n_rows, np.float32), np.empty(n_rows + 1, np.uint32)
    tried_at, n_nodes = np.full(n_features, -1), 1
    waiting = [(0, np.arange(n_rows).astype(np.uint32))]
    while waiting:
        node, rows = waiting.pop()
        size = len(rows)
        squares = _count(rows, y_ptr, y_labels, total, total)[0]
        best = squares / size + 1e-9
        for _ in range(tries if size >= 2 * smallest else 0):
            # The feature is that of one of the node's values, so in sparse rows it is seldom all zero.
            row = rows[int(random.random() * size)]
            if x_ptr[row] == x_ptr[row + 1]:
                continue
            column = x_columns[x_ptr[row] + int(random.random() * (x_ptr[row + 1] - x_ptr[row]))]
            if tried_at[column] == node:
                continue
            tried_at[column], low, high = node, columns[column, row], columns[column, row]
            for i in range(size):
                values[i] = value = columns[column, rows[i]]
                low, high = min(low, value), max(high, value)
            at, below = np.float32(low + random.random() * (high - low)), 0
            for i in range(size):
                below += values[i] <= at
            if smallest <= below <= size - smallest:
                # The counts of the smaller side give those of the other.
                count = 0
                for i in range(size):
                    side[count] = rows[i]
                    count += (values[i] <= at) == (2 * below <= size)
                own, shared = _count(side[:count], y_ptr, y_labels, part, total)
                part[:] = 0
                purity = own / count + (squares - 2 * shared + own) / (size - count)
                if purity > best:
                    best, left[node], feature[node], cut[node] = purity, n_nodes, column, at
        total[:] = 0
        if left[node]:
            goes_left = columns[feature[node]][rows] <= cut[node]
            waiting += [(n_nodes, rows[goes_left]), (n_nodes + 1, rows[~goes_left])]
            n_nodes += 2
        else:
            leaf[rows] = node
    return left[:n_nodes].copy(), feature[:n_nodes].copy(), cut[:n_nodes].copy(), leaf


@compiled
def _count(
    rows: np.ndarray, y_ptr: np.ndarray, y_labels: np.ndarray, counts: np.ndarray, others: np.ndarray
) -> tuple[int, int]:
    """Count the rows' labels into `counts`, which starts at zero. Return counts·counts and counts·others."""
    squares = shared = 0
    for row in rows:
        for at in range(y_ptr[row], y_ptr[row + 1]):
            label = y_labels[at]
            squares, shared = squares + 2 * counts[label] + 1, shared + others[label]
            counts[label] += 1
    return squares, shared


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
