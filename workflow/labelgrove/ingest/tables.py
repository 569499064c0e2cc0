"""A data set as a folder of Parquet tables, which the later stages and users' own queries read.

labels.parquet           label, name
instance_labels.parquet  instance, label
features.parquet         instance, then the id and the raw columns
feature_values.parquet   instance, feature, value: the numbers of a sparse file
split_by.parquet         groups, folds or times: one row for each training row, if an option asks for it
label_texts.parquet      label, name, text, shown: if the option `label_texts` is set
dataset.json             the schema, the given split and the hierarchy
"""

import json
from os import PathLike
from pathlib import Path

import numpy as np
import polars as pl
import scipy.sparse as sp

from labelgrove.ingest.dataset import Dataset, Features
from labelgrove.ingest.schema import Schema
from labelgrove.numeric.arrays import canonical, from_rows, owners


def save_dataset(dataset: Dataset, folder: str | PathLike[str]) -> None:
    folder, features, Y = Path(folder), dataset.features, dataset.Y
    columns = features.frame()
    row_number = "instance"
    while row_number in columns.columns:
        row_number += "_"
    tables = {
        "labels": {
            "label": np.arange(Y.shape[1], dtype=np.int32),
            "name": pl.Series(dataset.label_names, dtype=pl.String),
        },
        "instance_labels": {"instance": owners(Y.indptr), "label": Y.indices},
        "features": {row_number: np.arange(len(dataset), dtype=np.int32), **columns.to_dict()},
    }
    if features.schema.sparse:
        block = features.numbers
        tables["feature_values"] = {
            "instance": owners(block.indptr),
            "feature": block.indices,
            "value": block.data,
        }
    for name in ("groups", "folds", "times"):
        if (codes := getattr(dataset, name)) is not None:
            tables["split_by"] = {name: codes}
    if dataset.label_texts is not None:
        tables["label_texts"] = dataset.label_texts.to_dict()
    folder.mkdir(parents=True, exist_ok=True)
    for name, table in tables.items():
        pl.DataFrame(table).write_parquet(folder / f"{name}.parquet", compression="lz4")
    facts = {
        "schema": vars(features.schema),
        "declared_labels": dataset.declared_labels,
        "train_rows": dataset.train_rows,
        "hierarchy": dataset.hierarchy,
        "split_by": "split_by" in tables,
        "label_texts": "label_texts" in tables,
    }
    (folder / "dataset.json").write_text(json.dumps(facts), encoding="utf-8")


def load_dataset(folder: str | PathLike[str]) -> Dataset:
    def table(name: str) -> pl.DataFrame:
        return pl.read_parquet(Path(folder, f"{name}.parquet"), glob=False)

    facts = json.loads(Path(folder, "dataset.json").read_text(encoding="utf-8"))
    schema, columns = Schema(**facts.pop("schema")), table("features")
    rows, names = columns.height, table("labels")["name"].to_list()
    if schema.sparse:
        numbers = _matrix(table("feature_values"), rows, schema.number_count)
    else:
        numbers = canonical(columns[schema.numbers].to_numpy() if schema.numbers else np.zeros((rows, 0)))
    strings = pl.DataFrame([columns[name] for name in (*schema.categories, *schema.texts)])
    features = Features(schema, numbers, strings, None if schema.id is None else columns[schema.id])
    Y = _matrix(table("instance_labels").with_columns(value=pl.lit(1, pl.Int32)), rows, len(names))
    if facts.pop("split_by"):
        facts |= {codes.name: codes.to_numpy() for codes in table("split_by")}
    facts["label_texts"] = table("label_texts") if facts["label_texts"] else None
    return Dataset(features, Y, names, **facts)


def _matrix(entries: pl.DataFrame, rows: int, width: int) -> sp.csr_array:
    instance, column, value = (series.to_numpy() for series in entries)
    return from_rows(
        np.diff(np.searchsorted(instance, np.arange(rows + 1, dtype=np.int32))), column, value, width
    )
