"""CSV and TSV. Every cell is read as text, so that a tag such as 007 stays as typed."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from pathlib import Path

import numpy as np
import polars as pl

from labelgrove.errors import DataError
from labelgrove.ingest.formats.layout import HEAD_LINES, Layout, find_layout
from labelgrove.ingest.formats.records import BETWEEN, records
from labelgrove.ingest.limits import check_limit
from labelgrove.ingest.lines import Lines, open_lines, pieces
from labelgrove.ingest.names import first_repeat, match_names, shorten
from labelgrove.ingest.options import ReadOptions
from labelgrove.ingest.sheet import Sheet

TOTALS = re.compile(rf"\s*((grand )?totals?|sum|summe):? *{BETWEEN}(?=.*\d)[-+\d\s.,%]*", re.IGNORECASE)


def read(
    path: Path, options: ReadOptions, wanted: Sequence[str], batch_rows: int | None, line_up: bool = False
) -> Iterator[Sheet]:
    """With `line_up`, a file without ids keeps its empty rows, since only its place identifies a row."""
    with open_lines(path, options.encoding) as lines:
        head = list(islice(lines, HEAD_LINES))
        layout = find_layout(path, head, options, wanted)
        check_limit("columns", len(layout.names), path)
        if twice := first_repeat(layout.names):
            raise DataError(
                f"{path}, line {layout.first_line}: two columns are called {shorten(twice)}. "
                "Rename one; if the file has no header, name its columns with `columns`."
            )
        below = (line for line in chain(head, lines) if line[0] >= layout.first_line)
        blanks = line_up and not match_names(filter(None, [options.id]), layout.names)
        rows = _data_rows(records(path, below, layout.separator, options.quote, blanks), layout)
        for numbers, texts in pieces(rows, batch_rows):
            frame = _frame(path, numbers, texts, layout)
            yield Sheet(path=path, lines=numbers, names=layout.names, frame=frame, separator=layout.separator)


def _data_rows(rows: Lines, layout: Layout) -> Lines:
    """Leave out the header, which joined files repeat, and what ends a spreadsheet: totals and blank rows."""
    last, count, blanks = None, 0, []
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
    if last and not (count > 2 and TOTALS.fullmatch(last[1])):
        yield last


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
    flat = cells.explode().replace("", None)
    return pl.DataFrame([flat.gather_every(width, j).alias(name) for j, name in enumerate(layout.names)])
