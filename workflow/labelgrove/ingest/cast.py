"""Cast a sheet to the training rows' schema, matching columns by name."""

import numpy as np
import polars as pl
import scipy.sparse as sp

from labelgrove.errors import DataError
from labelgrove.ingest.cells import LARGEST, as_text, decimal_mark, parse_numbers, plain_numbers, tidy
from labelgrove.ingest.dataset import Features
from labelgrove.ingest.names import shorten
from labelgrove.ingest.schema import Schema
from labelgrove.ingest.sheet import Sheet
from labelgrove.numeric.arrays import canonical, join, no_columns


def cast_features(sheet: Sheet, schema: Schema, decimal: str | None) -> Features:
    """Columns that the schema lacks are left out. `decimal` is the user's setting, if there is one."""
    if schema.numbered:
        return Features(schema, _by_position(sheet, schema.numbered), pl.DataFrame())
    wanted = schema.columns()
    spelling = dict(zip(wanted, sheet.find(wanted, "which the training rows have"), strict=True))
    strings = [
        as_text(sheet.column(spelling[name])).alias(name) for name in (*schema.categories, *schema.texts)
    ]
    ids = None
    if schema.id is not None and (found := sheet.spellings([schema.id])):
        ids = as_text(sheet.column(found[0])).alias(schema.id)
    return Features(schema, _numbers(sheet, schema, spelling, decimal), pl.DataFrame(strings), ids)


def _by_position(sheet: Sheet, width: int) -> sp.csr_array:
    if sheet.names or sheet.block is None:
        raise DataError(
            f"{sheet.path} has named columns, but the training rows are LIBSVM text. Use that format."
        )
    # A feature past the training rows' last has no weight in any model.
    block = sheet.block[:, :width] if sheet.block.shape[1] > width else sheet.block
    return sp.csr_array((block.data, block.indices, block.indptr), shape=(len(sheet), width))


def _numbers(sheet: Sheet, schema: Schema, spelling: dict[str, str], decimal: str | None) -> sp.csr_array:
    if not schema.numbers:
        return no_columns(len(sheet))
    # The `ready` columns are in the sheet's block of numbers already. The `typed` ones must be parsed.
    ready: list[str] = []
    typed: list[str] = []
    parts = []
    for name in schema.numbers:
        alike = sheet.flags.get(spelling[name]) == schema.flags.get(name)
        (ready if alike and spelling[name] in sheet.block_position else typed).append(name)
    if sheet.block is not None:
        parts.append(sheet.block[:, [sheet.block_position[spelling[name]] for name in ready]])
    columns = [_unflag(sheet.column(spelling[name]), schema.flags.get(name)) for name in typed]
    parts.append(canonical(_parse(sheet, columns, decimal, schema.decimal)))
    numbers = join(parts, axis=1)
    if ready and typed:
        position = {name: j for j, name in enumerate(ready + typed)}
        numbers = numbers[:, [position[name] for name in schema.numbers]]
    return canonical(numbers, np.float32 if schema.sparse else np.float64)


def _unflag(column: pl.Series, words: list[str] | None) -> pl.Series:
    """Turn the two `words` of a two-valued column into 0 and 1. Any other word counts as missing."""
    if words is None:
        return column
    return as_text(column).replace_strict(words, [0.0, 1.0], default=None)


def _parse(sheet: Sheet, columns: list[pl.Series], decimal: str | None, usual: str | None) -> np.ndarray:
    """rows x columns. `decimal` is the mark that the user set, and `usual` that of the training rows."""
    if not columns:
        return np.zeros((len(sheet), 0))
    plain = plain_numbers(pl.DataFrame(columns))
    if not decimal and (len(plain) < len(columns) or usual == ","):
        # If this file has commas between its fields, the training file's decimal comma is not assumed for it.
        decimal = decimal_mark(sheet, columns, None if usual == sheet.separator else usual)
    parsed = []
    for column in columns:
        if column.name in plain and (decimal != "," or column.dtype != pl.String):
            parsed.append(plain[column.name])
            continue
        text = tidy(column)
        parsed.append(parse_numbers(text, decimal or "."))
        if (wrong := (parsed[-1].is_null() & text.is_not_null()).arg_true()).len():
            mark = f" with the decimal mark {decimal!r}" if decimal == "," or "," in text[wrong[0]] else ""
            raise sheet.error(
                wrong[0],
                column.name,
                f"{shorten(column[wrong[0]])} is not a number{mark}. Correct it or leave it empty; "
                "if the column holds codes, list it under `categorical` when training.",
            )
    values = pl.DataFrame(parsed).to_numpy()
    if (huge := np.abs(values) > LARGEST).any():
        row, position = (int(index) for index in np.argwhere(huge)[0])
        problem = f"{values[row, position]} is too large. Correct it or leave it empty."
        raise sheet.error(row, columns[position].name, problem)
    return values
