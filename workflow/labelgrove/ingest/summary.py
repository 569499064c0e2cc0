"""Figures that describe a data set."""

from dataclasses import dataclass

import numpy as np
import polars as pl
import scipy.sparse as sp

from labelgrove.ingest.dataset import Dataset

# A label with fewer rows than this cannot appear in each of five folds.
RARE_BELOW = 5


@dataclass(frozen=True)
class Summary:
    rows: int
    # Columns before encoding: a categorical or a text column counts once.
    features: int
    labels: int
    cardinality: float
    density: float
    distinct_labelsets: int
    # name -> rows, for labels with fewer than RARE_BELOW rows, the rarest first.
    rare_labels: dict[str, int]
    # name -> rows, for the ten most frequent labels.
    frequent_labels: dict[str, int]
    rows_without_labels: int
    # Rows with the same features as an earlier row, and how many of them have a new set of labels.
    duplicate_rows: int
    conflicting_rows: int
    # In a given split, test rows with the same features as a training row.
    test_rows_in_training: int
    missing_values: int
    # number, category and text -> how many columns there are of that kind.
    column_kinds: dict[str, int]
    # name -> why it is not a feature.
    unused_columns: dict[str, str]


def statistics(dataset: Dataset) -> dict[str, int | float]:
    (rows, labels), schema = dataset.Y.shape, dataset.features.schema
    return {
        "rows": rows,
        "features": schema.number_count + len(schema.categories) + len(schema.texts),
        "labels": labels,
        "cardinality": dataset.Y.nnz / rows,
        "density": dataset.Y.nnz / rows / labels,
        "distinct_labelsets": _distinct(_row_hashes(dataset.Y)),
    }


def summarise(dataset: Dataset) -> Summary:
    features, schema, Y = dataset.features, dataset.features.schema, dataset.Y
    counts = np.bincount(Y.indices, minlength=Y.shape[1])
    rarest, commonest = np.argsort(counts, kind="stable"), np.argsort(-counts, kind="stable")
    hashes = _row_hashes(features.numbers)
    if features.strings.width:
        hashes += features.strings.hash_rows().to_numpy()
    train = dataset.train_rows or len(dataset)
    return Summary(
        **statistics(dataset),  # type: ignore[arg-type]
        rare_labels={dataset.label_names[j]: int(counts[j]) for j in rarest[: (counts < RARE_BELOW).sum()]},
        frequent_labels={dataset.label_names[j]: int(counts[j]) for j in commonest[:10]},
        rows_without_labels=int((np.diff(Y.indptr) == 0).sum()),
        duplicate_rows=len(dataset) - _distinct(hashes),
        conflicting_rows=_distinct(hashes * np.uint64(3) + _row_hashes(Y)) - _distinct(hashes),
        test_rows_in_training=int(np.isin(hashes[train:], hashes[:train]).sum()),
        missing_values=int(np.isnan(features.numbers.data).sum())
        + sum(c.null_count() for c in features.strings),
        column_kinds={
            "number": schema.number_count,
            "category": len(schema.categories),
            "text": len(schema.texts),
        },
        unused_columns=({} if schema.id is None else {schema.id: "id"}) | schema.skipped,
    )


def _row_hashes(matrix: sp.csr_array) -> np.ndarray:
    """A 64-bit hash of each row: the sum of its entries' hashes, which wraps around."""
    entries = pl.DataFrame({"column": matrix.indices, "value": matrix.data}).hash_rows().hash().to_numpy()
    totals = np.concatenate([np.zeros(1, np.uint64), np.cumsum(entries, dtype=np.uint64)])
    return np.diff(totals[matrix.indptr])


def _distinct(hashes: np.ndarray) -> int:
    return pl.Series(hashes).n_unique()
