"""Gather every trial's tables into results.duckdb, metrics.csv and timings.csv."""

import csv
import json
import shutil
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypedDict

import duckdb

from labelgrove.report.escape import spreadsheet_safe
from labelgrove.storage.sql import read_parquet, read_sql

Rows = Sequence[Sequence[Any]]
Trials = Sequence[tuple[str, str, Sequence[str | Path]]]


class DatasetEntry(TypedDict):
    name: str
    synthetic: bool
    scaling: str
    files: list[str]  # each input's path as the config gives it, in the order of the hashes in summary.json
    ingest: str  # the folder of the data set's tables
    test_rows: str  # a Parquet file, which may have an unused_rows.parquet beside it
    split: str  # see the table `splits` in schema.sql


class MethodEntry(TypedDict):
    name: str
    kind: str
    family: str
    settings: dict[str, Any]
    swept: Sequence[tuple[str, Any]]


# The joins that fed training, and the methods that each was run for.
_JOINS = {
    "member_examples": "kind <> 'homer'",
    "z_matrix": "kind = 'frakel'",
    "meta_examples": "kind = 'homer'",
}
_ONLY_FOR_MEASURES = {"true_ranks"}


def write_database(
    folder: Path,
    datasets: Sequence[DatasetEntry],
    methods: Sequence[MethodEntry],
    trials: Trials,
    skipped: Rows,
    published: Rows,
    provenance: Rows,
    threads: int,
) -> None:
    """`trials` lists (dataset, method, Parquet files), and each file is added to the table of its stem."""
    # DuckDB misplaces its log if the path has a question mark, so such a database is built elsewhere.
    with TemporaryDirectory(dir=None if "?" in str(folder.resolve()) else folder) as scratch:
        path = Path(scratch, "results.duckdb")
        with duckdb.connect(
            path, config={"threads": threads, "storage_compatibility_version": "v1.0.0"}
        ) as db:
            db.execute("BEGIN")
            db.execute(read_sql(__package__, "schema"))
            for table, rows in (("skipped", skipped), ("published", published), ("provenance", provenance)):
                _insert(db, table, rows)
            _add_methods(db, methods)
            for position, dataset in enumerate(datasets):
                _add_dataset(db, position, dataset)
            _add_trials(db, trials)
            _finish(db)
            db.execute("COMMIT")
            db.execute("CHECKPOINT")  # closing would do it too, but says nothing if the disk is full
            for table in ("metrics", "timings"):
                _export(db, table, folder / f"{table}.csv")
        shutil.move(path, folder / path.name)


def _insert(db: duckdb.DuckDBPyConnection, table: str, rows: Rows) -> None:
    if rows:
        columns = list(map(list, zip(*rows, strict=True)))
        db.execute(f"INSERT INTO {table} SELECT {', '.join(['unnest(?)'] * len(columns))}", columns)


def _load(db: duckdb.DuckDBPyConnection, table: str, files: Sequence[str | Path], **key: str) -> None:
    """Add the rows of Parquet files to a table, each with the values in `key`."""
    db.register("incoming", read_parquet(db, files))
    columns = ", ".join(f"${name} AS {name}" for name in key)
    db.execute(f"INSERT INTO {table} BY NAME SELECT {columns}, * FROM incoming", key)


def _add_methods(db: duckdb.DuckDBPyConnection, methods: Sequence[MethodEntry]) -> None:
    for position, method in enumerate(methods):
        name, settings = method["name"], json.dumps(method["settings"], default=str)
        _insert(db, "methods", [[name, position, method["kind"], method["family"], settings]])
        _insert(db, "sweeps", [[name, parameter, str(value)] for parameter, value in method["swept"]])


def _add_dataset(db: duckdb.DuckDBPyConnection, position: int, dataset: DatasetEntry) -> None:
    name, ingest = dataset["name"], Path(dataset["ingest"])
    summary, about = (json.loads((ingest / file).read_bytes()) for file in ("summary.json", "dataset.json"))
    facts = {"dataset": name, "position": position, "synthetic": dataset["synthetic"]}
    facts |= {"scaling": dataset["scaling"], **summary["statistics"]}
    db.execute(
        f"INSERT INTO datasets ({', '.join(facts)}) VALUES ({', '.join('?' * len(facts))})",
        list(facts.values()),
    )
    _insert(db, "splits", [[name, dataset["split"]]])
    _insert(db, "files", [[name, *file] for file in zip(dataset["files"], summary["sha256"], strict=True)])
    for table in ("labels", "instance_labels"):
        _load(db, table, [ingest / f"{table}.parquet"], dataset=name)
    _load(db, "test_rows", [dataset["test_rows"]], dataset=name)
    if (unused := Path(dataset["test_rows"]).with_name("unused_rows.parquet")).exists():
        _load(db, "unused_rows", [unused], dataset=name)
    if about["schema"]["id"] is not None:
        # The instance and the id are the first two columns, whatever the user's file calls them.
        db.register("incoming", read_parquet(db, [ingest / "features.parquet"]))
        db.execute(
            "INSERT INTO ids SELECT $name, instance, id FROM (SELECT #1 AS instance, #2 AS id FROM incoming) "
            "WHERE instance IN (SELECT instance FROM test_rows WHERE dataset = $name) ORDER BY instance",
            {"name": name},
        )


def _add_trials(db: duckdb.DuckDBPyConnection, trials: Trials) -> None:
    for dataset, method, files in trials:
        by_table = defaultdict(list)
        for file in files:
            by_table[Path(file).stem].append(file)
        for table, own in by_table.items():
            if table not in _ONLY_FOR_MEASURES:
                _load(db, table, own, dataset=dataset, method=method)


def _finish(db: duckdb.DuckDBPyConnection) -> None:
    db.execute(read_sql(__package__, "finish"))
    for name, condition in _JOINS.items():
        own_units = f"FROM main.unit_labels WHERE method IN (SELECT method FROM methods WHERE {condition})"
        join = read_sql("labelgrove.membership", name)
        db.execute(f"CREATE VIEW {name} AS WITH unit_labels AS ({own_units}) {join}")


def _export(db: duckdb.DuckDBPyConnection, table: str, path: Path) -> None:
    rows = db.execute(f"FROM {table}")  # in the order of insertion, which is the config's
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(column[0] for column in rows.description)
        writer.writerows(
            [spreadsheet_safe(dataset), spreadsheet_safe(method), *rest]
            for dataset, method, *rest in rows.fetchall()
        )
