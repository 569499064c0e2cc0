"""Gather every job's tables into results.duckdb, metrics.csv and timings.csv. Only this job writes them."""

import csv
import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import duckdb

from labelgrove.jobs.runner import Job
from labelgrove.report.escape import spreadsheet_safe
from labelgrove.storage.sql import read_sql

Entry = dict[str, Any]
_FROM_JOBS = {
    "predict": ("predictions", "timings", "diagnostics", "candidates", "reliability", "units", "unit_labels"),
    "evaluate": ("metrics", "label_metrics"),
}
# The joins that fed training, and the methods that each was run for.
_JOINS = {
    "member_examples": "kind <> 'homer'",
    "z_matrix": "kind = 'frakel'",
    "meta_examples": "kind = 'homer'",
}


def run(
    job: Job,
    datasets: list[Entry],
    methods: list[Entry],
    experiments: list[Entry],
    **plain_tables: list[list[Any]],
) -> None:
    with duckdb.connect(job.output / "results.duckdb", config={"threads": job.threads}) as database:
        database.execute("BEGIN")
        database.execute(read_sql("labelgrove.report", "schema"))
        for table, rows in plain_tables.items():
            _insert(database, table, rows)
        described = [
            [m["name"], i, m["kind"], m["family"], json.dumps(m["settings"])] for i, m in enumerate(methods)
        ]
        _insert(database, "methods", described)
        _insert(
            database, "sweeps", [[m["name"], name, str(value)] for m in methods for name, value in m["swept"]]
        )
        for position, dataset in enumerate(datasets):
            _add_dataset(database, position, dataset)
        _add_trials(database, experiments)
        database.execute(read_sql("labelgrove.report", "finish"))
        for name, condition in _JOINS.items():
            own_units = (
                f"FROM main.unit_labels WHERE method IN (SELECT method FROM methods WHERE {condition})"
            )
            join = read_sql("labelgrove.membership", name)
            database.execute(f"CREATE VIEW {name} AS WITH unit_labels AS ({own_units}) {join}")
        database.execute("COMMIT")
        database.execute("CHECKPOINT")  # closing would do it too, but says nothing if the disk is full
        for table in ("metrics", "timings"):
            _export(database, table, job.output / f"{table}.csv")


def _insert(database: duckdb.DuckDBPyConnection, table: str, rows: Sequence[Sequence[Any]]) -> None:
    if rows:
        columns = list(map(list, zip(*rows, strict=True)))
        database.execute(f"INSERT INTO {table} SELECT {', '.join(['unnest(?)'] * len(columns))}", columns)


def _add_dataset(database: duckdb.DuckDBPyConnection, position: int, dataset: Entry) -> None:
    name, summary = dataset["name"], json.loads(Path(dataset["ingest"], "summary.json").read_text())
    facts = {
        "dataset": name,
        "position": position,
        "synthetic": dataset["synthetic"],
        "scaling": dataset["scaling"],
    }
    facts |= summary["statistics"]
    database.execute(
        f"INSERT INTO datasets ({', '.join(facts)}) VALUES ({', '.join('?' * len(facts))})",
        list(facts.values()),
    )
    _insert(
        database, "files", [[name, path, summary["sha256"][file]] for path, file in dataset["files"].items()]
    )
    for table, stage in (("labels", "ingest"), ("instance_labels", "ingest"), ("test_rows", "split")):
        file = f"{dataset[stage]}/{table}.parquet"
        database.execute(
            f"INSERT INTO {table} BY NAME SELECT ? AS dataset, * FROM read_parquet(?)", [name, file]
        )


def _add_trials(database: duckdb.DuckDBPyConnection, experiments: list[Entry]) -> None:
    for experiment in experiments:
        files = [Path(experiment["plan"], "timings.parquet")]
        files += [
            Path(jobs[stage], f"{table}.parquet")
            for jobs in experiment["jobs"]
            for stage, tables in _FROM_JOBS.items()
            for table in tables
        ]
        for table in dict.fromkeys(file.stem for file in files if file.exists()):
            own = [str(file) for file in files if file.stem == table and file.exists()]
            insert = f"INSERT INTO {table} BY NAME SELECT ? AS dataset, ? AS method, * FROM read_parquet(?)"
            database.execute(insert, [experiment["dataset"], experiment["method"], own])


def _export(database: duckdb.DuckDBPyConnection, table: str, path: Path) -> None:
    rows = database.execute(f"FROM {table}")  # in the order of insertion, which is the config's
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(column[0] for column in rows.description)
        writer.writerows(
            [spreadsheet_safe(dataset), spreadsheet_safe(method), *rest]
            for dataset, method, *rest in rows.fetchall()
        )
