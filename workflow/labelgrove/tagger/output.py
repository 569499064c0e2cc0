"""Write batches of tags as CSV, JSON Lines or Parquet, in constant memory."""

from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO

import polars as pl

from labelgrove.report.escape import spreadsheet_safe
from labelgrove.storage.atomic import staged
from labelgrove.tagger.tagger import Tagger


def write_tags(batches: Iterable[pl.DataFrame], tagger: Tagger, form: str, to: Path | IO[bytes]) -> None:
    """`form` is csv, jsonl or parquet. A regular file appears whole or not at all."""
    if isinstance(to, Path):
        # A device or a pipe must be written to, not replaced.
        special = to.exists() and not to.is_file()
        with nullcontext(to) if special else staged(to.resolve()) as path, path.open("wb") as file:
            write_tags(batches, tagger, form, file)
    elif form == "parquet":
        # Polars cannot append to a Parquet file, so the batches are collected on disk and then streamed.
        with TemporaryDirectory() as folder:
            parts = []
            for number, batch in enumerate(batches):
                parts.append(Path(folder, f"{number}.arrow"))
                batch.write_ipc(parts[-1])
            pl.scan_ipc(parts).sink_parquet(to)
    elif form == "jsonl":
        for batch in batches:
            to.write(batch.write_ndjson().encode())
    else:
        separator = _separator([*tagger.label_names, *(tagger.label_texts or [])])
        for number, batch in enumerate(batches):
            to.write(_as_text(batch, separator).write_csv(include_header=number == 0).encode())


def _separator(names: Sequence[str]) -> str:
    """A mark to join a row's tags with, which none of the `names` contains."""
    everything = "".join(names)
    return next((mark for mark in ",|;" if mark not in everything), "\t")


def _as_text(batch: pl.DataFrame, separator: str) -> pl.DataFrame:
    """The batch as CSV cells, with each list joined into one."""
    ids, lists = batch.to_series(), batch[:, 1:]
    cells = {spreadsheet_safe(ids.name): _safe(ids.cast(pl.String))}
    for column in lists:
        if column.name == "scores":
            cells["scores"] = column.list.eval(pl.element().round(4).cast(pl.String)).list.join(separator)
        elif column.name == "because":
            cells["because"] = _safe(_reasons(lists))
        else:
            cells[column.name] = _safe(column.list.join(separator))
    return pl.DataFrame(cells).select(pl.all().replace("", None))


def _reasons(lists: pl.DataFrame) -> pl.Series:
    """Each row's reasons as one cell, such as `billing: invoice, twice; login: password`."""
    tags = lists.select(pl.concat_list(pl.col("^(labels|review)$")), "because")
    cells = [
        "; ".join(f"{name}: {', '.join(own)}" for name, own in zip(*row, strict=True) if own)
        for row in tags.iter_rows()
    ]
    return pl.Series(cells, dtype=pl.String)


def _safe(cells: pl.Series) -> pl.Series:
    """Escape the cells that a spreadsheet would run as formulas. Signed numbers, such as -5, stay."""
    safe = cells.map_elements(spreadsheet_safe, pl.String)
    return cells.zip_with(cells.str.contains(r"^[-+][\d.]+$").fill_null(False), safe)
