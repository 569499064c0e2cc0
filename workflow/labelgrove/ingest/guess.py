"""Guess how to read a file, for `labelgrove init`. Reading itself never guesses which columns are labels."""

from dataclasses import replace
from itertools import islice
from os import PathLike
from pathlib import Path

import polars as pl

from labelgrove.errors import DataError
from labelgrove.ingest.formats import file_format, read_sheets
from labelgrove.ingest.formats.layout import HEAD_LINES, find_layout
from labelgrove.ingest.guess_labels import guess_labels
from labelgrove.ingest.labels import read_labels
from labelgrove.ingest.lines import open_lines
from labelgrove.ingest.names import first_repeat, listing, shorten
from labelgrove.ingest.options import ReadOptions
from labelgrove.ingest.roles import column_kind, infer_schema
from labelgrove.ingest.schema import Schema
from labelgrove.ingest.sheet import Sheet

SAMPLE_ROWS = 20_000


def guess_options(path: str | PathLike[str], encoding: str = "utf-8") -> tuple[ReadOptions, list[str]]:
    """Options that read the file, judged by its first rows, and sentences that say what was guessed."""
    path, options, notes = Path(path), ReadOptions(encoding=encoding), []
    if file_format(path, options) == "csv" and (columns := _names_if_no_header(path, options)):
        options = replace(options, columns=columns)
        notes.append(f"The file seems to have no header, so its columns are called {listing(columns)}.")
    sheet = _sample(path, options)
    options, said = guess_labels(sheet, options)
    schema = infer_schema([sheet], options, read_labels([sheet], [], options).columns)
    return replace(options, text=schema.texts, id=schema.id), [*notes, *said, *_describe(schema)]


def _sample(path: Path, options: ReadOptions) -> Sheet:
    for sheet in read_sheets(path, options, [], SAMPLE_ROWS):
        return sheet
    raise DataError(f"{path} has no rows.")


def _names_if_no_header(path: Path, options: ReadOptions) -> list[str] | None:
    with open_lines(path, options.encoding) as lines:
        layout = find_layout(path, list(islice(lines, HEAD_LINES)), options, [])
    names = [f"column_{number}" for number in range(1, len(layout.names) + 1)]
    if layout.first_line > 1:
        return None
    options = replace(options, columns=names, separator=layout.separator)
    sheet = _sample(path, options)
    if not _first_row_is_data(sheet.frame):
        return None
    labels = guess_labels(sheet, options)[0].labels
    kinds = ["labels" if name == labels else column_kind(sheet.frame[name]) for name in names]
    better = {"labels": "labels", "text": "text", "row id": "id"}
    return [better.pop(kind, name) for kind, name in zip(kinds, names, strict=True)]


def _first_row_is_data(frame: pl.DataFrame) -> bool:
    first = [cell or "" for cell in frame.row(0)]
    # A frame saved without names has the header 0, 1, 2...
    if frame.height < 2 or first == [str(position) for position in range(frame.width)]:
        return False
    digits = [column.str.contains(r"^\s*[-+]?\.?\d[-+\d.,;|eE\s]*$") for column in frame]
    if numeric := [column[0] for column in digits if column[1:].count() and column[1:].all()]:
        return all(is_number is not False for is_number in numeric) and any(numeric)
    recurs = any((column[1:] == cell).any() for column, cell in zip(frame, first, strict=True))
    return recurs or bool(first_repeat(first)) or any(len(cell.split()) > 4 for cell in first)


def _describe(schema: Schema) -> list[str]:
    notes = []
    if schema.numbered:
        notes.append(f"There are {schema.numbered:,} numbered features.")
    kinds = {"text": schema.texts, "numbers": schema.numbers, "categories": list(schema.categories)}
    notes += [f"Read as {kind}: {listing(names, 5)}." for kind, names in kinds.items() if names]
    if schema.id:
        notes.append(
            f"{shorten(schema.id)} identifies the rows. It goes to the predictions, not to the learners."
        )
    for reason in dict.fromkeys(schema.skipped.values()):
        names = [name for name, why in schema.skipped.items() if why == reason]
        notes.append(f"Left out ({reason}): {listing(names, 5)}.")
    return notes
