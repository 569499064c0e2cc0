"""Score one trial's predictions against the truth."""

import numpy as np

from labelgrove.storage.sql import Table, connect, read_sql

PACKAGE = "labelgrove.evaluate"


def evaluate(
    truth: Table, predicted: Table, ranked: Table, n_rows: int, n_labels: int, threads: int = 1
) -> tuple[dict[str, float], dict[str, np.ndarray]]:
    """The overall metrics, and the table (label, tp, fp, fn, precision, recall, f1).

    `truth` and `predicted` hold distinct (instance, label) pairs, and `ranked` holds (instance, rank, label)
    for ranks 1 to at most 5. `n_rows` counts every test row, including those in none of the tables.
    """
    sizes = {"n_rows": np.array([n_rows], np.int64), "n_labels": np.array([n_labels], np.int64)}
    tables = {"truth": truth, "predicted": predicted, "ranked": ranked, "sizes": sizes}
    with connect(tables, threads) as connection:
        connection.execute(read_sql(PACKAGE, "macros"))
        for table in ("outcomes", "label_metrics"):
            connection.execute(f"CREATE TEMP TABLE {table} AS {read_sql(PACKAGE, table)}")
        label_metrics = connection.execute("FROM label_metrics").fetchnumpy()
        of_sets = connection.execute(read_sql(PACKAGE, "set_metrics")).fetchnumpy()
        of_rankings = connection.execute(read_sql(PACKAGE, "ranking_metrics")).fetchall()

    metrics = {name: float(column[0]) for name, column in of_sets.items()}
    metrics |= {f"precision_at_{k}": precision for k, precision, _ in of_rankings}
    metrics |= {f"ndcg_at_{k}": ndcg for k, _, ndcg in of_rankings}
    return metrics, {name: np.asarray(column) for name, column in label_metrics.items()}
