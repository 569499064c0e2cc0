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
        labels, scores = _with_unknown_labels(labels, scores, truth)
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


def _with_unknown_labels(
    labels: np.ndarray, scores: np.ndarray, truth: Truth
) -> tuple[np.ndarray, np.ndarray]:
    """A label that the model does not know scores 0, like one that it did not score, and outranks none."""
    unknown = np.setdiff1d(np.arange(truth.Y.shape[1], dtype=labels.dtype), truth.known)
    shape = len(labels), len(unknown)
    return (
        np.hstack([labels, np.broadcast_to(unknown, shape)]),
        np.hstack([scores, np.full(shape, scores.min(initial=0.0))]),
    )
