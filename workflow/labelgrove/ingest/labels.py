"""Take the labels out of sheets, and line them up by name."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import polars as pl
import scipy.sparse as sp

from labelgrove.errors import DataError
from labelgrove.ingest.categories import positions
from labelgrove.ingest.indicators import read_indicators
from labelgrove.ingest.matrices import canonical, indicator
from labelgrove.ingest.names import first_repeat, listing, match_names, shorten
from labelgrove.ingest.options import ReadOptions
from labelgrove.ingest.sheet import Sheet
from labelgrove.ingest.side_files import read_label_names, read_label_xml
from labelgrove.ingest.tags import find_tag_separator, split_tags


@dataclass(frozen=True)
class Labels:
    Y: sp.csr_array
    names: list[str]
    declared: bool
    # The columns that hold them, as the first sheet spells them.
    columns: list[str]


def read_labels(train: Sequence[Sheet], test: Sequence[Sheet], options: ReadOptions) -> Labels:
    """The labels of all rows, training rows first."""
    first = train[0]
    if first.label_ids is not None:
        if options.labels is not None:
            raise DataError(
                f"{first.path} is LIBSVM text, whose lines start with their labels. Omit `labels`."
            )
        return _from_ids(train, test, options)
    if xml := options.label_xml():
        names = list(read_label_xml(Path(xml)))
        place = {name: position for position, name in enumerate(first.names)}
        spelled = first.find(names, f"which {Path(xml).name} names as a label")
        names = [name for _, name in sorted(zip(map(place.__getitem__, spelled), names, strict=True))]
        return _from_columns([*train, *test], names)
    if isinstance(options.labels, str):
        return _from_tags(train, test, options.labels, options)
    if names := options.labels or first.label_columns:
        if twice := first_repeat(names):
            raise DataError(f"{first.path}: `labels` lists {shorten(twice)} twice. Remove one.")
        return _from_columns([*train, *test], names, widen=not options.labels)
    raise DataError(
        f"{first.path} does not say which columns are labels. Set `labels` to a Mulan XML file, a list of "
        f"0/1 columns or one column of tags. Its columns are {listing(first.names)}."
    )


def _from_columns(sheets: Sequence[Sheet], names: list[str], widen: bool = False) -> Labels:
    """With `widen`, a later MEKA file may declare further labels, which the earlier rows lack."""
    required, names, parts = len(names), list(names), []
    for sheet in sheets:
        if widen:
            known = set(match_names(names, sheet.label_columns).values())
            names += [name for name in sheet.label_columns if name not in known]
        further = match_names(names[required:], sheet.label_columns)
        columns = sheet.find(names[:required], "which should hold a label") + list(further.values())
        place = np.array([j for j, name in enumerate(names) if j < required or name in further])
        parts.append((read_indicators(sheet, columns), place))
    placed = [
        sp.csr_array((Y.data, place[Y.indices], Y.indptr), (Y.shape[0], len(names))) for Y, place in parts
    ]
    Y = canonical(sp.vstack(placed, format="csr"), np.int32)
    return Labels(Y, names, True, sheets[0].find(names[:required], "which should hold a label"))


def _from_tags(train: Sequence[Sheet], test: Sequence[Sheet], name: str, options: ReadOptions) -> Labels:
    columns = [(sheet, sheet.find([name], "which `labels` names")[0]) for sheet in (*train, *test)]
    separator = (
        options.tag_separator or find_tag_separator(columns[: len(train)]) or find_tag_separator(columns)
    )
    tags = [(sheet, column, split_tags(sheet, column, separator or ",")) for sheet, column in columns]
    return replace(_from_lists(tags, options, None), columns=[columns[0][1]])


def _from_ids(train: Sequence[Sheet], test: Sequence[Sheet], options: ReadOptions) -> Labels:
    tags = []
    for sheet in (*train, *test):
        if sheet.label_ids is None:
            raise DataError(
                f"{sheet.path} is not LIBSVM text, as {train[0].path} is. Use one format for both."
            )
        tags.append((sheet, "labels", sheet.label_ids.cast(pl.List(pl.String))))
    return _from_lists(tags, options, max(sheet.label_count or 0 for sheet in train) or None)


def _from_lists(tags: list[tuple[Sheet, str, pl.Series]], options: ReadOptions, count: int | None) -> Labels:
    """`tags` has a list of names or ids for each row of each sheet. A header may declare `count` ids."""
    lists = pl.concat([column for _, _, column in tags])
    entries = lists.to_frame("tag").with_row_index("row").explode("tag").drop_nulls()
    rows, seen = entries["row"].to_numpy(), entries["tag"].unique().to_list()
    if options.label_names:
        names = read_label_names(Path(options.label_names), options.encoding)
        if count and count != len(names):
            raise DataError(
                f"{options.label_names} has {len(names)} names, but {tags[0][0].path} has {count} labels."
            )
        by_id = entries["tag"].cast(pl.Int32, strict=False).fill_null(-1).to_numpy()
        found = np.where(by_id >= 0, by_id, positions(entries["tag"], names))
        if (wrong := np.flatnonzero((found < 0) | (found >= len(names)))).size:
            row = int(rows[wrong[0]])
            for sheet, column, _ in tags:
                if row < len(sheet):
                    raise sheet.error(
                        row,
                        column,
                        f"{shorten(entries['tag'][int(wrong[0])])} is not in {options.label_names}, whose lines "
                        f"are labels 0 to {len(names) - 1}. Correct it, or add its name there.",
                    )
                row -= len(sheet)
    else:
        names = sorted({*seen, *map(str, range(count or 0))}, key=_name_order)
        found = positions(entries["tag"], names)
    return Labels(
        indicator(rows, found, (len(lists), len(names))), names, bool(count or options.label_names), []
    )


def _name_order(name: str) -> tuple[bool, int, str]:
    """Whole numbers by size, then the other names by code point."""
    whole = name.isdecimal() and (name == "0" or not name.startswith("0"))
    return not whole, len(name) if whole else 0, name
