"""Rank training rows as a tree of SVMs would if it had not seen them, without fitting it again.

Under the squared hinge loss, leaving a row out widens its shortfall from the margin by the factor
1 + x' (I / 2C + A'A)^-1 x, where A holds the other rows that fall short. Here A'A is taken as diagonal, and
as a fixed share of that of all the node's rows. The scores are too rough to report, but set a threshold well.
"""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import scipy.sparse as sp

from labelgrove.combine import slots
from labelgrove.combine.model import by_chunk
from labelgrove.combine.scores import Ranking
from labelgrove.numeric.arrays import from_pairs, owners, unpack
from labelgrove.numeric.compilation import compiled
from labelgrove.tune.objective import is_true

SHORT_SHARE = 0.25  # of a node's rows are taken to fall short; from 0.1 to 0.5 the thresholds serve alike
ENOUGH_LABELS, FEWEST_ROWS = 2000, 300  # the rows that are ranked have about this many true labels


def rank_left_out(
    tree: Any,
    C: float,
    X: sp.csr_array,
    Y: sp.csr_array,
    slot_rows: sp.csr_array,
    copies: np.ndarray,
    threads: int,
) -> tuple[Ranking, sp.csr_array]:
    """The rankings and the labels of some rows. Row i occurs `copies[i]` times, and all are left out."""
    n_rows, per_row = X.shape[0], max(Y.nnz / X.shape[0], 0.1)
    sample = np.sort(
        np.random.default_rng(0).permutation(n_rows)[: max(FEWEST_ROWS, int(ENOUGH_LABELS / per_row))]
    )
    nodes = np.append(owners(tree.plan.slot_ptr)[owners(slot_rows.indptr)], np.zeros(n_rows, np.int32))
    node_rows = from_pairs(
        nodes, np.append(slot_rows.indices, np.arange(n_rows)), (tree.plan.n_units, n_rows)
    )
    wanted = np.zeros(n_rows)
    wanted[sample] = copies[sample]
    widening = _widening(*unpack(X), X.shape[1], *unpack(node_rows)[:2], wanted, C)
    by_row = sp.csr_array((widening, node_rows.indices, node_rows.indptr), node_rows.shape).T.tocsr()[sample]
    row_slots, depth = slot_rows.T.tocsr()[sample], min(Y.shape[1], max(8, int(4 * per_row)))

    def rank(chunk: sp.csr_array, rows: slice) -> Ranking:
        return replace(tree, units=_Forgetting(tree, by_row[rows], row_slots[rows])).top(chunk, depth)

    return Ranking.join(by_chunk(tree, rank, X[sample], threads)), Y[sample]


@dataclass(frozen=True)
class _Forgetting:
    """It stands in for a tree's units, and takes from each margin what the row itself had put in."""

    tree: Any
    widening: sp.csr_array  # rows x nodes; 0 where the node did not learn from the row
    row_slots: sp.csr_array

    def __getattr__(self, name: str) -> Any:
        return getattr(self.tree.units, name)

    def margins(self, X: sp.csr_array, rows: np.ndarray, nodes: np.ndarray) -> np.ndarray:
        margins, widening = self.tree.units.margins(X, rows, nodes), self.widening[rows, nodes]
        pair, entry_rows, slot = slots.entries(self.tree.plan, rows, nodes)
        own = np.flatnonzero((widening > 0)[pair])
        sign = np.where(is_true(entry_rows[own], slot[own], self.row_slots), 1, -1)
        margins[own] -= sign * np.clip(1 - sign * margins[own], 0, 3) * widening[pair[own]]
        return margins


@compiled
def _widening(
    x_ptr: np.ndarray,
    x_columns: np.ndarray,
    x_values: np.ndarray,
    n_features: int,
    node_ptr: np.ndarray,
    node_rows: np.ndarray,
    copies: np.ndarray,
    C: float,
) -> np.ndarray:
    """For each row of each node, the factor above less 1. It is left at 0 for a row whose `copies` is 0."""
    result, squares = np.zeros(len(node_rows)), np.zeros(n_features)
    for node in range(len(node_ptr) - 1):
        for row in node_rows[node_ptr[node] : node_ptr[node + 1]]:
            for p in range(x_ptr[row], x_ptr[row + 1]):
                squares[x_columns[p]] += x_values[p] * np.float64(x_values[p])
        for entry in range(node_ptr[node], node_ptr[node + 1]):
            row = node_rows[entry]
            if copies[row]:
                for p in range(x_ptr[row], x_ptr[row + 1]):
                    own = copies[row] * x_values[p] * x_values[p]
                    result[entry] += own / (0.5 / C + SHORT_SHARE * max(squares[x_columns[p]] - own, 0))
        squares[:] = 0
    return result
