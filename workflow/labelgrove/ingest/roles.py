"""Decide from the training rows what each column is: a number, a category, text, or no feature."""

import re
from collections.abc import Sequence

import polars as pl

from labelgrove.errors import DataError
from labelgrove.ingest.cells import as_text, decimal_mark, is_number, plain_numbers, tidy
from labelgrove.ingest.names import first_repeat, listing, match_names, shorten
from labelgrove.ingest.options import ReadOptions
from labelgrove.ingest.schema import Schema
from labelgrove.ingest.sheet import Sheet

ID_NAME = re.compile(r"(?i:^(id|uuid|key|index|row|row.?(number|no)|#|unnamed: \d+)$|[\s_.-]id$)|[a-z]I[dD]$")
DATE = r"^(\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.](\d{4}|\d\d))([T ]\d\d?:\d\d.{0,20})?$"
# Scripts that put no spaces between words.
UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}"
# In fewer rows than this, values can all differ by chance.
FEWEST_FOR_ID = 8


def infer_schema(sheets: Sequence[Sheet], options: ReadOptions, label_columns: Sequence[str]) -> Schema:
    first = sheets[0]
    kinds = _stated_kinds(first, options, label_columns)
    if not first.names:
        return Schema(
            numbered=max(sheet.block.shape[1] for sheet in sheets if sheet.block is not None), sparse=True
        )

    # A declared number needs no look at its cells, unless it may be a row number.
    unsettled = [
        n for n in first.names if n not in kinds and (n not in first.block_position or ID_NAME.search(n))
    ]
    cells = _gather(sheets, unsettled)
    plain = plain_numbers(cells)
    kinds |= {name: column_kind(cells[name], name in plain, name in first.categories) for name in unsettled}

    def of_kind(kind: str) -> list[str]:
        return [name for name in first.names if kinds.get(name, "number") == kind]

    numbers, row_ids = of_kind("number"), sorted(of_kind("row id"), key=_id_rank)
    identifier = next(iter(of_kind("id") + row_ids), None)
    decimal = options.decimal
    if not decimal and any(name in cells and name not in plain for name in numbers):
        decimal = decimal_mark(first, [first.column(name) for name in numbers if name in cells])
    skipped = {n: kind for kind in ("row id", "date", "empty") for n in of_kind(kind) if n != identifier}
    schema = Schema(
        numbers=numbers,
        flags={name: first.flags[name] for name in numbers if name in first.flags},
        categories={name: _declared(sheets, name) for name in of_kind("category")},
        texts=of_kind("text"),
        id=identifier,
        skipped=skipped,
        sparse=any(sheet.sparse for sheet in sheets),
        decimal=decimal,
        terms=options.terms,
    )
    if not schema.columns():
        rest = [name for name in first.names if kinds[name] != "label"]
        hint = f" To learn from {listing(rest)}, use `text` or `categorical`." if rest else ""
        raise DataError(f"{first.path} has no feature column.{hint}")
    return schema


def column_kind(column: pl.Series, plain: bool = False, declared: bool = False) -> str:
    """One of number, category, text, row id, date and empty. `plain` cells are known to be numbers."""
    named_as_id = bool(ID_NAME.search(column.name))
    if column.name.lower() == "id":
        return "row id"
    if plain and not declared and not named_as_id and column.null_count() < len(column):
        return "number"
    text = as_text(column).drop_nulls()
    if text.is_empty():
        return "category" if declared else "empty"
    distinct = text.n_unique() / len(text)
    if distinct == 1 and named_as_id and len(text) > 1:
        return "row id"
    # A slip among numbers must not turn them into categories: the cast reports it.
    if not declared and _mostly_numbers(text.head(200)) and _mostly_numbers(text):
        return "number"
    if column.dtype.is_temporal() or (not declared and text.str.contains(DATE).all()):
        return "date"
    words = text.head(10_000).str.count_matches(rf"[{UNSPACED}]|[^\s{UNSPACED}]+").to_numpy().mean()
    if not declared and (words >= 6 or (words >= 2 and distinct > 0.5) or column.dtype == pl.List):
        return "text"
    return "row id" if distinct == 1 and len(text) >= max(FEWEST_FOR_ID, len(column) / 2) else "category"


def _mostly_numbers(text: pl.Series) -> bool:
    filled = tidy(text).drop_nulls()
    return is_number(filled).sum() >= 0.8 * len(filled)


def _id_rank(name: str) -> tuple[bool, bool]:
    return name.startswith("Unnamed: "), not ID_NAME.search(name)


def _stated_kinds(sheet: Sheet, options: ReadOptions, label_columns: Sequence[str]) -> dict[str, str]:
    settings = {
        "text": ("text", options.text),
        "categorical": ("category", options.categorical),
        "id": ("id", [options.id] if options.id else []),
        "ignore": ("ignored", options.ignore),
    }
    stated = [(name, "label") for name in label_columns]
    for setting, (kind, names) in settings.items():
        stated += [
            (name, kind) for name in sheet.find(list(dict.fromkeys(names)), f"which `{setting}` names")
        ]
    if twice := first_repeat([name for name, _ in stated]):
        raise DataError(
            f"{sheet.path}: column {shorten(twice)} has two roles. "
            "Name it under only one of `labels`, `text`, `categorical`, `id` and `ignore`."
        )
    return dict(stated)


def _gather(sheets: Sequence[Sheet], names: list[str]) -> pl.DataFrame:
    """The cells of these columns in all the sheets that have them."""
    frames = []
    for sheet in sheets:
        found = match_names(names, sheet.names)
        frames.append(
            pl.DataFrame([sheet.column(found[name]).alias(name) for name in names if name in found])
        )
    return pl.concat(frames, how="diagonal_relaxed")


def _declared(sheets: Sequence[Sheet], name: str) -> list[str]:
    """All the values that the sheets declare for a column, or none unless each sheet declares some."""
    lists = [sheet.categories.get(name, []) for sheet in sheets]
    return list(dict.fromkeys(value for values in lists for value in values)) if all(lists) else []
