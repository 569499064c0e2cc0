"""JSON Lines: one object on each line."""

import json
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

import numpy as np
import polars as pl

from labelgrove.errors import DataError
from labelgrove.ingest.formats.nested import flat_sheet
from labelgrove.ingest.lines import open_lines
from labelgrove.ingest.names import match_names, shorten
from labelgrove.ingest.options import ReadOptions
from labelgrove.ingest.sheet import Sheet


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
    try:
        frame = pl.read_ndjson("".join(line for _, line in batch).encode(), infer_schema_length=None)
        if frame.height == len(batch):
            return frame
        cause = "some lines are not objects"
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException) as error:
        cause = str(error).splitlines()[0]
    # Polars does not say which line is at fault.
    shapes: dict[str, str] = {}
    for number, line in batch:
        try:
            record = json.loads(line, parse_constant=_refuse_constant)
        except (ValueError, RecursionError) as error:
            record, cause = None, getattr(error, "msg", str(error))
        else:
            cause = cause if isinstance(record, dict) else "it is another kind of value"
        if not isinstance(record, dict):
            raise DataError(
                f"{path}, line {number}: not a JSON object ({cause}). Write one whole object a line."
            )
        for key, value in record.items():
            shape = {list: "a list", dict: "an object"}.get(type(value), "a single value")
            if value is not None and shapes.setdefault(key, shape) != shape:
                raise DataError(
                    f"{path}, line {number}: {shorten(key)} is {shape} here and {shapes[key]} above. Use one form."
                )
    raise DataError(f"{path} cannot be read as JSON Lines: {cause}.")


def _refuse_constant(name: str) -> None:
    raise ValueError(f"JSON has null, not {name}")
