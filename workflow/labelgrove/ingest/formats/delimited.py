"""CSV and TSV. Every cell is read as text, so that a tag such as 007 stays as typed."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice
from pathlib import Path

import numpy as np
import polars as pl

from labelgrove.errors import DataError
from labelgrove.ingest.formats.layout import HEAD_LINES, Layout, find_layout
from labelgrove.ingest.formats.records import BETWEEN, records
from labelgrove.ingest.lines import open_lines, pieces
from labelgrove.ingest.options import ReadOptions
from labelgrove.ingest.sheet import Sheet


def read(path: Path, options: ReadOptions, wanted: Sequence[str], batch_rows: int | None) -> Iterator[Sheet]:
    with open_lines(path, options.encoding) as lines:
        head = list(islice(lines, HEAD_LINES))
        layout = find_layout(path, head, options, wanted)
        below = (line for line in chain(head, lines) if line[0] >= layout.first_line)
        # The header is dropped wherever it stands, since files that were joined repeat it.
        rows = (
            row for row in records(path, below, layout.separator, options.quote) if row[1] != layout.header
        )
        parts = (
            (numbers, _frame(path, numbers, texts, layout)) for numbers, texts in pieces(rows, batch_rows)
        )
        for batch in ([part] for part in parts) if batch_rows else [list(parts)]:
            if batch:
                numbers, frames = zip(*batch, strict=True)
                yield Sheet(
                    path=path,
                    lines=np.concatenate(numbers),
                    names=layout.names,
                    frame=pl.concat(frames),
                    separator=layout.separator,
                )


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
