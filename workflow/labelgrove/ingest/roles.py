"""Decide from the training rows what each column is: a number, a category, text, or no feature."""

import re
from collections.abc import Sequence

import polars as pl

from labelgrove.errors import DataError
from labelgrove.ingest.cells import as_text, count_words, decimal_mark, holds_numbers, plain_numbers
from labelgrove.ingest.dates import holds_dates
from labelgrove.ingest.names import ID_NAME, first_repeat, listing, match_names, shorten
from labelgrove.ingest.options import ReadOptions
from labelgrove.ingest.schema import Schema
from labelgrove.ingest.sheet import Sheet

TEXT_NAME = re.compile(r"(?i)text|title|subject|body|message|description|comment|summary|review")
# A column whose values all differ is taken for an id only from this many rows on, since fewer may by chance.
FEWEST_FOR_ID = 8
# Consecutive numbers are taken for a row counter only from this many on, since fewer may be years or sizes.
FEWEST_FOR_COUNTER = 50


def infer_schema(sheets: Sequence[Sheet], options: ReadOptions, label_columns: Sequence[str]) -> Schema:
    first = sheets[0]
    kinds = dict.fromkeys(first.date_patterns, "date") | _stated_kinds(first, options, label_columns)
    if not first.names:
        return Schema(
            numbered=max(sheet.block.shape[1] for sheet in sheets if sheet.block is not None), sparse=True
        )

    # A column that the format declares a number is taken as one, unless it is named like an id.
    unsettled = [
        n for n in first.names if n not in kinds and (n not in first.block_position or ID_NAME.search(n))
    ]
    cells = _gather(sheets, unsettled)
    plain = plain_numbers(cells)
    kinds |= {name: column_kind(cells[name], name in plain, name in first.categories) for name in unsettled}

    if len(unsettled) > 1 and first.names[0] in plain and _counts_rows(plain[first.names[0]]):
        kinds[first.names[0]] = "row id"

    if first.joined_on in unsettled:
        kinds[first.joined_on] = "row id"

    def of_kind(kind: str) -> list[str]:
        return [name for name in first.names if kinds.get(name, "number") == kind]

    numbers, row_ids = of_kind("number"), sorted(of_kind("row id"), key=_id_rank)
    identifier = next(iter(of_kind("id") + row_ids), None)
    decimal: str | None = options.decimal
    typed = set(unsettled).intersection(numbers)
    if not decimal and typed - plain.keys():
        decimal = decimal_mark(first, [first.column(name) for name in numbers if name in typed])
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
        terms=list(dict.fromkeys(options.terms)),
    )
    if not schema.columns():
        rest = [name for name in first.names if kinds[name] != "label"]
        hint = f" To learn from {listing(rest)}, use `text` or `categorical`." if rest else ""
        raise DataError(f"{first.path} has no feature column.{hint}")
    return schema


def column_kind(column: pl.Series, plain: bool = False, declared: bool = False) -> str:
    """One of number, category, text, row id, date and empty. `plain` cells are known to be numbers."""
    named_as_id = bool(ID_NAME.search(column.name))
    if plain and not declared and not named_as_id and column.count():
        return "number"
    text = as_text(column).drop_nulls()
    if text.is_empty():
        return "category" if declared else "empty"
    distinct = text.n_unique() / len(text)
    # The name is not enough for an id, since "key" may be a word's count and "index" a measurement.
    if named_as_id and not text.str.contains(r"^-?\d+[.,]\d*[1-9]").any():
        repeats_allowed = column.name.lower() == "id" and text.n_unique() > 2
        if distinct == 1 or (repeats_allowed and distinct > 0.5):
            return "row id"
    # The test for numbers is slow, so it is skipped if the first cells are too long to be numbers.
    if not declared and (
        plain or (text.head(200).str.len_bytes().to_numpy().mean() < 40 and holds_numbers(text))
    ):
        return "number"
    if column.dtype.is_temporal() or (not declared and holds_dates(text)):
        return "date"
    words = count_words(text)
    phrases = words >= 2 and (distinct > 0.5 or TEXT_NAME.search(column.name))
    if not declared and (words >= 4 or phrases or column.dtype == pl.List):
        return "text"
    return "row id" if distinct == 1 and len(text) >= max(FEWEST_FOR_ID, len(column) / 2) else "category"


def _counts_rows(numbers: pl.Series) -> bool:
    return len(numbers) >= FEWEST_FOR_COUNTER and not numbers.has_nulls() and (numbers.diff() == 1).all()


def _id_rank(name: str) -> tuple[bool, bool]:
    """A sort key that puts columns named like an id first, and the index that pandas writes last."""
    return name.startswith(("Unnamed: ", "__index")), not ID_NAME.search(name)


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
    for setting, name in options.split_by().items():
        [name] = sheet.find([name], f"which `{setting}` names")
        if (name, "id") not in stated and (name, "ignored") not in stated:
            stated.append((name, "ignored"))
    if twice := first_repeat([name for name, _ in stated]):
        raise DataError(
            f"{sheet.path}: column {shorten(twice)} has two roles. "
            f"Name it under only one of `{'`, `'.join(['labels', *settings, *options.split_by()])}`."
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
        for name in sheet.repeated:
            if (
                name in frames[-1]
                and holds_numbers(cells := as_text(frames[-1][name].explode()))
                and cells.count()
            ):
                raise DataError(
                    f"{sheet.path}: two columns are called {shorten(name)}. Rename one, or list it under "
                    "`ignore`; if the file has no header, name its columns with `columns`."
                )
        for column in frames[-1]:
            if column.dtype == pl.List and column.explode().dtype.is_float():
                raise DataError(
                    f"{sheet.path}: the lists of numbers in column {shorten(column.name)} differ in length. "
                    "Give them one length, or list the column under `ignore`."
                )
    return pl.concat(frames, how="diagonal_relaxed")


def _declared(sheets: Sequence[Sheet], name: str) -> list[str]:
    """All the values that the sheets declare for a column, or none unless each sheet declares some."""
    lists = [sheet.categories.get(name, []) for sheet in sheets]
    return list(dict.fromkeys(value for values in lists for value in values)) if all(lists) else []
