"""Flatten the records and the vectors that Parquet and JSON can hold in one column."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl

from labelgrove.errors import DataError
from labelgrove.ingest.names import first_repeat, fold, shorten
from labelgrove.ingest.options import ReadOptions
from labelgrove.ingest.sheet import Sheet


def flat_sheet(path: Path, frame: pl.DataFrame, lines: np.ndarray, unit: str, options: ReadOptions) -> Sheet:
    """A record's fields become the columns `name.field`, and a vector's numbers `name[0]`, `name[1]`..."""
    ignored = {fold(name) for name in options.ignore}
    kept_whole = {fold(name) for name in (*options.label_columns(), *options.text, *options.categorical)}
    where = Sheet(path=path, lines=lines, unit=unit)

    def flatten(column: pl.Series) -> Iterator[pl.Series]:
        if isinstance(column.dtype, pl.Array):
            column = column.arr.to_list()
        dtype = column.dtype
        if fold(column.name) in ignored:
            yield pl.Series(column.name, dtype=pl.Null).clear(len(column))
        elif isinstance(dtype, pl.Struct):
            for part in column.struct.unnest():
                yield from flatten(part.alias(f"{column.name}.{part.name}"))
        elif dtype == pl.Binary or (isinstance(dtype, pl.List) and dtype.inner.is_nested()):
            raise DataError(f"{path}: column {shorten(column.name)} holds {dtype}. List it under `ignore`.")
        elif isinstance(dtype, pl.List) and dtype.inner.is_float() and fold(column.name) not in kept_whole:
            yield from _spread(where, column)
        else:
            yield column.cast(pl.String) if isinstance(dtype, pl.Categorical | pl.Enum) else column

    columns = [flat for column in frame for flat in flatten(column)]
    if twice := first_repeat([column.name for column in columns]):
        raise DataError(f"{path} has two columns called {shorten(twice)}. Rename one.")
    frame = pl.DataFrame(columns)
    return Sheet(path=path, lines=lines, unit=unit, names=frame.columns, frame=frame)


def _spread(where: Sheet, column: pl.Series) -> Iterator[pl.Series]:
    lengths = column.list.len()
    width = next(iter(lengths.drop_nulls()), 0)
    if (wrong := (lengths != width).arg_true()).len():
        problem = f"it has {lengths[wrong[0]]} numbers, and the first row {width}. Give all rows one length."
        raise where.error(wrong[0], column.name, problem)
    for position in range(width):
        yield column.list.get(position).alias(f"{column.name}[{position}]")
