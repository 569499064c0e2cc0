"""One 0/1 column for each value of a categorical column."""

import numpy as np
import polars as pl
import scipy.sparse as sp

from labelgrove.ingest.schema import Schema
from labelgrove.numeric.arrays import from_rows


def category_values(schema: Schema, strings: pl.DataFrame) -> dict[str, list[str]]:
    """For each categorical column, the values that its header declares, or else that these rows show."""
    return {
        name: declared or strings[name].drop_nulls().unique().sort().to_list()
        for name, declared in schema.categories.items()
    }


def positions(column: pl.Series, values: list[str]) -> np.ndarray:
    """Where in `values`, which are distinct, each cell is; -1 where it is missing or not among them."""
    return column.cast(pl.Enum(values), strict=False).to_physical().cast(pl.Int32).fill_null(-1).to_numpy()


def one_hot(column: pl.Series, values: list[str]) -> sp.csr_array:
    """A missing or unknown value gives a row of zeros."""
    found = positions(column, values)
    known = found >= 0
    return from_rows(known, found[known], np.ones(known.sum(), np.float32), len(values))
