"""Gather every trial's tables into results.duckdb, metrics.csv and timings.csv."""

import csv
import json
import shutil
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NotRequired, TypedDict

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
    show_text: NotRequired[bool]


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
SHOWN_CHARACTERS = 300  # of a row's text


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
                insert(db, table, rows)
            _add_methods(db, methods)
            for position, dataset in enumerate(datasets):
                _add_dataset(db, position, dataset)
            add_trials(db, trials)
            for dataset in datasets:
                if (texts := Path(dataset["ingest"], "label_texts.parquet")).exists():
                    add_label_texts(db, dataset["name"], texts)
            _finish(db)
            db.execute("COMMIT")
            db.execute("CHECKPOINT")  # closing would do it too, but says nothing if the disk is full
            for table in ("metrics", "timings"):
                _export(db, table, folder / f"{table}.csv")
        shutil.move(path, folder / path.name)


def insert(db: duckdb.DuckDBPyConnection, table: str, rows: Rows) -> None:
    if rows:
        columns = list(map(list, zip(*rows, strict=True)))
        db.execute(f"INSERT INTO {table} SELECT {', '.join(['unnest(?)'] * len(columns))}", columns)


def load(db: duckdb.DuckDBPyConnection, table: str, files: Sequence[str | Path], **key: str) -> None:
    """Add the rows of Parquet files to a table, each with the values in `key`."""
    db.register("incoming", read_parquet(db, files))
    columns = ", ".join(f"${name} AS {name}" for name in key)
    db.execute(f"INSERT INTO {table} BY NAME SELECT {columns}, * FROM incoming", key)


def _add_methods(db: duckdb.DuckDBPyConnection, methods: Sequence[MethodEntry]) -> None:
    for position, method in enumerate(methods):
        name, settings = method["name"], json.dumps(method["settings"], default=str)
        insert(db, "methods", [[name, position, method["kind"], method["family"], settings]])
        insert(db, "sweeps", [[name, parameter, str(value)] for parameter, value in method["swept"]])


def _add_dataset(db: duckdb.DuckDBPyConnection, position: int, dataset: DatasetEntry) -> None:
    name, ingest = dataset["name"], Path(dataset["ingest"])
    summary, about = (json.loads((ingest / file).read_bytes()) for file in ("summary.json", "dataset.json"))
    facts = {"dataset": name, "position": position, "synthetic": dataset["synthetic"]}
    facts |= {"scaling": dataset["scaling"], **summary["statistics"]}
    db.execute(
        f"INSERT INTO datasets ({', '.join(facts)}) VALUES ({', '.join('?' * len(facts))})",
        list(facts.values()),
    )
    insert(db, "splits", [[name, dataset["split"]]])
    insert(db, "files", [[name, *file] for file in zip(dataset["files"], summary["sha256"], strict=True)])
    for table in ("labels", "instance_labels"):
        load(db, table, [ingest / f"{table}.parquet"], dataset=name)
    load(db, "test_rows", [dataset["test_rows"]], dataset=name)
    if (unused := Path(dataset["test_rows"]).with_name("unused_rows.parquet")).exists():
        load(db, "unused_rows", [unused], dataset=name)
    if about["schema"]["id"] is not None:
        # The instance and the id are the first two columns, whatever the user's file calls them.
        db.register("incoming", read_parquet(db, [ingest / "features.parquet"]))
        db.execute(
            "INSERT INTO ids SELECT $name, instance, id FROM (SELECT #1 AS instance, #2 AS id FROM incoming) "
            "WHERE instance IN (SELECT instance FROM test_rows WHERE dataset = $name) ORDER BY instance",
            {"name": name},
        )
    if dataset.get("show_text") and about["schema"]["texts"]:
        add_texts(db, name, ingest / "features.parquet", len(about["schema"]["texts"]))


def add_texts(db: duckdb.DuckDBPyConnection, dataset: str, file: Path, n_texts: int) -> None:
    """The first column of the Parquet file is the instance, and its last `n_texts` are the texts."""
    db.register("incoming", incoming := read_parquet(db, [file]))
    texts = ", ".join(f"#{len(incoming.columns) - place}" for place in reversed(range(n_texts)))
    db.execute(
        f"INSERT INTO texts SELECT $name, instance, if(len(text) > $most, left(text, $most) || '…', text) "
        f"FROM (SELECT #1 AS instance, concat_ws(' ', {texts}) AS text FROM incoming) "
        "WHERE instance IN (SELECT instance FROM test_rows WHERE dataset = $name) ORDER BY instance",
        {"name": dataset, "most": SHOWN_CHARACTERS},
    )


def add_label_texts(db: duckdb.DuckDBPyConnection, dataset: str, file: Path) -> None:
    """The Parquet file has the columns label, name and shown. Call this once the trials are in."""
    db.register("incoming", read_parquet(db, [file]))
    used = "SELECT label FROM {} WHERE dataset = $name".format
    db.execute(
        "INSERT INTO labels SELECT DISTINCT $name, label, name, 0 FROM incoming "
        f"WHERE label NOT IN ({used('labels')}) "
        f"AND label IN ({used('predictions')} UNION {used('rankings')}) ORDER BY label",
        {"name": dataset},
    )
    db.execute(
        "INSERT INTO label_texts SELECT DISTINCT $name, label, shown FROM incoming "
        f"WHERE label IN ({used('labels')}) ORDER BY label",
        {"name": dataset},
    )


def add_trials(db: duckdb.DuckDBPyConnection, trials: Trials) -> None:
    for dataset, method, files in trials:
        by_table = defaultdict(list)
        for file in files:
            by_table[Path(file).stem].append(file)
        for table, own in by_table.items():
            if table not in _ONLY_FOR_MEASURES:
                load(db, table, own, dataset=dataset, method=method)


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
