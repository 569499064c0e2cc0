"""Write batches of tags as CSV, JSON Lines or Parquet, in constant memory."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO

import polars as pl

from labelgrove.atomic import staged
from labelgrove.report.escape import spreadsheet_safe


def write_tags(
    batches: Iterable[pl.DataFrame], label_names: Sequence[str], form: str, to: Path | IO[bytes]
) -> None:
    if isinstance(to, Path):
        with staged(to) as temporary, temporary.open("wb") as file:
            write_tags(batches, label_names, form, file)
    elif form == "parquet":
        with TemporaryDirectory() as folder:
            parts = []
            for number, batch in enumerate(batches):
                parts.append(Path(folder, f"{number}.arrow"))
                batch.write_ipc(parts[-1])
            pl.scan_ipc(parts).sink_parquet(to)
    elif form == "jsonl":
        for batch in batches:
            batch.write_ndjson(to)
    else:
        everything = "".join(label_names)
        separator = next((mark for mark in ",;|" if mark not in everything), "\t")
        for number, batch in enumerate(batches):
            _as_text(batch, separator).write_csv(to, include_header=number == 0)


def _as_text(batch: pl.DataFrame, separator: str) -> pl.DataFrame:
    def safe(text: pl.Expr) -> pl.Expr:
        return text.map_elements(spreadsheet_safe, pl.String)

    ids = batch.to_series(0).cast(pl.String)
    return batch.select(
        safe(pl.lit(ids)).alias(spreadsheet_safe(ids.name)),
        safe(pl.col("labels").list.join(separator)),
        pl.col("scores").list.eval(pl.element().round(4).cast(pl.String)).list.join(separator),
    )
