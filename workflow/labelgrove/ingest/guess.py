"""Guess how to read a file, for `labelgrove init`. Reading itself never guesses which columns are labels."""

import re
import warnings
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
from labelgrove.ingest.guess_labels import Guess, guess_labels
from labelgrove.ingest.guess_tags import describe_tags
from labelgrove.ingest.guess_unfit import leave_out_unfit
from labelgrove.ingest.keywords import check_options, options_from_keywords
from labelgrove.ingest.lines import open_lines
from labelgrove.ingest.names import fold, listing, match_names, shorten
from labelgrove.ingest.options import ReadOptions
from labelgrove.ingest.read import labelled_rows
from labelgrove.ingest.roles import column_kind, infer_schema
from labelgrove.ingest.schema import Schema
from labelgrove.ingest.sheet import Sheet, is_opaque

SAMPLE_ROWS = 20_000
# Shorter texts gain from word pairs and character runs; longer ones only get slower.
SHORT_WORDS = 50


def guess_options(path: str | PathLike[str], **given: Any) -> Guess:
    """The `given` options, with the rest guessed from the first rows; and sentences that say so."""
    path, options, notes = Path(path), options_from_keywords(**given), []
    check_options(options)
    # The reader's warnings are silenced here, since they come again when the whole file is read.
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        unnamed = file_format(path, options) == "csv" and not options.columns
        if unnamed and (columns := _names_if_no_header(path, options)):
            options = replace(options, columns=columns)
            notes.append(f"The file seems to have no header, so its columns are called {listing(columns)}.")
        sheet, options, said = _find_labels(path, options)
        [sheet], _, labels = labelled_rows([sheet], [], options)
    options, about_tags = describe_tags(path, labels, options)
    notes += [*said, *about_tags]
    taken = {*labels.columns, *sheet.spellings(options.named_columns())}
    if opaque := [column.name for column in sheet.frame if is_opaque(column) and column.name not in taken]:
        options = replace(options, ignore=[*options.ignore, *opaque])
        notes.append(f"Left out (bytes or nested lists): {listing(opaque, 5)}.")
    schema = infer_schema([sheet], options, labels.columns)
    options, about_unfit = leave_out_unfit(sheet, schema, labels, options)
    if about_unfit:
        schema = infer_schema([sheet], options, labels.columns)
    options = replace(options, text=schema.texts, id=schema.id)
    notes += [*_describe(schema), *about_unfit]
    if schema.texts and not given.get("terms"):
        options, about_terms = _guess_terms(sheet, options)
        notes += about_terms
    return options, notes


def _guess_terms(sheet: Sheet, options: ReadOptions) -> Guess:
    words = sum(count_words(as_text(sheet.column(name)).fill_null("")) for name in options.text)
    if words < SHORT_WORDS:
        options = replace(options, terms=["words", "pairs", "characters"])
    length, terms = "short" if words < SHORT_WORDS else "long", ", ".join(options.terms)
    return options, [f"The texts are {length} ({words:,.0f} words a row), so `terms` is {terms}."]


def _find_labels(path: Path, options: ReadOptions) -> tuple[Sheet, ReadOptions, list[str]]:
    """A sample of the file, the options with `labels` set, and sentences that say what was guessed."""
    sheet = _sample(path, options)
    if options.labels or file_format(path, options) not in ("jsonl", "parquet"):
        return sheet, *guess_labels(sheet, options)
    # The reader spreads a record or a vector over columns such as labels[0], unless an option names it.
    # So if the labels turn out to be such columns, `labels` names their root and the sample is read again.
    roots = {name: root for name in sheet.names if (root := re.split(r"[.\[]", name)[0]) != name}
    whole = {root for root in roots.values() if re.fullmatch("(?i)labels?|tags?|cats", root)} - {*sheet.names}
    if not whole:
        guessed, notes = guess_labels(sheet, options)
        columns = guessed.label_columns()
        root = roots.get(columns[0])
        if len(columns) < 2 or not root or columns != [name for name in roots if roots[name] == root]:
            return sheet, guessed, notes
        whole = {root}
    options = replace(options, labels=min(whole))
    return _sample(path, options), options, []


def _sample(path: Path, options: ReadOptions, rows: int = SAMPLE_ROWS) -> Sheet:
    for sheet in read_sheets(path, options, options.named_columns(), rows):
        return sheet
    raise DataError(f"{path} has no rows.")


def _names_if_no_header(path: Path, options: ReadOptions) -> list[str] | None:
    """Names for the columns of a delimited file whose first row is data, or None if it has a header."""
    with open_lines(path, options.encoding) as lines:
        layout = find_layout(path, list(islice(lines, HEAD_LINES)), options, options.named_columns())
    names = [f"column_{number}" for number in range(1, len(layout.names) + 1)]
    if layout.first_line > 1 or match_names(options.named_columns(), layout.names):
        return None
    options = replace(options, columns=names, separator=layout.separator)
    if not _first_row_is_data(_sample(path, options, 1000).frame):
        return None
    sheet = _sample(path, options)
    if match_names(options.named_columns(), names):
        return names
    labels = guess_labels(sheet, replace(options, labels=None))[0].labels
    kinds = ["labels" if name == labels else column_kind(sheet.frame[name]) for name in names]
    better = {"labels": "labels", "text": "text", "row id": "id"}
    return [better.pop(kind, name) for kind, name in zip(kinds, names, strict=True)]


def _first_row_is_data(frame: pl.DataFrame) -> bool:
    """The first row is data if it has numbers where the others do, or a cell that recurs, or a sentence."""
    first = [cell or "" for cell in frame.row(0)]
    # A frame saved without names has the header 0, 1, 2...
    if frame.height < 2 or first == [str(position) for position in range(frame.width)]:
        return False
    frame, first = frame[:, :200], first[:200]
    digits = [column.str.contains(r"^\s*[-+]?\.?\d[-+\d.,;|eE\s]*$") for column in frame]
    if numeric := [column[0] for column in digits if column[1:].count() and column[1:].all()]:
        return all(is_number is not False for is_number in numeric) and any(numeric)
    recurs = any((column[1:] == cell).any() for column, cell in zip(frame, first, strict=True))
    return recurs or (any(len(cell.split()) > 4 for cell in first) and not any(map(_is_heading, first)))


def _is_heading(cell: str) -> bool:
    """One such name shows that a row is a header, even if its other cells are a form's long questions."""
    return fold(cell) in ("timestamp", "id", "text", "tags", "labels", "summary", "title")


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
