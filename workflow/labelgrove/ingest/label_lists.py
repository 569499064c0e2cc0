"""Number the labels of rows that list theirs by name or by id."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import polars as pl
import scipy.sparse as sp

from labelgrove.errors import DataError
from labelgrove.ingest.categories import positions
from labelgrove.ingest.names import shorten
from labelgrove.ingest.options import ReadOptions
from labelgrove.ingest.sheet import Sheet, error_in
from labelgrove.ingest.side_files import read_label_names
from labelgrove.numeric.arrays import from_pairs


def index_lists(
    sheets: Sequence[Sheet], column: str, lists: pl.Series, options: ReadOptions, count: int
) -> tuple[sp.csr_array, list[str]]:
    """The label matrix and names, from a list for each row. A file may declare the ids 0 to `count` - 1."""
    entries = lists.to_frame("tag").with_row_index("row").explode("tag").drop_nulls()
    rows, tags = entries["row"].to_numpy(), entries["tag"]
    if options.label_names:
        names = read_label_names(Path(options.label_names), options.encoding)
        if count and count != len(names):
            raise DataError(
                f"{options.label_names} has {len(names)} names, but {sheets[0].path} declares "
                f"{count} labels. Write one name a line for each."
            )
        ids = tags.cast(pl.Int64, strict=False).fill_null(-1).to_numpy()
        # Names that are numbers themselves, such as years, can only be told from ids by their range.
        if ((ids >= 0) & (ids < len(names))).all():
            found = ids
        elif (wrong := np.flatnonzero((found := positions(tags.cast(pl.String), names)) < 0)).size:
            at = int(next(iter(wrong[(ids[wrong] < 0) | (ids[wrong] >= len(names))]), wrong[0]))
            problem = (
                f"{shorten(tags[at])} is not in {options.label_names}, whose lines are "
                f"labels 0 to {len(names) - 1}. Correct it, or add its name there."
            )
            raise error_in(sheets, int(rows[at]), column, problem)
    elif tags.dtype.is_integer():
        ids = np.union1d(np.arange(count), tags.unique().to_numpy())
        names, found = [str(label) for label in ids.tolist()], np.searchsorted(ids, tags.to_numpy())
    else:
        names = sorted(tags.unique(), key=_name_order)
        found = positions(tags, names)
    return from_pairs(rows, found, (len(lists), len(names))), names


def _name_order(name: str) -> tuple[bool, int, str]:
    """Whole numbers by size, then the other names by code point."""
    whole = name.isdecimal() and (name == "0" or not name.startswith("0"))
    return not whole, len(name) if whole else 0, name
