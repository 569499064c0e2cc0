"""Run the stages' `.sql` files on DuckDB."""

import glob
from collections.abc import Iterable, Mapping
from functools import cache
from importlib.resources import files
from os import PathLike, fspath
from pathlib import Path
from typing import Any

import duckdb
import numpy as np
import scipy.sparse as sp

from labelgrove.numeric import clock
from labelgrove.numeric.arrays import owners

Table = Mapping[str, np.ndarray]


@cache
def read_sql(package: str, name: str) -> str:
    return files(package).joinpath(f"{name}.sql").read_text(encoding="utf-8")


@cache
def _database(threads: int) -> duckdb.DuckDBPyConnection:
    # Opening a database takes longer than a small join, so each process keeps one.
    # With one thread it starts no other, so a process may open it and then fork.
    with clock.paused():
        return duckdb.connect(config={"threads": threads, "async_threads": 0})


def connect(tables: Mapping[str, Table | Path], threads: int = 1) -> duckdb.DuckDBPyConnection:
    """A private connection in which each of `tables` can be queried by its name. A path is a Parquet file."""
    connection = _database(threads).cursor()
    for name, table in tables.items():
        connection.register(
            name, read_parquet(connection, [table]) if isinstance(table, Path) else dict(table)
        )
    return connection


def read_parquet(
    connection: duckdb.DuckDBPyConnection, paths: Iterable[str | PathLike[str]]
) -> duckdb.DuckDBPyRelation:
    """The rows of these very files: a `*`, `?` or `[` is no pattern, and a folder `a=b` adds no column."""
    patterns = [glob.escape(fspath(path)) for path in paths]
    return connection.read_parquet(patterns, hive_partitioning=False, union_by_name=True)


def read_table(path: Path) -> Table:
    with connect({}) as connection:
        return read_parquet(connection, [path]).fetchnumpy()


def write_table(table: Table, path: Path) -> None:
    """One thread writes it, so that the same table always gives the same bytes."""
    with connect({"columns": table}) as connection:
        connection.table("columns").write_parquet(str(path), compression="zstd")


def label_table(Y: sp.csr_array) -> dict[str, Any]:
    """The entries of a rows x labels matrix as the table (instance, label)."""
    return {"instance": owners(Y.indptr), "label": Y.indices.astype(np.int32, copy=False)}
