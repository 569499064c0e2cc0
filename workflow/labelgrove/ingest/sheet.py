"""What every format's reader yields: some rows of a file, before their columns have roles."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from functools import cached_property
from pathlib import Path

import numpy as np
import polars as pl
import scipy.sparse as sp

from labelgrove.errors import DataError
from labelgrove.ingest.names import listing, match_names, shorten
from labelgrove.ingest.options import OptionNeededError
from labelgrove.numeric.arrays import join


@dataclass(frozen=True, kw_only=True, eq=False)
class Sheet:
    """Some rows of one file.

    The columns that the format declares to be numbers are in the sparse matrix `block`. All others are in
    `frame`, as the file stores them. `column` gives either kind by its name.
    """

    path: Path
    # The line on which each row starts, or for a format without lines, the row's number.
    lines: np.ndarray
    unit: str = "line"
    # Every column, in the file's order. Empty for LIBSVM, whose features have only positions.
    names: list[str] = field(default_factory=list)
    frame: pl.DataFrame = field(default_factory=pl.DataFrame)
    block: sp.csr_array | None = None
    block_names: list[str] = field(default_factory=list)
    sparse: bool = False
    # Declared values: `flags` for two-valued columns of the block, `categories` for columns of the frame.
    flags: dict[str, list[str]] = field(default_factory=dict)
    categories: dict[str, list[str]] = field(default_factory=dict)
    # The columns that an ARFF header declares as dates, each with its Java pattern.
    date_patterns: dict[str, str] = field(default_factory=dict)
    # Names that a header gives to several columns. Each such set is one column of lists in the frame.
    repeated: list[str] = field(default_factory=list)
    # The id by which rows with one tag each were joined, if they were.
    joined_on: str | None = None
    # What separates the fields of a delimited file.
    separator: str | None = None
    # Labels that the file points out: fastText's tags, MEKA's columns, or LIBSVM's ids and their count.
    tag_column: str | None = None
    label_columns: list[str] = field(default_factory=list)
    label_ids: pl.Series | None = None
    label_count: int | None = None

    def __len__(self) -> int:
        return len(self.lines)

    @cached_property
    def block_position(self) -> dict[str, int]:
        return {name: position for position, name in enumerate(self.block_names)}

    def column(self, name: str) -> pl.Series:
        if self.block is None or name not in self.block_position:
            column = self.frame[name]
            if is_opaque(column):
                raise DataError(
                    f"{self.path}: column {shorten(name)} holds bytes or nested lists. Add it to `ignore`."
                )
            return column
        values = pl.Series(
            name, self.block[:, [self.block_position[name]]].toarray().ravel(), nan_to_null=True
        )
        return values.replace_strict([0.0, 1.0], self.flags[name]) if name in self.flags else values

    def take(self, rows: np.ndarray) -> "Sheet":
        block = None if self.block is None else self.block[rows]
        return replace(self, lines=self.lines[rows], frame=self.frame[rows], block=block)

    def spellings(self, wanted: Iterable[str | None]) -> list[str]:
        """How this file spells those of the `wanted` columns that it has. None stands for an unset option."""
        return list(match_names((name for name in wanted if name is not None), self.names).values())

    def find(self, wanted: Sequence[str], role: str) -> list[str]:
        """How this file spells each of the `wanted` columns, all of which it must have."""
        found = match_names(wanted, self.names)
        if missing := [name for name in wanted if name not in found]:
            taken = set(found.values())
            close = get_close_matches(
                missing[0], [name for name in self.names if name not in taken][:5000], 1
            )
            hint = f"Did you mean {shorten(close[0])}?" if close else f"It has {listing(self.names)}."
            if not self.names:
                hint = "LIBSVM files have no named columns."
            fault = f"{self.path} has no column {listing(missing)}, {role}. {hint}"
            if self.separator and not close:
                raise OptionNeededError(fault, "If it has no header, name its columns with `columns`.")
            raise DataError(fault)
        return [found[name] for name in wanted]

    def error(self, row: int, column: str, problem: str) -> DataError:
        return DataError(f"{self.path}, {self.unit} {self.lines[row]}, column {shorten(column)}: {problem}")


def is_opaque(column: pl.Series) -> bool:
    """Whether the cells are bytes, or lists of lists or records, which cannot be features."""
    return column.dtype == pl.Binary or (isinstance(column.dtype, pl.List) and column.dtype.inner.is_nested())


def error_in(sheets: Sequence[Sheet], row: int, column: str, problem: str) -> DataError:
    """An error at `row`, counted through all the sheets."""
    starts = np.cumsum([0, *map(len, sheets)])
    part = int(np.searchsorted(starts, row, side="right")) - 1
    return sheets[part].error(row - starts[part], column, problem)


def merge_sheets(sheets: Sequence[Sheet]) -> Sheet:
    """The pieces of one file as one sheet."""
    blocks = [sheet.block for sheet in sheets if sheet.block is not None]
    ids = [sheet.label_ids for sheet in sheets if sheet.label_ids is not None]
    # Without a first line, a LIBSVM piece is only as wide as its last feature.
    width = max((block.shape[1] for block in blocks), default=0)
    for block in blocks:
        block.resize(block.shape[0], width)
    return replace(
        sheets[0],
        lines=np.concatenate([sheet.lines for sheet in sheets]),
        frame=pl.concat([sheet.frame for sheet in sheets]),
        block=join(blocks, axis=0) if blocks else None,
        sparse=any(sheet.sparse for sheet in sheets),
        label_ids=pl.concat(ids) if ids else None,
    )
