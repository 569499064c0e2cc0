"""Reduce a ranking of the test rows' labels to tables that are small enough to store."""

import numpy as np

from labelgrove.combine.scores import Ranking
from labelgrove.evaluate.truth import Truth
from labelgrove.numeric.arrays import owners
from labelgrove.storage.sql import Table
from labelgrove.tune.objective import is_true

TOP = 10


def ranking_tables(ranking: Ranking, truth: Truth) -> dict[str, Table]:
    """`rankings` and `true_scores` (see report/schema.sql), and `true_ranks` if every label was ranked."""
    ranking = Ranking(truth.known[ranking.labels], ranking.scores)
    rows, labels, scores = (top := ranking.take(np.arange(len(truth.rows)), TOP)).flat()
    ranks = np.tile(np.arange(1, top.labels.shape[1] + 1, dtype=np.int32), len(truth.rows))
    tables: dict[str, Table] = {
        "rankings": {"instance": truth.rows[rows], "rank": ranks, "label": labels, "score": scores}
    }
    if truth.ranks_every_label:
        whole, rows, labels = _all_scores(ranking, truth.Y.shape[1]), owners(truth.Y.indptr), truth.Y.indices
        scores = whole[rows, labels]
        tables["true_ranks"] = {**truth.table(), **_true_ranks(whole, rows, labels, truth.repeated)}
    else:
        cells = ranking.flat()
        rows, labels, scores = cells.where(is_true(cells.rows, cells.columns, truth.Y))
    order = np.lexsort((labels, truth.rows[rows]))
    true_scores = {"instance": truth.rows[rows], "label": labels, "score": scores}
    return tables | {"true_scores": {name: column[order] for name, column in true_scores.items()}}


def _all_scores(ranking: Ranking, n_labels: int) -> np.ndarray:
    """rows x the data set's labels. A label that was not ranked scores 0, and outranks none."""
    whole = np.full((len(ranking.labels), n_labels + 1), ranking.scores.min(initial=0.0))
    np.put_along_axis(whole, np.minimum(ranking.labels, n_labels), ranking.scores, axis=1)
    return whole[:, :-1]


def _true_ranks(whole: np.ndarray, rows: np.ndarray, labels: np.ndarray, repeated: np.ndarray) -> Table:
    """Where the score of each true (row, label) stands among the others.

    row_rank      how many of the row's labels score at least as high, so that a tie counts against it
    label_rank    its rank from the bottom among the label's scores, with ties sharing their mean rank
    overall_rank  the same among all scores

    The columns that start with `new_` leave out the test rows that repeat a training row.
    """
    scores = whole[rows, labels]

    def mean_ranks(among: np.ndarray) -> dict[str, np.ndarray]:
        pools = {"label_rank": (among.T, labels), "overall_rank": (among.reshape(1, -1), np.zeros_like(rows))}
        return {name: (np.add(*_places(*pool, scores)) + 1) / 2 for name, pool in pools.items()}

    of_all = mean_ranks(whole)
    of_new = mean_ranks(whole[~repeated]) if repeated.any() else of_all
    in_row = whole.shape[1] - _places(whole, rows, scores)[0]
    return {"row_rank": in_row, **of_all, **{f"new_{name}": ranks for name, ranks in of_new.items()}}


def _places(pools: np.ndarray, pool: np.ndarray, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each score, how many values in its line of `pools` are lower, and how many are no higher."""
    ordered = np.array(pools, order="C")
    ordered.sort(axis=1)

    def count(counts: np.ufunc) -> np.ndarray:
        """It is a binary search for all scores at once."""
        found = np.zeros(len(scores), np.int64)
        for bit in reversed(range(ordered.shape[1].bit_length())):
            more = np.minimum(found + 2**bit, ordered.shape[1])
            found = np.where(counts(ordered[pool, more - 1], scores), more, found)
        return found

    return count(np.less), count(np.less_equal)
