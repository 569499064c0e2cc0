"""Take the rows that a program gives, in Python or as JSON."""

from collections.abc import Iterator, Mapping
from numbers import Real
from typing import Any, NamedTuple

import polars as pl

from labelgrove.errors import DataError
from labelgrove.features.transformer import FeatureTransformer
from labelgrove.ingest.names import listing, match_names, shorten
from labelgrove.ingest.schema import Schema


def as_frame(rows: Any, schema: Schema) -> pl.DataFrame:
    """Anything that makes a Polars frame, or texts alone if they are all that the model reads."""
    if isinstance(rows, list | tuple | Iterator) or getattr(rows, "shape", (0, 0))[1:] == ():
        items = list(rows)
        if not items:
            return pl.DataFrame(schema=dict.fromkeys(schema.columns(), pl.String))
        items = [None if _is_missing(item) else item for item in items]
        if (
            any(isinstance(item, str) for item in items) or all(item is None for item in items)
        ) and not _names_column(rows, schema):
            return _texts(items, schema)
        rows = items if isinstance(rows, Iterator) else rows
    return pl.DataFrame(rows)


def no_such_file(text: str, schema: Schema) -> DataError:
    example = f"[{shorten(text)}]" if _reads_one_text(schema) else _example(schema)
    return DataError(
        f"The file {text[:300]!r} does not exist. Check the path, or to tag rows, write tag({example})."
    )


def _is_missing(item: Any) -> bool:
    """pandas writes a missing text as NA, or as NaN, which alone differs from itself."""
    return type(item).__name__ == "NAType" or (isinstance(item, Real) and item != item)


def _names_column(rows: Any, schema: Schema) -> bool:
    """A series that has the name of the model's only column makes a frame as it is."""
    return schema.columns() == [getattr(rows, "name", None)]


def _texts(texts: list[Any], schema: Schema) -> pl.DataFrame:
    if not _reads_one_text(schema):
        raise DataError(
            f"This model reads {listing(schema.columns()) or 'LIBSVM files'}, so texts alone will not do. "
            f"Give each column, as in tag({_example(schema)})."
        )
    if any(isinstance(text, dict | list | tuple) for text in texts):
        raise DataError("Give either texts or rows with named columns, but not both in one list.")
    return pl.DataFrame(
        [pl.Series(schema.texts[0], [None if t is None else str(t) for t in texts], pl.String)]
    )


def _reads_one_text(schema: Schema) -> bool:
    return len(schema.texts) == 1 and schema.columns() == schema.texts


def _example(schema: Schema) -> str:
    names = schema.columns()
    return "{" + ", ".join([*(f"{name!r}: [...]" for name in names[:3]), *["..."] * (len(names) > 3)]) + "}"


class JsonColumn(NamedTuple):
    """Which JSON values one of the model's columns takes. A text is always read as a file's cell is."""

    takes_lists: bool = True
    takes_truths: bool = True
    spellings: Mapping[str, str] = {}  # The number 3.0 is written "3", which this maps to a category "3.0".


def json_columns(transformer: FeatureTransformer) -> dict[str, JsonColumn]:
    schema = transformer.schema
    columns = dict.fromkeys(schema.columns(), JsonColumn())
    for name, mean in zip(schema.numbers, transformer.means.tolist(), strict=True):
        if name not in schema.flags:
            # A column of true and false is learned as numbers too, and only its mean can rule that out.
            columns[name] = JsonColumn(takes_lists=False, takes_truths=0 <= mean <= 1)
    for name, values in transformer.categories.items():
        known = set(values)
        decimals = [value for value in values if value.removesuffix(".0") not in known]
        columns[name] = JsonColumn(spellings={value.removesuffix(".0"): value for value in decimals})
    return columns


def cells_of(record: dict[str, Any], number: int, columns: dict[str, JsonColumn]) -> list[str | None]:
    """A JSON object's values for `columns`, as the text of a file's cells.

    Such rows can share a table whatever types their values have. `number` counts the rows from 1.
    """
    if not all(name in record for name in columns):
        longest = 2 * max(map(len, columns))  # a name may differ from its column's in spacing
        record = dict(pair for name, value in record.items() for pair in _flat(name, value, longest))
        found = match_names(columns, record)
        if missing := [name for name in columns if name not in found]:
            raise DataError(
                f"Row {number} has no column {listing(missing)}, which the model reads. "
                f"It has {listing(list(record)) or 'none'}. Give null for a missing value."
            )
        record = {name: record[found[name]] for name in columns}
    cells = []
    for name, column in columns.items():
        try:
            cells.append(_cell(record[name], column))
        except DataError as error:
            raise DataError(f"Row {number}, column {shorten(name)}: {error}") from None
    return cells


def _cell(value: Any, column: JsonColumn) -> str | None:
    if isinstance(value, list) and not column.takes_lists:
        raise DataError("give a number, not a list.")
    if isinstance(value, bool) and not column.takes_truths:
        raise DataError("give a number, not true or false.")
    texts = []
    for item in value if isinstance(value, list) else [value]:
        if isinstance(item, dict | list):
            raise DataError("give a text or a number, not a structure.")
        if isinstance(item, str):
            texts.append(item)
        elif item is not None:
            texts.append(column.spellings.get(text := _number(item), text))
    return ", ".join(texts) or None


def _flat(name: str, value: Any, longest: int) -> Iterator[tuple[str, Any]]:
    """The value under its name, and its parts under the names that ingest/formats/nested.py gives them."""
    yield name, value
    if len(name) > longest:
        return
    if isinstance(value, dict):
        for key, part in value.items():
            yield from _flat(f"{name}.{key}", part, longest)
    elif isinstance(value, list):
        yield from ((f"{name}[{place}]", part) for place, part in enumerate(value))


def _number(value: float) -> str:
    return repr(value).lower().removesuffix(".0")
