"""Files that give one item several rows, or have rows that are no training data."""

import warnings
from dataclasses import replace

import numpy as np
import polars as pl
import scipy.sparse as sp

from labelgrove.ingest.cells import as_text
from labelgrove.ingest.names import ID_NAME, LABEL_NAME, fold, listing, match_names, shorten
from labelgrove.ingest.options import ReadOptions
from labelgrove.ingest.roles import column_kind
from labelgrove.ingest.sheet import Sheet, is_opaque
from labelgrove.numeric.arrays import from_pairs, owners


def accepted_rows(sheet: Sheet) -> Sheet:
    """Prodigy also exports the rows that its user rejected or skipped, whose labels do not hold."""
    if "answer" not in sheet.frame or not {"accept", "_task_hash"} & set(sheet.names):
        return sheet
    refused = as_text(sheet.column("answer")).is_in(["reject", "ignore"]).fill_null(False).to_numpy()
    if not refused.any():
        return sheet
    warnings.warn(
        f"{sheet.path}: left out {refused.sum():,} rows whose 'answer' is reject or ignore, "
        f"the first at {sheet.unit} {sheet.lines[refused][0]}.",
        stacklevel=2,
    )
    return sheet.take(np.flatnonzero(~refused))


def join_rows(
    sheet: Sheet, Y: sp.csr_array, label_columns: list[str], options: ReadOptions
) -> tuple[Sheet, sp.csr_array]:
    """Where a file has a row for each id and tag, as a database join gives, make one row for each id."""
    if sheet.block is not None or np.diff(Y.indptr).max(initial=0) != 1:
        return sheet, Y
    labels = set(match_names(label_columns, sheet.names).values())
    stated = list(match_names(filter(None, [options.id]), sheet.names).values())
    others = [name for name in sheet.names if name not in labels and not _describes_tag(sheet.frame[name], Y)]
    named = [*stated, *(name for name in others if ID_NAME.search(name) or name.startswith("_"))]
    unused = {*named, *match_names(options.unlearned_columns(), sheet.names).values()}
    for key in dict.fromkeys([*named, *others[:1]]):
        if is_opaque(sheet.frame[key]):
            continue
        first = _first_rows(as_text(sheet.column(key)))
        kept, item = np.unique(first, return_inverse=True)
        joined = from_pairs(item[owners(Y.indptr)], Y.indices, (len(kept), Y.shape[1]))
        # In a join, some id has two tags, and an id seldom has the same tag twice.
        if np.diff(joined.indptr).max() < 2 or joined.nnz < 0.8 * Y.nnz:
            continue
        content = {name: sheet.frame[name] for name in others if name not in unused}
        varying = [name for name, column in content.items() if not column.equals(column.gather(first))]
        texts = {name for name, column in content.items() if _is_own_text(column[kept])}
        # An id and equal features suffice. Otherwise many rows must repeat a text that is the item's own.
        sure = key in named and content and not varying
        repeated = texts and not texts & set(varying) and len(kept) <= 0.9 * len(sheet)
        if not (sure or repeated) or (key in texts and (varying or joined.nnz < Y.nnz)):
            continue
        if varying:
            column = content[varying[0]]
            raise sheet.error(
                column.ne_missing(column.gather(first)).arg_true()[0],
                column.name,
                f"the file has a row for each {shorten(key)} and tag, but the rows of one {shorten(key)} "
                f"differ here. List {listing(varying)} under `ignore`.",
            )
        warnings.warn(
            f"{sheet.path} has a row for each {shorten(key)} and tag, "
            f"so its {len(sheet):,} rows were joined into {len(kept):,}.",
            stacklevel=2,
        )
        return replace(sheet.take(kept), joined_on=None if key in texts else key), joined
    return sheet, Y


def _describes_tag(column: pl.Series, Y: sp.csr_array) -> bool:
    """Whether the column, such as tag_id, came with the tag: it is named so, and has one value for each."""
    if not LABEL_NAME.search(fold(column.name)):
        return False
    pairs = pl.DataFrame({"tag": Y.indices, "value": column.gather(owners(Y.indptr))})
    return pairs.n_unique() == pairs["tag"].n_unique()


def _first_rows(ids: pl.Series) -> np.ndarray:
    """For each row, the first row with the same id. A row without an id is its own first."""
    row = pl.col("row")
    first = pl.when(pl.col("id").is_null()).then(row).otherwise(row.min().over("id"))
    return ids.to_frame("id").with_row_index("row").select(first).to_series().to_numpy()


def _is_own_text(column: pl.Series) -> bool:
    return (
        column.dtype == pl.String and column.n_unique() > 0.9 * len(column) and column_kind(column) == "text"
    )
