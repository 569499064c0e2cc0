"""Parquet files."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import polars as pl

from labelgrove.errors import DataError
from labelgrove.ingest.formats.nested import flat_sheet
from labelgrove.ingest.limits import check_limit
from labelgrove.ingest.options import ReadOptions
from labelgrove.ingest.sheet import Sheet

# Each slice decodes whole row groups, so small slices would decode the same group again and again.
FEWEST_ROWS_READ = 65_536


def read(path: Path, options: ReadOptions, wanted: Sequence[str], batch_rows: int | None) -> Iterator[Sheet]:
    try:
        table = pl.scan_parquet(path.absolute(), glob=False)
        rows = table.select(pl.len()).collect().item()
        check_limit("rows", rows, path)
        batch_rows = batch_rows or max(rows, 1)
        step = batch_rows * -(-FEWEST_ROWS_READ // batch_rows)
        for start in range(0, rows, step):
            for number, frame in enumerate(table.slice(start, step).collect().iter_slices(batch_rows)):
                first = start + number * batch_rows + 1
                yield flat_sheet(path, frame, np.arange(first, first + frame.height), "row", options)
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError) as error:
        cause = str(error).splitlines()[0]
        raise DataError(f"{path} cannot be read as Parquet: {cause}. Export or copy it again.") from None
