"""fastText's training text: a row on each line, in which the words that start with __label__ are its tags."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import polars as pl

from labelgrove.ingest.lines import open_lines, pieces
from labelgrove.ingest.options import ReadOptions
from labelgrove.ingest.sheet import Sheet

LABEL = r"(?:^|\s)__label__\S+"


def read(
    path: Path, options: ReadOptions, wanted: Sequence[str], batch_rows: int | None, keep_blanks: bool = False
) -> Iterator[Sheet]:
    with open_lines(path, options.encoding) as lines:
        for numbers, texts in pieces((line for line in lines if keep_blanks or line[1].strip()), batch_rows):
            rows = pl.Series(texts).str.replace_all("[,;|]__label__", " __label__")
            tag = pl.element().str.strip_chars().str.strip_prefix("__label__").str.strip_suffix(",")
            frame = pl.DataFrame(
                {
                    "labels": rows.str.extract_all(LABEL).list.eval(tag),
                    "text": rows.str.replace_all(LABEL, ""),
                }
            )
            yield Sheet(path=path, lines=numbers, names=frame.columns, frame=frame, tag_column="labels")
