"""Guess where a file keeps its labels."""

import re
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl

from labelgrove.errors import DataError
from labelgrove.ingest.cells import as_text
from labelgrove.ingest.indicators import truth_values
from labelgrove.ingest.names import fold, listing, match_names, shorten
from labelgrove.ingest.options import ReadOptions
from labelgrove.ingest.roles import column_kind
from labelgrove.ingest.sheet import Sheet
from labelgrove.ingest.side_files import read_label_names, read_label_xml
from labelgrove.ingest.tags import PRINTED_LIST, SEPARATORS, split_tags

SURE_NAME = re.compile(r"\b(tag|label)s?\b")
LIKELY_NAME = re.compile(r"\b(categories|classes|codes|emotions|genres|keywords|subjects|targets|topics)\b")

Guess = tuple[ReadOptions, list[str]]


def guess_labels(sheet: Sheet, options: ReadOptions) -> Guess:
    if sheet.label_ids is not None:
        return options, ["The file is LIBSVM text, so each line starts with its labels."]
    if isinstance(options.labels, str) and not options.label_xml():
        return _as_tags(sheet, sheet.find([options.labels], "which `labels` names")[0], options)
    if options.labels:
        return options, []
    if xml := _xml_beside(sheet):
        return replace(options, labels=str(xml)), [f"The labels are the attributes that {xml.name} lists."]
    if sheet.label_columns:
        return options, [f"The -C option in @relation makes {len(sheet.label_columns):,} attributes labels."]
    taken = set(match_names(options.named_columns(), sheet.names).values())
    binary = [name for name in _binary_columns(sheet) if name not in taken]
    taken.update(binary)
    others = [column for column in sheet.frame if column.name not in taken and column.count()]
    scores = {column.name: _tags_score(column, sheet.separator) for column in reversed(others)}
    best = max(scores, key=scores.__getitem__, default=None)
    if best is not None and scores[best] >= (2 if len(binary) > 1 else 1):
        return _as_tags(sheet, best, options)
    if not binary:
        raise DataError(
            f"{sheet.path}: no column looks like labels. Set `labels` to a column of tags or to 0/1 columns. "
            f"It has {listing(sheet.names)}."
        )
    named = [name for name in binary if re.match(r"(tag|label|class)(\b|\d)", fold(name))]
    labels = named if len(named) > 1 else binary
    note = f"The labels are the 0/1 columns {listing(labels)}. Take any that is a feature out of `labels`."
    return replace(options, labels=labels), [note]


def _xml_beside(sheet: Sheet) -> Path | None:
    """An XML file whose labels are all columns of the sheet, preferably one with a like name."""
    files = sorted(
        sheet.path.parent.glob("*.[xX][mM][lL]"), key=lambda f: (f.stem not in sheet.path.name, f.name)
    )
    for file in files[:20] if sheet.block is not None else []:
        with suppress(DataError):
            names = read_label_xml(file)
            if len(match_names(names, sheet.names)) == len(names):
                return file
    return None


def _binary_columns(sheet: Sheet) -> list[str]:
    found = {column.name for column in sheet.frame if _is_binary(column)}
    if sheet.block is not None:
        other = set(np.unique(sheet.block.indices[sheet.block.data != 1]).tolist())
        found |= {
            name for j, name in enumerate(sheet.block_names) if j not in other and name not in sheet.flags
        }
    return [name for name in sheet.names if name in found]


def _is_binary(column: pl.Series) -> bool:
    return (
        not column.dtype.is_nested()
        and column.dtype != pl.Binary
        and bool(np.isin(truth_values(column), (0, 1)).all())
    )


def _tags_score(column: pl.Series, separator: str | None) -> float:
    """About 1 for a plain category; 2 or more where the name or the content points to tags."""
    if column.dtype == pl.Binary or (column.dtype == pl.List and column.explode().dtype.is_nested()):
        return 0
    name, text = fold(column.name), as_text(column).drop_nulls()
    score = (
        4.0 * bool(SURE_NAME.search(name))
        + 2 * bool(LIKELY_NAME.search(name))
        + 2 * (column.dtype == pl.List)
    )
    if column.dtype != pl.String or text.is_empty():
        return score
    tags = text.str.extract_all(r"[^,;|\s][^,;|]*").explode().str.strip_chars().drop_nulls()
    if len(tags) > len(text) and tags.n_unique() <= 0.7 * len(tags):
        if text.str.contains(r"^-?\d+(,\d+)?$").all():
            # These are two ids or a decimal comma, which is what a file with semicolons has.
            return score + 1.5 * (separator != ";")
        return score + 2 * (tags.str.count_matches(r"\S+").to_numpy().mean() <= 3)
    return score + (column_kind(column) == "category")


def _as_tags(sheet: Sheet, name: str, options: ReadOptions) -> Guess:
    options, notes = replace(options, labels=name), [f"The labels are the tags in column {shorten(name)}."]
    column = sheet.column(name)
    present = []
    if column.dtype == pl.String and not options.tag_separator:
        text = as_text(column).str.replace(PRINTED_LIST, "").drop_nulls()
        present = [mark for mark in SEPARATORS if text.str.contains(mark, literal=True).any()]
        if not present and text.str.split(" ").explode().n_unique() < text.n_unique():
            present = [" "]
        # A comma is the likeliest to be part of a tag, and a space is never assumed when reading.
        if len(present) > 1 or present == [" "]:
            options = replace(options, tag_separator=next(mark for mark in present if mark != ","))
            notes.append(f"Tags seem to be separated by {options.tag_separator!r}.")
    tags = split_tags(sheet, name, options.tag_separator or next(iter(present), ",")).explode().drop_nulls()
    spellings: dict[str, str] = {}
    for tag in tags.unique(maintain_order=True).cast(pl.String):
        if (first := spellings.setdefault(fold(tag).rstrip("."), tag)) != tag:
            notes.append(f"Tags stay as typed, so {shorten(first)} and {shorten(tag)} are two labels.")
            break
    ids = tags.cast(pl.UInt32, strict=False)
    if len(ids) and not ids.null_count() and not options.label_names:
        if file := _names_beside(sheet.path, ids.to_numpy().max() + 1):
            options = replace(options, label_names=str(file))
            notes.append(f"The tags are numbers, and {file.name} seems to name them.")
        else:
            notes.append(
                "The tags are numbers. To name them, set `label_names` to a file with a name a line."
            )
    return options, notes


def _names_beside(path: Path, count: int) -> Path | None:
    """The one file that is named like a list of labels and has a line for each id, and no more."""
    found = []
    for file in path.parent.glob("*.txt"):
        if SURE_NAME.search(fold(file.stem)) or LIKELY_NAME.search(fold(file.stem)):
            with suppress(DataError):
                if file != path and len(read_label_names(file, "utf-8")) == count:
                    found.append(file)
    return found[0] if len(found) == 1 else None
