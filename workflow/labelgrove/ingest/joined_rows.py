"""Files that give one item several rows, or have rows that are no training data."""

import warnings
from dataclasses import replace

import numpy as np
import polars as pl
import scipy.sparse as sp

from labelgrove.ingest.cells import as_text
from labelgrove.ingest.labels import Labels
from labelgrove.ingest.names import ID_NAME, LABEL_NAME, fold, listing, shorten
from labelgrove.ingest.options import ReadOptions
from labelgrove.ingest.roles import column_kind
from labelgrove.ingest.sheet import Sheet, is_opaque
from labelgrove.numeric.arrays import from_pairs, join, owners


def accepted_rows(sheet: Sheet) -> Sheet:
    """Leave out the rows of a Prodigy export that were rejected or skipped, whose labels are not valid."""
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


def join_rows(sheets: list[Sheet], labels: Labels, options: ReadOptions) -> tuple[list[Sheet], sp.csr_array]:
    """Where files have a row for each id and tag, as a database join gives, make one row for each id."""
    joined, parts, start, key = [], [], 0, None
    for sheet in sheets:
        Y = labels.Y[start : start + len(sheet)]
        start += len(sheet)
        if sheet.block is None and np.diff(Y.indptr).max(initial=0) == 1:
            # An earlier file's key is kept, since a small test file may have too few rows to reveal it.
            key = next(iter(sheet.spellings([key])), None) or _find_key(sheet, Y, labels.columns, options)
            if key:
                kept, Y = _by_key(sheet.frame[key], Y)
                warnings.warn(
                    f"{sheet.path} has a row for each {shorten(key)} and tag, "
                    f"so its {len(sheet):,} rows were joined into {len(kept):,}.",
                    stacklevel=2,
                )
                sheet = replace(
                    sheet.take(kept), joined_on=None if _is_own_text(sheet.frame[key][kept]) else key
                )
        joined.append(sheet)
        parts.append(Y)
    return joined, join(parts, axis=0)


def _find_key(sheet: Sheet, Y: sp.csr_array, label_columns: list[str], options: ReadOptions) -> str | None:
    """The column to join the rows on, or None if they seem to be separate items.

    The ids are tried, and then the first of the other columns.
    """
    labels = set(sheet.spellings(label_columns))
    others = [name for name in sheet.names if name not in labels and not _describes_tag(sheet.frame[name], Y)]
    stated = sheet.spellings([options.id])
    ids = [*stated, *(name for name in others if ID_NAME.search(name) or name.startswith("_"))]
    unused = {*ids, *sheet.spellings(options.unlearned_columns())}
    content = {name: sheet.frame[name] for name in others if name not in unused}
    for key in dict.fromkeys([*ids, *others[:1], *list(content)[:1]]):
        if is_opaque(sheet.frame[key]):
            continue
        kept, joined = _by_key(sheet.frame[key], Y)
        # In a join, some id has two tags, and an id seldom has the same tag twice.
        if np.diff(joined.indptr).max() < 2 or joined.nnz < 0.8 * Y.nnz:
            continue
        first = _first_rows(sheet.frame[key])
        varying = [name for name, column in content.items() if not column.equals(column.gather(first))]
        texts = {name for name, column in content.items() if _is_own_text(column[kept])}
        # Rows with one id and equal features are joined, unless they have no text and often repeat a tag.
        # Such an id is more likely a customer's, with a row for each visit.
        if key in ids and content and not varying and (texts or joined.nnz >= 0.95 * Y.nnz):
            return key
        # Otherwise an item needs a text that identifies it, and joining must remove a tenth of the rows.
        if not texts or texts.intersection(varying) or len(kept) > 0.9 * len(sheet):
            continue
        # A text that comes twice with the same tag or with other features is a copy, and no join.
        if key in texts and (varying or joined.nnz < Y.nnz):
            continue
        if not varying:
            return key
        column = content[varying[0]]
        raise sheet.error(
            column.ne_missing(column.gather(first)).arg_true()[0],
            column.name,
            f"the file has a row for each {shorten(key)} and tag, but the rows of one {shorten(key)} "
            f"differ here. List {listing(varying)} under `ignore`.",
        )
    return None


def _by_key(keys: pl.Series, Y: sp.csr_array) -> tuple[np.ndarray, sp.csr_array]:
    """The first row of each key, and the labels of all that key's rows."""
    kept, item = np.unique(_first_rows(keys), return_inverse=True)
    return kept, from_pairs(item[owners(Y.indptr)], Y.indices, (len(kept), Y.shape[1]))


def _describes_tag(column: pl.Series, Y: sp.csr_array) -> bool:
    """Whether a column such as tag_id describes the tag: it is named so, and has one value for each tag."""
    if not LABEL_NAME.search(fold(column.name)):
        return False
    pairs = pl.DataFrame({"tag": Y.indices, "value": column.gather(owners(Y.indptr))})
    return pairs.n_unique() == pairs["tag"].n_unique()


def _first_rows(ids: pl.Series) -> np.ndarray:
    """For each row, the first row with the same id. A row without an id is its own first."""
    row = pl.col("row")
    first = pl.when(pl.col("id").is_null()).then(row).otherwise(row.min().over("id"))
    return as_text(ids).to_frame("id").with_row_index("row").select(first).to_series().to_numpy()


def _is_own_text(column: pl.Series) -> bool:
    """Whether the column is text that differs in nearly every row, and so identifies its row."""
    return (
        column.dtype == pl.String and column.n_unique() > 0.9 * len(column) and column_kind(column) == "text"
    )
