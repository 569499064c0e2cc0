"""ARFF data: dense rows, sparse rows, or both. Only the values that a row spells out are held."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl
import scipy.sparse as sp

from labelgrove.errors import DataError
from labelgrove.ingest.categories import positions
from labelgrove.ingest.cells import LARGEST, TRUTH
from labelgrove.ingest.formats.arff_entries import Entries, split_rows
from labelgrove.ingest.formats.arff_header import NUMBER, STRING, Header, Type, read_header
from labelgrove.ingest.limits import check_limit
from labelgrove.ingest.lines import open_lines, pieces
from labelgrove.ingest.names import listing, shorten
from labelgrove.ingest.options import ReadOptions
from labelgrove.ingest.sheet import Sheet
from labelgrove.numeric.arrays import canonical, from_rows


@dataclass(frozen=True)
class Columns:
    """Where each attribute goes. Numbers and two-valued nominals go to the block, the rest to the frame."""

    header: Header
    # The distinct types, and for each attribute which of them it has.
    types: list[Type]
    type_of: np.ndarray
    in_block: np.ndarray
    # Attributes of the block for which a sparse row that leaves them out means 1, such as {1,0}.
    one_by_default: np.ndarray
    block_names: list[str]
    flags: dict[str, list[str]]
    categories: dict[str, list[str]]


def read(path: Path, options: ReadOptions, wanted: Sequence[str], batch_rows: int | None) -> Iterator[Sheet]:
    with open_lines(path, options.encoding) as lines:
        columns = _arrange(read_header(path, lines, use_meka=options.labels is None))
        header, implied = columns.header, 0
        implied_by_row = int((columns.one_by_default | ~columns.in_block).sum())
        rows = ((number, text) for number, line in lines if (text := line.strip()) and text[0] != "%")
        for numbers, texts in pieces(rows, batch_rows):
            entries = split_rows(path, numbers, texts, len(header.names))
            # In batches, only one batch is held at a time.
            implied = (0 if batch_rows else implied) + entries.sparse_rows * implied_by_row
            check_limit("implied values", implied, path)
            yield Sheet(
                path=path,
                lines=numbers,
                names=header.names,
                block=_block(entries, _values(path, numbers, entries, columns), columns),
                frame=_frame(entries, columns),
                block_names=columns.block_names,
                sparse=entries.sparse_rows > 0,
                flags=columns.flags,
                categories=columns.categories,
                date_patterns=header.date_patterns,
                label_columns=header.meka_labels,
            )


def _truths(values: Type) -> list[float] | None:
    """The 0 or 1 that each declared value stands for, if they are words such as yes and no."""
    truths = [TRUTH.get(value.lower().removesuffix(".0"), -1) for value in values]
    return truths if sorted(truths) in ([0, 1], [0], [1]) else None


def _arrange(header: Header) -> Columns:
    index = {kind: i for i, kind in enumerate(dict.fromkeys(header.types))}
    truths: dict[Type, list[float] | None] = {k: _truths(k) for k in index if isinstance(k, tuple)}
    type_of = np.array([index[kind] for kind in header.types], np.int32)
    in_block = np.array([kind == NUMBER or len(kind) == 2 or bool(truths.get(kind)) for kind in index])[
        type_of
    ]
    one_by_default = np.array([(truths.get(kind) or [0])[0] == 1 for kind in index])[type_of]
    words = {
        n: list(k) for n, k in zip(header.names, header.types, strict=True) if k in truths and not truths[k]
    }
    return Columns(
        header,
        list(index),
        type_of,
        in_block,
        one_by_default,
        block_names=[header.names[j] for j in np.flatnonzero(in_block)],
        flags={name: values for name, values in words.items() if len(values) == 2},
        categories={name: values for name, values in words.items() if len(values) != 2},
    )


def _values(path: Path, lines: np.ndarray, entries: Entries, columns: Columns) -> np.ndarray:
    """Each entry as a number, NaN for `?`, after checking it against its attribute's type."""
    values = np.zeros(len(entries.text))
    entry_types = columns.type_of[entries.attribute]
    order = np.argsort(entry_types.astype(np.min_scalar_type(len(columns.types))), kind="stable")
    groups = np.split(order, np.cumsum(np.bincount(entry_types, minlength=len(columns.types)))[:-1])
    for kind, group in zip(columns.types, groups, strict=True):
        if kind == STRING or not len(group):
            continue
        text = entries.text if len(group) == len(values) else entries.text.gather(group)
        if isinstance(kind, tuple):
            found = positions(text, list(kind))
            parsed, valid = np.array([*(_truths(kind) or range(len(kind))), np.nan])[found], found >= 0
        else:
            number = text.cast(pl.Float64, strict=False)
            parsed = number.to_numpy()
            valid = number.is_not_null().to_numpy() & ~(np.abs(parsed) > LARGEST)
        if (wrong := np.flatnonzero(~valid & text.is_not_null().to_numpy())).size:
            at = int(group[wrong[0]])
            due = f"one of {listing(kind)}" if isinstance(kind, tuple) else "a finite number"
            name = columns.header.names[entries.attribute[at]]
            raise DataError(
                f"{path}, line {lines[entries.row[at]]}, attribute {shorten(name)}: "
                f"{shorten(entries.text[at])} is not {due}. Correct it, or write ? for a missing value."
            )
        values[group] = parsed
    return values


def _block(entries: Entries, values: np.ndarray, columns: Columns) -> sp.csr_array:
    default = columns.one_by_default
    if fill := bool(entries.sparse_rows and default.any()):
        values = values - default[entries.attribute]
    kept = np.flatnonzero((values != 0) & columns.in_block[entries.attribute])
    place = np.cumsum(columns.in_block, dtype=np.int32) - 1
    rows, width = entries.rows, len(columns.block_names)
    block = from_rows(
        np.bincount(entries.row[kept], minlength=rows), place[entries.attribute[kept]], values[kept], width
    )
    if fill:
        ones = np.tile(place[default], rows)
        block = block + from_rows(np.full(rows, default.sum()), ones, np.ones(len(ones)), width)
    return canonical(block)


def _frame(entries: Entries, columns: Columns) -> pl.DataFrame:
    kept = np.flatnonzero(~columns.in_block[entries.attribute])
    kept = kept[np.argsort(entries.attribute[kept], kind="stable")]
    starts = np.searchsorted(entries.attribute[kept], np.arange(len(columns.in_block) + 1))
    series = []
    for j in np.flatnonzero(~columns.in_block):
        name, own = columns.header.names[j], kept[starts[j] : starts[j + 1]]
        # A sparse row that leaves a nominal out means its first value.
        default = pl.repeat(
            columns.categories.get(name, [None])[0], entries.rows, dtype=pl.String, eager=True
        )
        source = np.arange(entries.rows)
        source[entries.row[own]] = entries.rows + np.arange(len(own))
        series.append(pl.concat([default, entries.text.gather(own)]).gather(source).alias(name))
    return pl.DataFrame(series)
