"""The column that says how training rows may be split: by group, by given fold or by time."""

import re
from collections.abc import Sequence

import numpy as np
import polars as pl

from labelgrove.errors import DataError
from labelgrove.ingest.categories import positions
from labelgrove.ingest.cells import as_text
from labelgrove.ingest.dates import from_java_pattern, readings
from labelgrove.ingest.names import shorten
from labelgrove.ingest.options import ReadOptions
from labelgrove.ingest.sheet import Sheet, error_in


def read_split_column(sheets: Sequence[Sheet], options: ReadOptions) -> dict[str, np.ndarray]:
    """The `Dataset` field that the options ask for, if any: `groups`, `folds` or `times`."""
    readers = {"groups": ("groups", _groups), "fold_column": ("folds", _folds), "time": ("times", _times)}
    for option, (field, read) in readers.items():
        if name := getattr(options, option):
            columns = [_cells(sheet, sheet.find([name], f"which `{option}` names")[0]) for sheet in sheets]
            return {field: read(sheets, pl.concat(columns).alias(name))}
    return {}


def _cells(sheet: Sheet, name: str) -> pl.Series:
    text = as_text(sheet.column(name))
    return from_java_pattern(text, sheet.date_patterns[name]) if name in sheet.date_patterns else text


def _groups(sheets: Sequence[Sheet], cells: pl.Series) -> np.ndarray:
    """A number for each distinct value. Each empty cell gets a number of its own."""
    values = cells.drop_nulls().unique(maintain_order=True).to_list()
    codes = positions(cells, values).copy()
    codes[codes < 0] = len(values) + np.arange(cells.null_count())
    return codes


def _folds(sheets: Sequence[Sheet], cells: pl.Series) -> np.ndarray:
    _refuse_empty(sheets, cells, "fold")
    values = cells.unique().sort()
    if len(values) < 2:
        raise DataError(
            f"{sheets[0].path}: every row has the fold {shorten(values[0])} in column {shorten(cells.name)}. "
            "`fold_column` needs at least two folds."
        )
    if (numbers := _numbers(cells)) is not None:
        return _ranks(numbers).astype(np.int32)
    # Padding the numbers puts "fold 2" before "fold 10".
    return positions(cells, sorted(values, key=lambda value: re.sub(r"\d+", lambda n: n[0].zfill(20), value)))


def _times(sheets: Sequence[Sheet], cells: pl.Series) -> np.ndarray:
    _refuse_empty(sheets, cells, "time")
    numbers = _numbers(cells)
    # 03.2024 is a month, though it would pass for a number.
    if numbers is not None and not cells.str.contains(r"^\d\d?\.(19|20)\d\d$").all():
        return _ranks(numbers)
    best, other = sorted(readings(cells), key=pl.Series.null_count)
    advice = "Write dates as 2024-01-31 or 2024-01-31 14:30, or use plain numbers throughout."
    if best.has_nulls():
        wrong = best.is_null()
        if (no_number := wrong & ~cells.cast(pl.Float64, strict=False).is_finite().fill_null(False)).any():
            wrong = no_number
        row = wrong.arg_true()[0]
        raise error_in(sheets, row, cells.name, f"{shorten(cells[row])} is not a date. {advice}")
    if not other.has_nulls() and (differ := (best != other).arg_true()).len():
        problem = (
            f"{shorten(cells[differ[0]])} is ambiguous: no row shows whether the day or the month is first."
        )
        raise error_in(sheets, differ[0], cells.name, f"{problem} {advice}")
    return _ranks(best)


def _numbers(cells: pl.Series) -> pl.Series | None:
    """Whole numbers are tried first, since a float cannot tell nanosecond timestamps apart."""
    for dtype in (pl.Int64, pl.Float64):
        if (numbers := cells.cast(dtype, strict=False)).is_finite().fill_null(False).all():
            return numbers
    return None


def _ranks(values: pl.Series) -> np.ndarray:
    return values.rank("dense").cast(pl.Int64).to_numpy() - 1


def _refuse_empty(sheets: Sequence[Sheet], cells: pl.Series, what: str) -> None:
    if cells.has_nulls():
        problem = f"the {what} is missing. Fill it in, or remove the row."
        raise error_in(sheets, cells.is_null().arg_true()[0], cells.name, problem)
