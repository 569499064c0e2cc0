"""Guess how to read a file, for `labelgrove init`. Reading itself never guesses which columns are labels."""

from dataclasses import replace
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import Any

import polars as pl

from labelgrove.errors import DataError
from labelgrove.ingest.cells import as_text, count_words
from labelgrove.ingest.formats import file_format, read_sheets
from labelgrove.ingest.formats.layout import HEAD_LINES, find_layout
from labelgrove.ingest.guess_labels import guess_labels
from labelgrove.ingest.keywords import check_options, options_from_keywords
from labelgrove.ingest.labels import read_labels
from labelgrove.ingest.lines import open_lines
from labelgrove.ingest.names import first_repeat, listing, match_names, shorten
from labelgrove.ingest.options import ReadOptions
from labelgrove.ingest.roles import column_kind, infer_schema
from labelgrove.ingest.schema import Schema
from labelgrove.ingest.sheet import Sheet

SAMPLE_ROWS = 20_000
# Shorter texts gain from word pairs and character runs; longer ones only get slower.
SHORT_WORDS = 50


def guess_options(path: str | PathLike[str], **given: Any) -> tuple[ReadOptions, list[str]]:
    """The `given` options, with the rest guessed from the first rows; and sentences that say so."""
    path, options, notes = Path(path), options_from_keywords(**given), []
    check_options(options)
    unnamed = file_format(path, options) == "csv" and not options.columns
    if unnamed and (columns := _names_if_no_header(path, options)):
        options = replace(options, columns=columns)
        notes.append(f"The file seems to have no header, so its columns are called {listing(columns)}.")
    sheet = _sample(path, options)
    options, said = guess_labels(sheet, options)
    schema = infer_schema([sheet], options, read_labels([sheet], [], options).columns)
    options, notes = replace(options, text=schema.texts, id=schema.id), [*notes, *said, *_describe(schema)]
    if schema.texts and not given.get("terms"):
        words = sum(count_words(as_text(sheet.column(name)).fill_null("")) for name in schema.texts)
        if words < SHORT_WORDS:
            options = replace(options, terms=["words", "pairs", "characters"])
        length = "short" if words < SHORT_WORDS else "long"
        notes.append(
            f"The texts are {length} ({words:,.0f} words a row), so `terms` is {', '.join(options.terms)}."
        )
    return options, notes


def _sample(path: Path, options: ReadOptions) -> Sheet:
    for sheet in read_sheets(path, options, options.named_columns(), SAMPLE_ROWS):
        return sheet
    raise DataError(f"{path} has no rows.")


def _names_if_no_header(path: Path, options: ReadOptions) -> list[str] | None:
    with open_lines(path, options.encoding) as lines:
        layout = find_layout(path, list(islice(lines, HEAD_LINES)), options, options.named_columns())
    names = [f"column_{number}" for number in range(1, len(layout.names) + 1)]
    if layout.first_line > 1 or match_names(options.named_columns(), layout.names):
        return None
    options = replace(options, columns=names, separator=layout.separator)
    sheet = _sample(path, options)
    if not _first_row_is_data(sheet.frame):
        return None
    if match_names(options.named_columns(), names):
        return names
    labels = guess_labels(sheet, replace(options, labels=None))[0].labels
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
