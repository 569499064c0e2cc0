"""Labels that share one column: a list, or tags with a separator between them."""

import ast
import json
import re
from collections.abc import Sequence
from contextlib import suppress

import polars as pl

from labelgrove.ingest.cells import as_text
from labelgrove.ingest.names import shorten
from labelgrove.ingest.sheet import Sheet

SEPARATORS = [",", ";", "|", "\n"]
UNKNOWN_LABELS = "the labels are unknown (?). Fill them in, or leave the row out of training."
# A list as Python or JSON prints it, as pandas writes one to CSV and Polars reads one among strings.
PRINTED_LIST = r"""(?s)^\[\s*(['"].*['"]|\d[\d,\s]*)?\s*\]$"""


def find_tag_separator(columns: Sequence[tuple[Sheet, str]]) -> str | None:
    """The one usual separator that these columns contain, if any."""
    found: list[str] = []
    for sheet, name in columns:
        if sheet.column(name).dtype == pl.List:
            continue
        text = as_text(sheet.column(name)).str.replace(PRINTED_LIST, "")
        for separator in SEPARATORS:
            if (
                separator not in found
                and (rows := text.str.contains(separator, literal=True).arg_true()).len()
            ):
                found.append(separator)
                if len(found) > 1:
                    problem = (
                        f"the tags contain both {found[0]!r} and {separator!r}: {shorten(text[rows[0]])}. "
                        "Set `tag_separator` to the one that separates them."
                    )
                    raise sheet.error(rows[0], name, problem)
    return found[0] if found else None


def split_tags(sheet: Sheet, name: str, separator: str) -> pl.Series:
    """A list of tags for each row. Tags stay as typed, less the spaces around them."""
    column = sheet.column(name)
    if isinstance(column.dtype, pl.List):
        lists = column.cast(pl.List(pl.String))
        if column.dtype.inner.is_float():
            lists = lists.list.eval(pl.element().str.strip_suffix(".0"))
    else:
        text = as_text(column)
        if (unknown := (text == "?").arg_true()).len():
            raise sheet.error(unknown[0], name, UNKNOWN_LABELS)
        lists = text.str.split(separator)
        if (printed := text.str.contains(PRINTED_LIST).fill_null(False)).any():
            cells = enumerate(zip(text, printed, strict=True))
            items = [_unprint(sheet, row, name, cell) if is_list else [] for row, (cell, is_list) in cells]
            lists = pl.Series(items, dtype=lists.dtype).zip_with(printed, lists)
    tag = pl.element().str.strip_chars().str.replace_all("\u00a0", " ", literal=True).str.normalize("NFC")
    return lists.list.eval(tag.replace("", None))


def _unprint(sheet: Sheet, row: int, name: str, cell: str) -> list[str]:
    with suppress(ValueError):
        return [str(tag) for tag in json.loads(cell)]
    try:
        # NumPy prints no commas, and Python would join the neighbouring strings into one.
        return [str(tag) for tag in ast.literal_eval(re.sub(r"'\s+'", "', '", cell))]
    except (SyntaxError, ValueError):
        problem = f"{shorten(cell)} is not a well-formed list. Check its quotes and commas."
        raise sheet.error(row, name, problem) from None
