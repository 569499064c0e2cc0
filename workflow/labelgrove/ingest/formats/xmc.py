"""LIBSVM multi-label text, `3,17 0:0.5 42:1`, with or without the first line `rows features labels`.

The Extreme Classification Repository writes that line. Indices are taken as written, so a file that
counts from 1 has an empty feature 0.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path

import numpy as np
import polars as pl

from labelgrove.errors import DataError
from labelgrove.ingest.cells import LARGEST
from labelgrove.ingest.limits import check_limit
from labelgrove.ingest.lines import Lines, open_lines, pieces
from labelgrove.ingest.names import shorten
from labelgrove.ingest.options import ReadOptions
from labelgrove.ingest.sheet import Sheet
from labelgrove.numeric.arrays import canonical, from_rows

HEADER = re.compile(r"\s*([0-9]{1,30})\s+([0-9]{1,30})\s+([0-9]{1,30})\s*")
ROW_START = re.compile(r"([\d,?]|, )*\s*((?<![\d,?])\d+:\S+(\s|$)|$)")
LABELS = r"^(?:\?|[0-9]{1,18}(?:, ?[0-9]{1,18})*,?)(?: |$)"


def is_xmc(first_lines: list[str]) -> bool:
    head = [line for line in first_lines if not line.isspace() and line[0] != "#"][:3]
    rows = all(ROW_START.match(line) for line in head) and any(":" in line for line in head)
    return rows or (bool(head) and bool(HEADER.fullmatch(head[0])))


def read(path: Path, options: ReadOptions, wanted: Sequence[str], batch_rows: int | None) -> Iterator[Sheet]:
    with open_lines(path, options.encoding) as lines:
        uncommented = (line for line in lines if line[1][0] != "#")
        first = next((line for line in uncommented if not line[1].isspace()), None)
        if first is None:
            return
        promised, features, labels = None, None, None
        if header := HEADER.fullmatch(first[1]):
            promised, features, labels = map(int, header.groups())
            for what, count in (("rows", promised), ("features", features), ("labels", labels)):
                check_limit(what, count, f"{path}, line {first[0]}")
        rows, found = uncommented if header else chain([first], uncommented), 0
        for numbers, texts in pieces(_without_blanks(rows, promised), batch_rows):
            found += len(texts)
            yield _sheet(path, numbers, texts, features, labels)
        if promised is not None and found != promised:
            raise DataError(
                f"{path}: the first line promises {promised} rows, but the file has {found}. "
                "Check that it is whole, or correct that line."
            )


def _without_blanks(lines: Lines, promised: int | None) -> Lines:
    """Drop empty lines. A line of spaces stays as an empty row, until there are `promised` rows."""
    found = 0
    for line in lines:
        if not line[1].isspace() or (line[1] != "\n" and (promised is None or found < promised)):
            found += 1
            yield line


def _sheet(
    path: Path, lines: np.ndarray, texts: list[str], features: int | None, labels: int | None
) -> Sheet:
    rows = pl.Series(texts).str.strip_chars()
    if rows.str.contains_any(["\t", "  ", "#"]).any():
        rows = rows.str.replace(r"\s*#.*", "").str.replace_all(r"\s+", " ")
    head = rows.str.extract(LABELS, 0).fill_null("")
    label_ids = head.str.extract_all(r"[0-9]+|\?")
    pairs = rows.str.strip_prefix(head).replace("", None).str.split(" ")
    counts = pairs.list.len().fill_null(0).to_numpy()
    pairs = pairs.explode(keep_nulls=False)
    index_text, value_text = pairs.str.splitn(":", 2).struct.unnest()
    index = index_text.cast(pl.Int64, strict=False).fill_null(-1).to_numpy()
    value = value_text.cast(pl.Float64, strict=False).to_numpy()

    def where(entry: int) -> str:
        return f"{path}, line {lines[np.searchsorted(np.cumsum(counts), entry, side='right')]}"

    if (wrong := np.flatnonzero((index < 0) | ~(np.abs(value) <= LARGEST))).size:
        raise DataError(
            f"{where(wrong[0])}: {shorten(pairs[int(wrong[0])])} is not index:value with a finite number. "
            "A line looks like `3,17 0:0.5 42:1`."
        )
    width = int(index.max(initial=0)) + 1
    if len(index):
        _check_index("features", width - 1, features, where(int(index.argmax())))
    known = label_ids.cast(pl.List(pl.Int64), strict=False)
    if (largest := known.list.max()).null_count() < len(texts):
        row = largest.arg_max() or 0
        _check_index("labels", largest[row], labels, f"{path}, line {lines[row]}")
    block = from_rows(counts, index, value.astype(np.float32), features or width)
    if not block.has_canonical_format and (merged := canonical(block)).nnz < len(index):
        row = int(np.argmax(np.diff(merged.indptr) < counts))
        raise DataError(f"{path}, line {lines[row]}: a feature index occurs twice. Keep one.")
    block = canonical(block)
    block.eliminate_zeros()
    return Sheet(path=path, lines=lines, block=block, sparse=True, label_ids=known, label_count=labels)


def _check_index(what: str, index: int, declared: int | None, where: str) -> None:
    if declared is not None and index >= declared:
        raise DataError(
            f"{where}: index {index} is past the {declared} {what} that the first line declares, "
            "which count from 0. Correct one of them."
        )
    check_limit(what, index + 1, where)
