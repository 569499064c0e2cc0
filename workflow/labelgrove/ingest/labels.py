"""Take the labels out of sheets, and line them up by name."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl
import scipy.sparse as sp

from labelgrove.errors import DataError
from labelgrove.ingest.indicators import hold_tags, read_indicators
from labelgrove.ingest.label_lists import index_lists
from labelgrove.ingest.names import first_repeat, listing, match_names, shorten
from labelgrove.ingest.options import ReadOptions
from labelgrove.ingest.sheet import Sheet
from labelgrove.ingest.side_files import read_label_xml
from labelgrove.ingest.tags import UNKNOWN_LABELS, Tags, read_tags
from labelgrove.numeric.arrays import canonical


@dataclass(frozen=True)
class Labels:
    """The labels of some sheets' rows. `Y` is rows x `names`."""

    Y: sp.csr_array
    names: list[str]
    # The training files declare this many labels, which come first. The others are known only from rows.
    declared: int
    # The columns that hold the labels, as the first sheet spells them.
    columns: list[str]
    # This is set if the labels were read as tags, and not from 0/1 columns or LIBSVM's ids.
    tags: Tags | None = None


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
        return _from_columns(train, test, names)
    stated = options.labels or first.tag_column
    if isinstance(stated, str):
        return _from_tags(train, test, [stated], options)
    if names := stated or first.label_columns:
        if twice := first_repeat(names):
            raise DataError(f"{first.path}: `labels` lists {shorten(twice)} twice. Remove one.")
        if options.labels and hold_tags(first, first.find(names, "which should hold a label")):
            return _from_tags(train, test, names, options)
        return _from_columns(train, test, names, widen=not options.labels)
    raise DataError(
        f"{first.path} does not say which columns are labels. Set `labels` to a Mulan XML file, a list of "
        f"0/1 columns or one column of tags. Its columns are {listing(first.names)}."
    )


def _from_columns(
    train: Sequence[Sheet], test: Sequence[Sheet], names: list[str], widen: bool = False
) -> Labels:
    """With `widen`, a later MEKA file may declare further labels, which the earlier rows lack."""
    required, names, parts = len(names), list(names), []
    for sheet in (*train, *test):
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
    declared = max(int(place.max()) + 1 for _, place in parts[: len(train)])
    return Labels(Y, names, declared, train[0].find(names[:required], "which should hold a label"))


def _from_tags(
    train: Sequence[Sheet], test: Sequence[Sheet], columns: list[str], options: ReadOptions
) -> Labels:
    tags = read_tags(train, test, columns, options)
    Y, names = index_lists([*train, *test], columns[0], tags.lists, options, tags.width)
    declared = len(names) if options.label_names else tags.width
    return Labels(Y, names, declared, train[0].find(columns, "which `labels` names"), tags)


def _from_ids(train: Sequence[Sheet], test: Sequence[Sheet], options: ReadOptions) -> Labels:
    tags = []
    for sheet in (*train, *test):
        if sheet.label_ids is None:
            raise DataError(f"{sheet.path} is not LIBSVM text, as {train[0].path} is. Use one format.")
        if (unknown := sheet.label_ids.list.contains(None).arg_true()).len():
            raise sheet.error(unknown[0], "labels", UNKNOWN_LABELS)
        tags.append(sheet.label_ids)
    count = max(sheet.label_count or 0 for sheet in train)
    Y, names = index_lists([*train, *test], "labels", pl.concat(tags), options, count)
    return Labels(Y, names, len(names) if options.label_names else count, [])
