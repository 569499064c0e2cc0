"""Read cells as text or as numbers, the way people and spreadsheets write them."""

import re
from collections.abc import Sequence
from typing import TypeVar

import numpy as np
import polars as pl

from labelgrove.ingest.names import shorten
from labelgrove.ingest.sheet import Sheet

Cells = TypeVar("Cells", pl.Series, pl.Expr)

TRUTH = {
    **dict.fromkeys(["1", "true", "yes", "y", "t", "on", "wahr", "vrai", "verdadero", "ja", "oui"], 1.0),
    **dict.fromkeys(["0", "false", "no", "n", "f", "off", "falsch", "faux", "falso", "nein", "non"], 0.0),
}
# These mean "missing" only where a number is due. A tag or a category called NA stays as typed.
MISSING = ["?", "-", "--", "–", "—", ".", "na", "n/a", "n.a.", "#n/a", "nan", "null", "none", "<na>", "\\n"]
# Scripts that put no spaces between words.
UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}"
SPREADSHEET_ERROR = r"^#[\w/]+[!?]$"
LARGEST = float(np.finfo(np.float32).max)


def _number_pattern(decimal: str, group: str) -> str:
    whole = rf"(\d+|[1-9]\d{{0,2}}([{group} '’]\d{{3}})+)"
    return rf"^[+-]?({whole}([{decimal}]\d*)?|[{decimal}]\d+)(e[+-]?\d+)?%?$"


NUMBER = {".": _number_pattern(".", ","), ",": _number_pattern(",", ".")}


def as_text(column: pl.Series) -> pl.Series:
    """Cells as trimmed text, with null for an empty one. 7 and 7.0 are both "7"; a list is its items."""
    if column.dtype.is_float():
        column = column.fill_nan(None).cast(pl.String).str.strip_suffix(".0")
    elif isinstance(column.dtype, pl.List):
        column = column.cast(pl.List(pl.String)).list.join(", ")
    elif column.dtype == pl.Duration:
        column = column.dt.to_string()
    text = column.cast(pl.String)
    # A few cells that need no trimming are returned as they are, since a Polars query is slow to start.
    if len(text) <= 100 and all(cell is None or cell == cell.strip() != "" for cell in text.to_list()):
        return text
    return text.str.strip_chars().replace("", None)


def as_tags(text: Cells) -> Cells:
    """Trim tags, and encode their spaces and accents in one way, so that equal-looking tags are equal."""
    return text.str.strip_chars().str.replace_all("\u00a0", " ", literal=True).str.normalize("NFC")


def count_words(text: pl.Series) -> float:
    """The mean number of words in the first cells."""
    return text.head(10_000).str.count_matches(rf"[{UNSPACED}]|[^\s{UNSPACED}]+").to_numpy().mean()


def tidy(column: pl.Series) -> pl.Series:
    """Cells that should be numbers: lower case, a plain minus in front, no currency, null if missing."""
    text = as_text(column).str.normalize("NFKC").str.to_lowercase().str.replace("−", "-", literal=True)
    text = text.str.replace_all(r"^'|\s*\p{Sc}\s*", "").str.replace(" %$", "%")
    return text.str.replace(r"^\((\d.*)\)$|^(\d.*)-$", "-${1}${2}").replace(MISSING, None)


def holds_numbers(column: pl.Series) -> bool:
    """Whether cells are numbers, or yes and no. A few typos pass, for `cast_features` to report."""
    tidied = tidy(column)
    text = tidied.filter(~tidied.str.contains(SPREADSHEET_ERROR))
    if text.is_in(list(TRUTH)).all():
        # A column of only "yes" and "none" is a category. As numbers, each "none" would count as missing.
        return len(text) == column.count() or text.replace_strict(TRUTH, default=None).n_unique() == 2
    number = text.cast(pl.Float64, strict=False).is_not_null() | text.str.contains("|".join(NUMBER.values()))
    slips = (~number).sum()
    return slips <= 0.2 * len(text) or (slips == 1 and len(text) > 2)


def plain_numbers(frame: pl.DataFrame) -> dict[str, pl.Series]:
    """The columns in which every cell is a number as programs write them, as floats."""
    simple = frame.select(pl.selectors.by_dtype(pl.String, pl.Boolean, pl.Null) | pl.selectors.numeric())
    cast = simple.cast(pl.Float64, strict=False)
    return {
        new.name: new for old, new in zip(simple, cast, strict=True) if new.null_count() == old.null_count()
    }


def decimal_mark(sheet: Sheet, columns: Sequence[pl.Series], usual: str | None = None) -> str | None:
    """The decimal mark that the cells show, else the `usual` one, else None if it makes no difference."""
    shown: dict[str, tuple[int, pl.Series]] = {}
    unclear = None
    for text in (tidy(column) for column in columns if column.dtype == pl.String):
        point, comma = text.str.contains(NUMBER["."]), text.str.contains(NUMBER[","])
        for mark, proof in ((".", point & ~comma), (",", comma & ~point)):
            if proof.any():
                shown.setdefault(mark, (proof.arg_true()[0], text))
        if (either := point & comma & text.str.contains(",", literal=True)).any():
            unclear = unclear or (either.arg_true()[0], text)
    if len(shown) == 2:
        (row, text), (other_row, other) = shown[","], shown["."]
        raise sheet.error(
            row,
            text.name,
            f"{shorten(text[row])} has a decimal comma, but {shorten(other[other_row])} in column "
            f"{shorten(other.name)} has a decimal point. Use one mark, or list a column of codes "
            "under `categorical`.",
        )
    if shown or usual or not unclear:
        return next(iter(shown), usual)
    if sheet.separator == ";":
        return ","
    row, text = unclear
    problem = f"the comma in {shorten(text[row])} may mark decimals or thousands. Set `decimal`."
    raise sheet.error(row, text.name, problem)


def parse_numbers(text: pl.Series, decimal: str) -> pl.Series:
    """Turn the result of `tidy` into floats, with null for a cell that is no number."""
    group = re.escape("," if decimal == "." else ".")
    digits = text.str.replace_all(f"[{group} '’%]", "").str.replace(",", ".", literal=True)
    values = digits.cast(pl.Float64, strict=False) / (1 + 99 * text.str.ends_with("%").cast(pl.Float64))
    words = text.replace_strict(TRUTH, default=None, return_dtype=pl.Float64)
    return values.zip_with(text.str.contains(NUMBER[decimal]).fill_null(False), words)
