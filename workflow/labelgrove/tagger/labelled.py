"""Read a labelled file in a saved model's terms: its columns, and its labels' numbers."""

from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import scipy.sparse as sp

from labelgrove.errors import DataError
from labelgrove.ingest.cast import cast_features
from labelgrove.ingest.dataset import Features
from labelgrove.ingest.formats import read_whole
from labelgrove.ingest.keywords import check_options
from labelgrove.ingest.labels import Labels
from labelgrove.ingest.names import listing
from labelgrove.ingest.options import ReadOptions
from labelgrove.ingest.read import labelled_rows
from labelgrove.ingest.schema import Schema
from labelgrove.ingest.sheet import Sheet
from labelgrove.numeric.arrays import as_labels, from_pairs, owners


@dataclass(frozen=True)
class Labelled:
    features: Features
    Y: sp.csr_array  # rows x (the model's labels, then the unknown ones)
    unknown: list[str]  # the labels that some row has and the model lacks


def read_labelled(
    path: Path, options: ReadOptions, schema: Schema, known: list[str], listed: int
) -> Labelled:
    """`known` are the model's labels.

    The first `listed` of them came from a side file such as `label_names`, so this file may give those by id.
    """
    check_options(options)
    options = replace(options, id=schema.id)
    sheet = read_whole(path, options, [*options.label_columns(), *schema.columns()])
    if not (options.labels or sheet.tag_column or sheet.label_columns or sheet.label_ids is not None):
        # A Mulan XML file named the training file's 0/1 columns. The model keeps those names, not that file.
        options = replace(options, labels=known[: listed or None])
    sheet, labels = _labels(sheet, options, set(known))

    used = np.unique(labels.Y.indices)
    names = [labels.names[label] for label in used]
    if not names:
        raise DataError(f"{path}: no row has a label, so there is nothing to score the model against.")
    number = {name: label for label, name in enumerate(known)}
    if (labels.tags is not None or sheet.label_ids is not None) and not options.label_names:
        number = _by_id(names, number, listed) or number
    unknown = [name for name in names if name not in number]
    if unknown == names:
        raise DataError(
            f"{path} has none of the model's labels. It has {listing(names, 4)}, and the model has "
            f"{listing(known, 4)}. Check `labels`, `tag_separator` and `label_names`."
        )
    number |= {name: label for label, name in enumerate(unknown, len(known))}
    columns = np.array([number[name] for name in names])[np.searchsorted(used, labels.Y.indices)]
    Y = from_pairs(owners(labels.Y.indptr), columns, (len(sheet), len(known) + len(unknown)))
    return Labelled(cast_features(sheet, schema, options.decimal), as_labels(Y), unknown)


def _labels(sheet: Sheet, options: ReadOptions, known: set[str]) -> tuple[Sheet, Labels]:
    """Read the labels. If some are unknown, try other separators and take the one that gives most known."""

    def read(separator: str | None) -> tuple[Sheet, Labels]:
        [joined], _, labels = labelled_rows([sheet], [], replace(options, tag_separator=separator))
        return joined, labels

    def known_tags(reading: tuple[Sheet, Labels]) -> int:
        return int(reading[1].Y.sum(axis=0) @ [name in known for name in reading[1].names])

    readings = [read(options.tag_separator)]
    if not options.tag_separator and readings[0][1].tags and not known.issuperset(readings[0][1].names):
        for mark in ",|;":
            with suppress(DataError):
                readings.append(read(mark))
    return max(readings, key=known_tags)


def _by_id(names: list[str], number: dict[str, int], listed: int) -> dict[str, int]:
    """Each name's label if the names are ids below `listed`, and otherwise an empty dict."""
    if not all(map(str.isdecimal, names)):
        return {}
    ids = {name: int(name) for name in names if int(name) < listed}
    # Names that are numbers themselves, such as years, can only be told from ids by their range.
    return ids if len(ids) == len(names) or number.keys().isdisjoint(names) else {}
