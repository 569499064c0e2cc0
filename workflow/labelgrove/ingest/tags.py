"""Labels that share one column: a list, or tags with a separator between them."""

import ast
from collections.abc import Sequence

import polars as pl

from labelgrove.ingest.cells import as_text
from labelgrove.ingest.names import shorten
from labelgrove.ingest.sheet import Sheet

SEPARATORS = [",", ";", "|", "\n"]
# A list as Python or JSON prints it, which is how pandas writes one to CSV.
PRINTED_LIST = r"""(?s)^\[\s*(['"].*['"]|\d[\d,\s]*)?\s*\]$"""


def find_tag_separator(columns: Sequence[tuple[Sheet, str]]) -> str | None:
    """The one usual separator that these columns contain, if any."""
    found: list[str] = []
    for sheet, name in columns:
        if sheet.column(name).dtype == pl.List or _is_printed(text := as_text(sheet.column(name))):
            continue
        for separator in SEPARATORS:
            if (
                separator not in found
                and (rows := text.str.contains(separator, literal=True).arg_true()).len()
            ):
                found.append(separator)
                if len(found) > 1:
                    raise sheet.error(
                        rows[0],
                        name,
                        f"both {found[0]!r} and {separator!r} occur among the tags, as in {shorten(text[rows[0]])}. "
                        "Set `tag_separator` to the one that separates them.",
                    )
    return found[0] if found else None


def split_tags(sheet: Sheet, name: str, separator: str) -> pl.Series:
    """A list of tags for each row. Tags stay as typed, less the spaces around them."""
    column = sheet.column(name)
    if isinstance(column.dtype, pl.List):
        lists = column.cast(pl.List(pl.String))
        if column.dtype.inner.is_float():
            lists = lists.list.eval(pl.element().str.strip_suffix(".0"))
    elif _is_printed(text := as_text(column)):
        lists = pl.Series(
            [_unprint(sheet, row, name, cell) for row, cell in enumerate(text)], dtype=pl.List(pl.String)
        )
    else:
        lists = text.str.split(separator)
        if (unknown := (text == "?").arg_true()).len():
            problem = "the labels are unknown (?). Fill them in, or leave the row out of training."
            raise sheet.error(unknown[0], name, problem)
    return lists.list.eval(pl.element().str.strip_chars().str.normalize("NFC").replace("", None))


def _is_printed(text: pl.Series) -> bool:
    return text.null_count() < len(text) and text.str.contains(PRINTED_LIST).all()


def _unprint(sheet: Sheet, row: int, name: str, cell: str | None) -> list[str]:
    try:
        # NumPy prints no commas, and Python would join the neighbouring strings into one.
        return [str(tag) for tag in ast.literal_eval((cell or "[]").replace("' '", "', '"))]
    except (SyntaxError, ValueError):
        raise sheet.error(
            row, name, f"{shorten(cell)} is not a well-formed list. Check its quotes."
        ) from None
