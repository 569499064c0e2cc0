"""CSV and TSV. Every cell is read as text, so that a tag such as 007 stays as typed."""

import re
import warnings
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from math import isclose
from pathlib import Path

import numpy as np
import polars as pl

from labelgrove.errors import DataError
from labelgrove.ingest.cells import as_text, parse_numbers, tidy
from labelgrove.ingest.formats.layout import HEAD_LINES, Layout, find_layout
from labelgrove.ingest.formats.records import BETWEEN, records
from labelgrove.ingest.limits import check_limit
from labelgrove.ingest.lines import Lines, open_lines, pieces
from labelgrove.ingest.names import match_names
from labelgrove.ingest.options import ReadOptions
from labelgrove.ingest.sheet import Sheet

TOTALS = re.compile(rf"\s*((grand )?totals?|sum|summe):? *{BETWEEN}(?=.*\d)[-+\d\s.,%]*", re.IGNORECASE)


def read(
    path: Path, options: ReadOptions, wanted: Sequence[str], batch_rows: int | None, keep_blanks: bool = False
) -> Iterator[Sheet]:
    with open_lines(path, options.encoding) as lines:
        yield from read_lines(path, lines, options, wanted, batch_rows, keep_blanks)


def read_lines(
    path: Path,
    lines: Lines,
    options: ReadOptions,
    wanted: Sequence[str],
    batch_rows: int | None,
    keep_blanks: bool,
) -> Iterator[Sheet]:
    head = list(islice(lines, HEAD_LINES))
    layout = find_layout(path, head, options, wanted)
    check_limit("columns", len(layout.names), path)
    if titles := [number for number, line in head if number < layout.first_line and re.search(r"\w", line)]:
        _left_out(path, titles, "above the header")
    repeated = [name for name, count in Counter(layout.names).items() if count > 1]

    def sheet(numbers: np.ndarray, texts: list[str]) -> Sheet:
        frame = _frame(path, numbers, texts, layout)
        return Sheet(
            path=path,
            lines=numbers,
            names=frame.columns,
            frame=frame,
            repeated=repeated,
            separator=layout.separator,
        )

    below = (line for line in chain(head, lines) if line[0] >= layout.first_line)
    blanks = keep_blanks and not match_names(filter(None, [options.id]), layout.names)
    held: list[tuple[int, str]] = []
    rows = _data_rows(path, records(path, below, layout.separator, options.quote, blanks), layout, held)
    count = 0
    for numbers, texts in pieces(rows, batch_rows):
        count += 1
        yield (above := sheet(numbers, texts))
    # Whether the last row is one of totals can be checked only now that the rows above it have been read.
    for number, text in held:
        last = sheet(np.array([number]), [text])
        if _adds_up(above, last, options, whole=count == 1):
            _left_out(path, [number], "as a row of totals")
        else:
            yield last


def _left_out(path: Path, lines: list[int], why: str) -> None:
    more = f" and {len(lines) - 1:,} more" if len(lines) > 1 else ""
    warnings.warn(f"{path}: left out line {lines[0]}{more}, {why}.", stacklevel=2)


def _data_rows(path: Path, rows: Lines, layout: Layout, held: list[tuple[int, str]]) -> Lines:
    """Leave out the header, which joined files repeat, and the blank rows that end a spreadsheet.

    A last row that looks like totals goes to `held`, for the caller to check.
    """
    last, count, blanks, headers = None, 0, [], []
    for row in rows:
        if not row[1] or row[1].isspace():
            if row[1].count(BETWEEN) + 1 == len(layout.names):
                blanks.append(row)
        elif row[1] != layout.header or (len(layout.names) == 1 and row[0] > layout.first_line):
            if last:
                yield last
            if blanks:
                yield from blanks
                blanks.clear()
            last, count = row, count + 1
        elif row[0] > layout.first_line:
            headers.append(row[0])
    if headers:
        _left_out(path, headers, "where the header is repeated")
    if last and count > 2 and TOTALS.fullmatch(last[1]):
        held.append(last)
    elif last:
        yield last


def _adds_up(above: Sheet, last: Sheet, options: ReadOptions, whole: bool) -> bool:
    """Whether most figures in the `last` row are the sum of their column, or the count of a column of words.

    Unless `above` is the `whole` file, the true totals are not known, and any larger figure will do.
    """
    tags = above.spellings([options.labels] if isinstance(options.labels, str) else [])
    fits = []
    for name in [name for name in last.names[1:] if as_text(last.column(name)).count()][:50]:
        cells, fit = tidy(pl.concat([above.column(name), last.column(name)])), False
        for mark in ".,":
            numbers = parse_numbers(cells, mark)
            stated, others = numbers[-1], numbers[:-1]
            total = others.sum() if others.count() else cells.count() - 1
            if stated is not None and not (others.count() and name in tags):
                fit |= isclose(stated, total, rel_tol=1e-3) or (not whole and stated > total)
        fits.append(fit)
    return 2 * sum(fits) > len(fits)


def _frame(path: Path, numbers: np.ndarray, texts: list[str], layout: Layout) -> pl.DataFrame:
    width = len(layout.names)
    cells = pl.Series(texts).str.split(BETWEEN)
    counts = cells.list.len().to_numpy()
    for row in np.flatnonzero(counts != width):
        fields = texts[row].split(BETWEEN)
        if len(fields) < width or "".join(fields[width:]).strip():
            advice = f"Quote each field that contains {layout.separator!r}"
            if len(fields) < width:
                advice = "Check whether the row is cut off or is no data"
            raise DataError(
                f"{path}, line {numbers[row]}: {len(fields)} fields where there are {width} columns. "
                f"{advice}, or set `separator`."
            )
    if (counts != width).any():
        cells = cells.list.head(width)
    flat = cells.explode()
    if any(2 * BETWEEN in f"{BETWEEN}{text}{BETWEEN}" for text in texts):
        flat = flat.replace("", None)
    # One gather puts the cells in the order of the columns, so that each column is a slice.
    flat = flat.gather(np.arange(len(flat)).reshape(-1, width).T.ravel())
    columns: dict[str, list[pl.Series]] = {}
    for j, name in enumerate(layout.names):
        columns.setdefault(name, []).append(flat.slice(j * len(texts), len(texts)))
    return pl.DataFrame(
        {
            name: same[0] if len(same) == 1 else pl.select(pl.concat_list(same).list.drop_nulls()).to_series()
            for name, same in columns.items()
        }
    )
