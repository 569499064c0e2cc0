"""Split ARFF rows into (row, attribute, text) entries.

liac-arff splits the rows that have quotes or anything unusual. The others, which are nearly all rows
of the public data sets, are split by Polars a batch at a time.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl

from labelgrove.errors import DataError
from labelgrove.ingest.formats.arff_header import split_values, tokens

_VALUE = r"""[^\x00- ,'"{}%]+"""
PLAIN_DENSE = rf"^{_VALUE}(?:, ?{_VALUE})*$"
PLAIN_SPARSE = rf"^\{{[0-9]{{1,9}} {_VALUE}(?:, ?[0-9]{{1,9}} {_VALUE})*\}}$"
ROW_WEIGHT = re.compile(r",\s*\{[\d.]+\}$")


RowError = Callable[[int, str], DataError]


@dataclass(frozen=True)
class Entries:
    """The values that some rows spell out, in row order. `text` is null for `?`."""

    row: np.ndarray
    attribute: np.ndarray
    text: pl.Series
    rows: int
    sparse_rows: int


def split_rows(path: Path, lines: np.ndarray, texts: list[str], width: int) -> Entries:
    """`lines` has the line number of each of `texts`, and `width` is the number of attributes."""

    def error(row: int, problem: str) -> DataError:
        return DataError(f"{path}, line {lines[row]}: {problem}.")

    rows = pl.Series(texts)
    is_sparse = rows.str.starts_with("{").to_numpy()
    plain = rows.str.contains(f"{PLAIN_DENSE}|{PLAIN_SPARSE}").to_numpy()
    parts = []
    for sparse in (False, True):
        if (chosen := np.flatnonzero(plain & (is_sparse == sparse))).size:
            parts.append(_split_plain(rows.gather(chosen), chosen, sparse))
    parts.append(_split_unusual(texts, np.flatnonzero(~plain).tolist(), width, error))
    table = pl.concat(parts)
    if sum(part.height > 0 for part in parts) > 1:
        table = table.sort("row", maintain_order=True)

    of_row, attribute = table["row"].to_numpy(), table["attribute"].to_numpy()
    _check_entries(of_row, attribute, is_sparse, width, error)
    return Entries(of_row, attribute, table["text"], len(texts), int(is_sparse.sum()))


def _check_entries(
    of_row: np.ndarray, attribute: np.ndarray, is_sparse: np.ndarray, width: int, error: RowError
) -> None:
    """A dense row must give every attribute. A sparse row may give each declared attribute once."""
    counts = np.bincount(of_row, minlength=len(is_sparse))
    if (wrong := np.flatnonzero(~is_sparse & (counts != width))).size:
        problem = (
            f"{counts[wrong[0]]} values where the header declares {width}. Check whether the row is whole"
        )
        raise error(wrong[0], problem)
    if (wrong := np.flatnonzero(attribute >= width)).size:
        raise error(of_row[wrong[0]], f"index {attribute[wrong[0]]} is past the last attribute, {width - 1}")
    if is_sparse.any() and (np.diff(cell := of_row.astype(np.int64) * width + attribute) <= 0).any():
        cell.sort()
        if (twice := cell[1:][np.diff(cell) == 0]).size:
            raise error(twice[0] // width, f"index {twice[0] % width} occurs twice. Keep one")


def _split_unusual(texts: list[str], rows: list[int], width: int, error: RowError) -> pl.DataFrame:
    entries: list[tuple[int, int, str | None]] = []
    for row in rows:
        words, text = tokens(texts[row])
        if ROW_WEIGHT.search(text):
            raise error(row, "the row has a weight, which is not supported. Remove it")
        # liac-arff needs commas between values, so a row with the right number of them is joined anew.
        # Any other row is passed as it is, for liac-arff to find the fault.
        sparse = texts[row].startswith("{")
        if sparse and words[-1] == "}" and len(words) % 2 == 0:
            text = "{" + ",".join(map(" ".join, zip(words[1:-1:2], words[2:-1:2], strict=True))) + "}"
        elif not sparse and len(words) == width:
            text = ",".join(words)
        try:
            values = split_values(text)
        except ValueError as cause:
            raise error(row, f"the row is malformed or cut off: {cause}") from None
        pairs = values.items() if isinstance(values, dict) else enumerate(values)
        entries += [(row, min(attribute, 2**31 - 1), value) for attribute, value in pairs]
    return pl.DataFrame(entries, {"row": pl.Int32, "attribute": pl.Int32, "text": pl.String}, orient="row")


def _split_plain(rows: pl.Series, numbers: np.ndarray, sparse: bool) -> pl.DataFrame:
    cells = (
        (rows.str.strip_chars("{}") if sparse else rows)
        .str.replace_all(", ", ",", literal=True)
        .str.split(",")
    )
    counts, text = cells.list.len().to_numpy().astype(np.int32), cells.explode()
    if sparse:
        index, text = text.str.split_exact(" ", 1).struct.unnest()
        attribute = index.cast(pl.Int32).to_numpy()
    else:
        attribute = np.arange(len(text), dtype=np.int32) - np.repeat(
            np.cumsum(counts, dtype=np.int32) - counts, counts
        )
    row = np.repeat(numbers.astype(np.int32), counts)
    return pl.DataFrame({"row": row, "attribute": attribute, "text": text.replace("?", None)})
