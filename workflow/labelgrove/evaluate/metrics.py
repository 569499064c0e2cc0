"""Score one trial's predictions against the truth."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from labelgrove.evaluate.truth import Truth
from labelgrove.storage.sql import Table, connect, read_sql


def evaluate_trial(tables: Mapping[str, Table], truth: Truth, threads: int) -> dict[str, Table]:
    """From the tables of `predict_tables`: metrics, label_metrics, repeated_rows and new_row_metrics.

    report/schema.sql describes them. The last is there only if some test rows, but not all, are repeated.
    """
    given = {"truth": truth.table(), "predicted": tables["predictions"], "ranked": tables["rankings"]}
    if truth.ranks_every_label:
        given["true_ranks"] = tables["true_ranks"]
    n_rows, n_repeated = len(truth.rows), int(truth.repeated.sum())
    result = _measure(given, truth, n_rows, threads)
    counts = {"test_rows": n_rows, "repeated": n_repeated, "repeated_tags": truth.Y[truth.repeated].nnz}
    result["repeated_rows"] = {name: np.array([count]) for name, count in counts.items()}
    if 0 < n_repeated < n_rows:
        new = {name: _of_rows(table, truth.rows[~truth.repeated]) for name, table in given.items()}
        if ranks := new.get("true_ranks"):
            ranks.update(label_rank=ranks["new_label_rank"], overall_rank=ranks["new_overall_rank"])
        result["new_row_metrics"] = _measure(new, truth, n_rows - n_repeated, threads)["metrics"]
    return result


def _of_rows(table: Table, rows: np.ndarray) -> dict[str, np.ndarray]:
    keep = np.isin(table["instance"], rows)
    return {name: column[keep] for name, column in table.items()}


def _measure(tables: Mapping[str, Table], truth: Truth, n_rows: int, threads: int) -> dict[str, Table]:
    """`n_rows` counts every test row, including those that are in none of the tables."""
    n_labels = truth.Y.shape[1]
    sizes = {"n_rows": n_rows, "n_labels": n_labels, "n_train": truth.n_train}
    facts = {
        "sizes": {name: np.array([size], np.int64) for name, size in sizes.items()},
        "label_rows": {"label": np.arange(n_labels), "rows": truth.label_rows},
    }
    with connect({**tables, **facts}, threads) as connection:

        def query(name: str) -> dict[str, list[Any]]:
            columns = connection.execute(read_sql(__package__, name)).fetchnumpy()
            return {name: column.tolist() for name, column in columns.items()}

        connection.execute(read_sql(__package__, "macros"))
        for table in ("outcomes", "label_metrics"):
            connection.execute(f"CREATE TEMP TABLE {table} AS {read_sql(__package__, table)}")
        label_metrics = connection.execute("FROM label_metrics").fetchnumpy()
        of_sets, at_k = query("set_metrics"), query("top_metrics")
        of_whole = query("whole_metrics") if "true_ranks" in tables else {}

    # An AUC is NULL, and left out, where it is not defined.
    metrics = {name: value for name, [value] in (of_sets | of_whole).items() if value is not None}
    cutoffs = at_k.pop("k")
    for name, values in at_k.items():
        metrics |= {f"{name}_at_{k}": value for k, value in zip(cutoffs, values, strict=True)}
    metrics["one_error"] = 1 - metrics["precision_at_1"]
    return {
        "metrics": {"metric": np.array(list(metrics)), "value": np.array(list(metrics.values()))},
        "label_metrics": label_metrics,
    }
