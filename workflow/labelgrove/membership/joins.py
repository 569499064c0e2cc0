"""Join a plan with the training rows' labels, and pass the results between tables and sparse matrices.

The joins are natural ones, so the same text serves one plan here and every trial at once in results.duckdb.
"""

from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
import scipy.sparse as sp

from labelgrove.numeric.arrays import from_pairs, owners
from labelgrove.numeric.threads import map_threads
from labelgrove.plan.plan import Plan
from labelgrove.storage.sql import Table, connect, label_table, read_sql


class LabelTable(NamedTuple):
    """The table (instance, label), as NumPy columns that are sorted by instance, or as a Parquet file."""

    table: Table | Path
    n_rows: int

    @classmethod
    def of(cls, Y: sp.csr_array) -> "LabelTable":
        return cls(label_table(Y), Y.shape[0])


def join(name: str, plan: Plan, labels: LabelTable, threads: int = 1) -> Table:
    """Run member_examples.sql, meta_examples.sql or z_matrix.sql."""
    unit_labels, table = plan.table(), labels.table

    def run(training_labels: Table | Path, threads: int = 1) -> Table:
        with connect({"unit_labels": unit_labels, "training_labels": training_labels}, threads) as connection:
            return connection.execute(read_sql("labelgrove.membership", name)).fetchnumpy()

    if isinstance(table, Path) or threads == 1:
        return run(table, threads)
    # DuckDB gives a table in memory one thread unless it is huge, so each thread joins some of the instances.
    cuts = np.searchsorted(table["instance"], np.linspace(0, labels.n_rows, threads + 1))
    pieces = [{key: column[start:stop] for key, column in table.items()} for start, stop in pairwise(cuts)]
    parts = map_threads(run, pieces, threads)
    return {key: np.concatenate([part[key] for part in parts]) for key in parts[0]}


def slot_rows(name: str, plan: Plan, labels: LabelTable, threads: int = 1) -> sp.csr_array:
    """slots x rows: the rows that the join `name` finds positive for each slot."""
    return read_examples(join(name, plan, labels, threads), 0, plan.slot_ptr, labels.n_rows)


def in_order(table: Table) -> Table:
    with connect({"members": table}) as connection:
        return connection.execute("FROM members ORDER BY ALL").fetchnumpy()


def examples_table(slot_ptr: np.ndarray, slot_rows: sp.csr_array) -> Table:
    """The table (unit, slot, instance) in that order, in which a batch of units can be read by itself."""
    unit, slot = owners(slot_ptr), owners(slot_rows.indptr)
    within = (np.arange(len(unit)) - slot_ptr[unit]).astype(np.int32)
    return {"unit": unit[slot], "slot": within[slot], "instance": slot_rows.indices}


def read_examples(examples: Table | Path, first: int, slot_ptr: np.ndarray, n_rows: int) -> sp.csr_array:
    """slots x rows, for the units from `first` on, whose slots `slot_ptr` counts."""
    found = _of_units(examples, first, first + len(slot_ptr) - 1)
    slots = slot_ptr[found["unit"] - first] + found["slot"]
    return from_pairs(slots, found["instance"], (slot_ptr[-1], n_rows))


def read_z(z_matrix: Table | Path, shape: tuple[int, int]) -> sp.csr_array:
    """rows x units: which rows belong to which member."""
    found = _of_units(z_matrix, 0, shape[1])
    return from_pairs(found["instance"], found["unit"], shape)


def _of_units(table: Table | Path, first: int, stop: int) -> Table:
    if not isinstance(table, Path):
        return table  # in memory, all units are one batch
    with connect({"members": table}) as connection:
        return connection.execute("FROM members WHERE unit >= ? AND unit < ?", [first, stop]).fetchnumpy()
