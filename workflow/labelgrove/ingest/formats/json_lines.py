"""JSON Lines: one object on each line."""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path

import numpy as np
import polars as pl

from labelgrove.errors import DataError
from labelgrove.ingest.formats.nested import flat_sheet
from labelgrove.ingest.lines import open_lines
from labelgrove.ingest.names import match_names
from labelgrove.ingest.options import ReadOptions
from labelgrove.ingest.sheet import Sheet

_POLARS_ERRORS = (pl.exceptions.PolarsError, pl.exceptions.PanicException)


def read(path: Path, options: ReadOptions, wanted: Sequence[str], batch_rows: int | None) -> Iterator[Sheet]:
    seen: list[str] = []
    with open_lines(path, options.encoding) as lines:
        filled = (line for line in lines if not line[1].isspace())
        while batch := list(islice(filled, batch_rows)):
            numbers = np.array([number for number, _ in batch])
            frame = flat_sheet(path, _parse(path, batch), numbers, "line", options).frame
            # A key that a whole batch leaves out is a missing value, as it is in a single line.
            present = match_names(seen, frame.columns)
            frame = frame.with_columns(pl.lit(None).alias(name) for name in seen if name not in present)
            seen = frame.columns
            yield Sheet(path=path, lines=numbers, names=seen, frame=frame)


def _parse(path: Path, batch: list[tuple[int, str]]) -> pl.DataFrame:
    with suppress(*_POLARS_ERRORS):
        if (frame := _read_ndjson([line for _, line in batch])).height == len(batch):
            return frame
    # Polars does not say which line is at fault, and refuses true beside 1 and the NaN that Python writes.
    try:
        return _read_ndjson([json.dumps(record) + "\n" for record in _records(path, batch)])
    except _POLARS_ERRORS as error:
        raise DataError(f"{path} cannot be read as JSON Lines: {str(error).splitlines()[0]}.") from None


def _read_ndjson(lines: list[str]) -> pl.DataFrame:
    return pl.read_ndjson("".join(lines).encode(), infer_schema_length=None)


def _records(path: Path, batch: list[tuple[int, str]]) -> Iterator[dict]:
    for number, line in batch:
        try:
            record = json.loads(line, parse_constant=lambda name: None if name == "NaN" else name)
            cause = "it is another kind of value"
        except (ValueError, RecursionError) as error:
            record, cause = None, getattr(error, "msg", str(error))
        if not isinstance(record, dict):
            raise DataError(
                f"{path}, line {number}: not a JSON object ({cause}). "
                "JSON Lines has one whole object on each line, with no list around them."
            )
        yield {key: int(value) if isinstance(value, bool) else value for key, value in record.items()}
