"""One 0/1 column for each value of a categorical column."""

import numpy as np
import polars as pl
import scipy.sparse as sp

from labelgrove.ingest.schema import Schema
from labelgrove.numeric.arrays import from_rows


def category_values(schema: Schema, strings: pl.DataFrame) -> dict[str, list[str]]:
    """For each categorical column, the values that its header declares, or else that these rows show."""
    return {name: declared or _distinct(strings[name]) for name, declared in schema.categories.items()}


def _distinct(column: pl.Series) -> list[str]:
    """Values that differ only in case or spacing count as one, except short codes such as m and M."""
    values = column.drop_nulls().unique().sort()
    return values.filter(_loose(values).is_first_distinct() | (values.str.len_chars() < 3)).to_list()


def _loose(text: pl.Series) -> pl.Series:
    return text.str.normalize("NFKC").str.to_lowercase().str.replace_all(r"\s+", " ")


def positions(column: pl.Series, values: list[str]) -> np.ndarray:
    """Where in `values`, which are distinct, each cell is; -1 where it is missing or not among them."""
    return column.cast(pl.Enum(values), strict=False).to_physical().cast(pl.Int32).fill_null(-1).to_numpy()


def one_hot(column: pl.Series, values: list[str]) -> sp.csr_array:
    """A value matches whatever its case and spacing. A missing or unknown one gives a row of zeros."""
    found = positions(column, values)
    if (found < 0).sum() > column.null_count():
        loose = _loose(pl.Series(values, dtype=pl.String))
        first = loose.is_first_distinct()
        place = np.append(first.arg_true().to_numpy().astype(np.int32), np.int32(-1))
        found = np.where(found < 0, place[positions(_loose(column), loose.filter(first).to_list())], found)
    known = found >= 0
    return from_rows(known, found[known], np.ones(known.sum(), np.float32), len(values))
