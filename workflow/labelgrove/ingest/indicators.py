"""Labels that have a 0/1 column each."""

import numpy as np
import polars as pl
import scipy.sparse as sp

from labelgrove.errors import DataError
from labelgrove.ingest.cells import TRUTH, as_text
from labelgrove.ingest.names import listing, shorten
from labelgrove.ingest.sheet import Sheet
from labelgrove.ingest.tags import GAPS
from labelgrove.numeric.arrays import from_pairs, owners

TICKS = ["x", "✓", "✔", "checked", "selected"]
_WORDS = TRUTH | dict.fromkeys(TICKS, 1.0) | {"unchecked": 0.0, "not selected": 0.0}


def read_indicators(sheet: Sheet, names: list[str]) -> sp.csr_array:
    """The rows x `names` 0/1 matrix. An unknown value is an error, since 0 would be a guess."""
    for name in names:
        if values := sheet.categories.get(name) or sheet.flags.get(name):
            raise DataError(
                f"{sheet.path}: label {shorten(name)} is declared with the values {listing(values)}, "
                "but a label is 0 or 1. Give each of its values a 0/1 attribute of its own."
            )
    rows, labels = [], []
    in_block = np.array([j for j, name in enumerate(names) if name in sheet.block_position], int)
    if sheet.block is not None:
        block = sheet.block[:, [sheet.block_position[names[j]] for j in in_block]]
        rows.append(owners(block.indptr))
        labels.append(in_block[block.indices])
        if (wrong := np.flatnonzero(block.data != 1)).size:
            value = block.data[wrong[0]]
            raise _refuse(
                sheet, rows[0][wrong[0]], names[labels[0][wrong[0]]], "?" if np.isnan(value) else value
            )
    columns = {j: sheet.column(name) for j, name in enumerate(names) if name not in sheet.block_position}
    # Where no label column ever says no, an empty cell is how "no" is written.
    ticked = len(columns) > 1 and all((truth_values(c.drop_nulls()) == 1).all() for c in columns.values())
    ticked = ticked and any(column.count() for column in columns.values())
    for j, column in columns.items():
        rows.append(column.is_not_null().arg_true().to_numpy() if ticked else _positive_rows(sheet, column))
        labels.append(np.full(len(rows[-1]), j))
    return from_pairs(np.concatenate(rows), np.concatenate(labels), (len(sheet), len(names)))


def hold_tags(sheet: Sheet, names: list[str]) -> bool:
    """Whether these columns hold a tag each, such as tag1 and tag2, and not a 0 or 1."""
    if len(names) < 2 or any(name in sheet.block_position or name in sheet.categories for name in names):
        return False
    columns = [as_text(sheet.column(name).head(1000)).replace(GAPS, None) for name in names[:100]]
    rows = pl.select(pl.concat_list(columns).list.drop_nulls()).to_series()
    # A row has a tag only once, whereas it repeats ratings, or words such as present and absent.
    if 4 * (rows.list.n_unique() < rows.list.len()).sum() > len(rows):
        return False
    values = truth_values(rows.explode().drop_nulls())
    if np.isnan(values).any():
        return 2 * np.isnan(values).sum() > len(values)
    # Numbers are labels' ids only if rows with fewer tags leave cells empty. Counts would fill every cell.
    return any(column.has_nulls() for column in columns) and 4 * (values > 1).sum() > len(values)


def truth_values(column: pl.Series) -> np.ndarray:
    """Each cell as 1 or 0, or as another number or NaN if it is neither."""
    if not column.dtype.is_nested() and not column.dtype.is_temporal():
        values = column.cast(pl.Float32, strict=False)
        if not values.null_count():
            return values.to_numpy()
    text = as_text(column).str.to_lowercase().str.replace(r"[.,]0+$", "")
    values = text.replace_strict(_WORDS, default=None, return_dtype=pl.Float32)
    # Where the positives are ticked, an empty cell is how "no" is written.
    if text.count() and text.is_in(TICKS).all():
        values = values.fill_null(0)
    return values.to_numpy()


def _positive_rows(sheet: Sheet, column: pl.Series) -> np.ndarray:
    values = truth_values(column)
    if (wrong := np.flatnonzero((values != 0) & (values != 1))).size:
        raise _refuse(sheet, int(wrong[0]), column.name, as_text(column)[int(wrong[0])])
    return np.flatnonzero(values)


def _refuse(sheet: Sheet, row: int, name: str, value: object) -> DataError:
    if value in (None, "?"):
        what = "unknown (?)" if value else "empty"
        return sheet.error(row, name, f"the label is {what}. Write 0 or 1, or leave the row out of training.")
    return sheet.error(
        row,
        name,
        f"{shorten(value)} is not 0 or 1 (or true/false, yes/no). Correct it; "
        "if the column holds tags, give `labels` its name alone, and if it is a feature, leave it out there.",
    )
