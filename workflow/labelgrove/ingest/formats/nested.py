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
    kept_whole = {fold(name) for name in options.named_columns()}

    def flatten(column: pl.Series) -> Iterator[pl.Series]:
        if isinstance(column.dtype, pl.Array):
            column = column.arr.to_list()
        dtype = column.dtype
        if isinstance(dtype, pl.Struct) and fold(column.name) in kept_whole:
            yield column.struct.json_encode()
        elif isinstance(dtype, pl.Struct):
            for part in column.struct.unnest():
                yield from flatten(part.alias(f"{column.name}.{part.name}"))
        elif fold(column.name) not in kept_whole and (width := _vector_length(column)):
            yield from (column.list.get(j).alias(f"{column.name}[{j}]") for j in range(width))
        else:
            yield column.cast(pl.String) if isinstance(dtype, pl.Categorical | pl.Enum) else column

    columns = [flat for column in frame for flat in flatten(column)]
    if twice := first_repeat([column.name for column in columns]):
        raise DataError(f"{path} has two columns called {shorten(twice)}. Rename one.")
    frame = pl.DataFrame(columns)
    return Sheet(path=path, lines=lines, unit=unit, names=frame.columns, frame=frame)


def _vector_length(column: pl.Series) -> int:
    """How many floats each row's list has, or 0 if the column holds no vectors."""
    if not (isinstance(column.dtype, pl.List) and column.dtype.inner.is_float()):
        return 0
    lengths = column.list.len().drop_nulls().unique()
    return lengths[0] if len(lengths) == 1 else 0
