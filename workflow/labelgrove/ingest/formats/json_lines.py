"""JSON Lines, with one object on each line, and JSON files that hold one table."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from labelgrove.errors import DataError
from labelgrove.ingest.formats.nested import flat_sheet
from labelgrove.ingest.lines import Lines, open_lines
from labelgrove.ingest.names import match_names
from labelgrove.ingest.options import ReadOptions
from labelgrove.ingest.sheet import Sheet

_POLARS_ERRORS = (pl.exceptions.PolarsError, pl.exceptions.PanicException)


def read(path: Path, options: ReadOptions, wanted: Sequence[str], batch_rows: int | None) -> Iterator[Sheet]:
    seen: list[str] = []
    with open_lines(path, options.encoding) as lines:
        filled, unit = _objects(path, (line for line in lines if not line[1].isspace()), wanted)
        while batch := list(islice(filled, batch_rows)):
            numbers = np.array([number for number, _ in batch])
            frame = flat_sheet(path, _parse(path, batch, unit), numbers, unit, options).frame
            # A key that a whole batch leaves out is a missing value, as it is in a single line.
            present = match_names(seen, frame.columns)
            frame = frame.with_columns(pl.lit(None).alias(name) for name in seen if name not in present)
            seen = frame.columns
            yield Sheet(path=path, lines=numbers, unit=unit, names=seen, frame=frame)


def _objects(path: Path, lines: Lines, wanted: Sequence[str]) -> tuple[Lines, str]:
    """Each row's number and JSON text, and whether the numbers count lines or records.

    A file that holds one JSON value, and not one on each line, is read whole.
    """
    head = list(islice(lines, 2))
    first = head[0][1].strip() if head else ""
    indented = first == "{" or (first.startswith("{") and first.endswith(("[", "{")))
    if not (first.startswith("[") or indented or (len(head) == 1 and ".jsonl" not in path.name.lower())):
        return chain(head, lines), "line"
    numbers, texts = zip(*head, *lines, strict=True)
    try:
        value = json.loads("".join(texts))
    except (ValueError, RecursionError) as error:
        line = numbers[min(getattr(error, "lineno", 1), len(numbers)) - 1]
        cause = getattr(error, "msg", error)
        raise DataError(
            f"{path}, line {line}: not valid JSON ({cause}). Check that the file is whole."
        ) from None
    return enumerate(map(json.dumps, _table_rows(value, wanted)), 1), "record"


def _table_rows(value: Any, wanted: Sequence[str]) -> list:
    """The rows of a list, of an object around a list of records, or of a table as pandas writes it."""
    if not isinstance(value, dict):
        return value if isinstance(value, list) else [value]
    parts = list(value.values())
    # An object that has one of the wanted columns is a row, or a table that is stored by column.
    has_wanted = match_names([re.split(r"[.\[]", name)[0] for name in wanted], value)
    if parts and all(isinstance(part, dict) for part in parts):
        if all(key.isdecimal() for part in parts for key in part):
            return [{name: part.get(row) for name, part in value.items()} for row in parts[0]]
        if not has_wanted:
            return [{"id": key} | row for key, row in value.items()]
    by_column = all(isinstance(part, list) and len(part) == len(parts[0]) > 1 for part in parts)
    if by_column and (has_wanted or len(parts) > 1) and "columns" not in value:
        return [dict(zip(value, row, strict=True)) for row in zip(*parts, strict=True)]
    if has_wanted:
        return [value]
    if isinstance(value.get("columns"), list) and isinstance(value.get("data"), list):
        with suppress(TypeError, ValueError):
            return [dict(zip(value["columns"], row, strict=True)) for row in value["data"]]
    lists = [part for part in parts if isinstance(part, list) and part and isinstance(part[0], dict)]
    return lists[0] if len(lists) == 1 else [value]


def _parse(path: Path, batch: list[tuple[int, str]], unit: str) -> pl.DataFrame:
    with suppress(*_POLARS_ERRORS):
        if (frame := _read_ndjson([line for _, line in batch])).height == len(batch):
            return frame
    # Polars does not say which line is at fault, and refuses true beside 1 and the NaN that Python writes.
    try:
        return _read_ndjson([json.dumps(record) for record in _records(path, batch, unit)])
    except _POLARS_ERRORS as error:
        raise DataError(f"{path} cannot be read as JSON Lines: {str(error).splitlines()[0]}.") from None


def _read_ndjson(lines: list[str]) -> pl.DataFrame:
    return pl.read_ndjson("\n".join(map(str.rstrip, lines)).encode(), infer_schema_length=None)


def _records(path: Path, batch: list[tuple[int, str]], unit: str) -> Iterator[dict]:
    for number, line in batch:
        try:
            record = json.loads(line, parse_constant=lambda name: None if name == "NaN" else name)
            cause = "it is another kind of value"
        except (ValueError, RecursionError) as error:
            record, cause = None, getattr(error, "msg", str(error))
        if not isinstance(record, dict):
            raise DataError(
                f"{path}, {unit} {number}: not a JSON object ({cause}). "
                "Write one whole object on each line, or one list of objects."
            )
        yield {key: int(value) if isinstance(value, bool) else value for key, value in record.items()}
