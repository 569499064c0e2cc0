"""Reduce a ranking of the test rows' labels to tables that are small enough to store."""

import numpy as np

from labelgrove.combine.scores import Ranking
from labelgrove.evaluate.truth import Truth
from labelgrove.storage.sql import Table, connect, read_sql

TOP = 10


def ranking_tables(ranking: Ranking, truth: Truth, threads: int) -> dict[str, Table]:
    """`rankings` and `true_scores` (see report/schema.sql), and `true_ranks` if every label was ranked."""
    labels, scores = truth.known[ranking.labels], ranking.scores
    tables = {"rankings": _cells(truth, labels[:, :TOP], scores[:, :TOP])}
    if truth.ranks_every_label:
        labels, scores = _whole_ranking(labels, scores, truth.Y.shape[1])
    cells = {**_cells(truth, labels, scores), "repeated": np.repeat(truth.repeated, labels.shape[1])}
    with connect({"cells": cells, "truth": truth.table()}, threads) as connection:
        connection.execute(f"CREATE TEMP TABLE true_scores AS {read_sql(__package__, 'true_scores')}")
        tables["true_scores"] = connection.execute("FROM true_scores").fetchnumpy()
        if truth.ranks_every_label:
            tables["true_ranks"] = connection.execute(read_sql(__package__, "true_ranks")).fetchnumpy()
    return tables


def _cells(truth: Truth, labels: np.ndarray, scores: np.ndarray) -> Table:
    n_rows, depth = labels.shape
    return {
        "instance": np.repeat(truth.rows, depth),
        "rank": np.tile(np.arange(1, depth + 1, dtype=np.int32), n_rows),
        "label": labels.ravel(),
        "score": scores.ravel(),
    }


def _whole_ranking(labels: np.ndarray, scores: np.ndarray, n_labels: int) -> tuple[np.ndarray, np.ndarray]:
    """A ranking of exactly the data set's labels. One that was not ranked scores 0, and outranks none."""
    whole = np.full((len(labels), n_labels + 1), scores.min(initial=0.0))
    np.put_along_axis(whole, np.minimum(labels, n_labels), scores, axis=1)
    return Ranking.of_dense(whole[:, :-1], n_labels)
