"""Guess where a file keeps its labels."""

import re
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import numpy as np
import polars as pl

from labelgrove.errors import DataError
from labelgrove.ingest.cells import NUMBER, as_text, tidy
from labelgrove.ingest.indicators import truth_values
from labelgrove.ingest.names import FOLD_NAME, LABEL_NAME, fold, listing, match_names
from labelgrove.ingest.options import ReadOptions
from labelgrove.ingest.roles import column_kind
from labelgrove.ingest.sheet import Sheet
from labelgrove.ingest.side_files import read_label_xml
from labelgrove.ingest.tag_cells import Unsure, read_structures
from labelgrove.ingest.tag_separators import parts_stand_alone

SURE_NAME = re.compile(r"\b(tag|label)s?\b")
LIKELY_NAME = re.compile(
    r"\b(categories|classes|codes|emotions|genres|intents|keywords|subjects|targets|topics)\b"
    r"|^(accept|annotations|cats|choices)$"
)
_COUNT_NAME = re.compile(r"\b(n|num|number of|count|total|score|confidence)\b")
# Matches the part of a name that numbers a column among its like, as in tag1, Labels.2 or second genre.
_POSITION = re.compile(r"\W*\d+\W*$| [a-h]$|^(primary|secondary|tertiary|main|first|second|third|other) ")

Guess = tuple[ReadOptions, list[str]]  # the options, and sentences that tell the user what was guessed


def guess_labels(sheet: Sheet, options: ReadOptions) -> Guess:
    """Take the labels that the user or the format names. Otherwise, choose among the columns."""
    if sheet.label_ids is not None:
        return options, ["The file is LIBSVM text, so each line starts with its labels."]
    if sheet.tag_column:
        note = "The file is fastText's, so the labels are the words that start with __label__."
        return replace(options, labels=options.labels or sheet.tag_column, format="fasttext"), [note]
    if options.labels:
        return options, []
    if xml := _xml_beside(sheet):
        return replace(options, labels=str(xml)), [f"The labels are the attributes that {xml.name} lists."]
    if sheet.label_columns:
        return options, [f"The -C option in @relation makes {len(sheet.label_columns):,} attributes labels."]
    return _choose_columns(sheet, options)


def _choose_columns(sheet: Sheet, options: ReadOptions) -> Guess:
    """Take the column or family of columns that looks most like tags, or else the 0/1 columns."""
    taken = set(sheet.spellings(options.named_columns()))
    taken |= {name for name in sheet.names if FOLD_NAME.fullmatch(fold(name)) and fold(name) != "split"}
    binary, numeric = _binary_columns(sheet, taken)
    taken |= {*binary, *(name for name in numeric if not LABEL_NAME.search(fold(name)))}
    others = [column for column in sheet.frame if column.name not in taken]
    scores = _families(others)
    alone = [column for column in others if column.count() and not any(column.name in f for f in scores)]
    scores |= {(column.name,): _tags_score(column, sheet.separator) for column in alone}
    best = max(scores, key=scores.__getitem__, default=None)
    # Beside several 0/1 columns, a plain category (score 1) is more likely a feature than the labels.
    if best and scores[best] >= (2 if len(binary) > 1 else 1) and not _picks_one_of(sheet, best[0], binary):
        return replace(options, labels=list(best) if len(best) > 1 else best[0]), []
    if not binary:
        raise DataError(
            f"{sheet.path}: no column looks like labels. Set `labels` to a column of tags or to 0/1 columns. "
            f"It has {listing(sheet.names)}."
        )
    named = [name for name in binary if re.match(r"(tag|label|class)s?(\b|\d)", fold(name))]
    labels = named if len(named) > 1 else binary
    note = f"The labels are the 0/1 columns {listing(labels)}. Take any that is a feature out of `labels`."
    return replace(options, labels=labels), [note]


def _xml_beside(sheet: Sheet) -> Path | None:
    """An XML file whose labels are all columns of the sheet, preferably one with a like name."""
    if sheet.block is None:
        return None
    files = sorted(
        sheet.path.parent.glob("*.[xX][mM][lL]"), key=lambda f: (f.stem not in sheet.path.name, f.name)
    )
    # The file of the same name is taken even if it does not fit, so that reading says what is wrong with it.
    stem = re.sub(r"(?i)([-_.](train|test)\w*)?\.arff(\.gz)?$", "", sheet.path.name)
    if not sheet.label_columns and (own := [file for file in files if file.stem == stem]):
        return own[0]
    for file in files[:20]:
        with suppress(DataError):
            names = read_label_xml(file)
            if len(match_names(names, sheet.names)) == len(names):
                return file
    return None


def _binary_columns(sheet: Sheet, taken: set[str]) -> tuple[list[str], set[str]]:
    """The 0/1 columns, and the columns that hold only numbers.

    A column beside a 0/1 column counts as one despite a few wrong or empty cells, so that reading the file
    reports those cells.
    """
    clean, nearly, ticked, numeric = set(), set(), set(), set()
    frame = sheet.frame.select(pl.selectors.by_dtype(pl.String, pl.Boolean) | pl.selectors.numeric())
    for column, cast in zip(frame, frame.cast(pl.Float32, strict=False), strict=True):
        if cast.null_count() == column.null_count() < len(column):
            numeric.add(column.name)
        values = cast.to_numpy() if column.name in numeric else truth_values(column)
        valid, gaps = ((values == 0) | (values == 1)).sum(), column.null_count() + (values == -1).sum()
        if len(values) >= 10 and (values == 1).all():
            continue
        if valid == len(values):
            clean.add(column.name)
        elif valid and valid == (values == 1).sum() == column.count():
            ticked.add(column.name)
        elif valid >= 0.8 * len(values) and len(values) - valid - gaps <= max(2, 0.02 * len(values)):
            nearly.add(column.name)
    if sheet.block is not None:
        other = set(np.unique(sheet.block.indices[sheet.block.data != 1]).tolist())
        clean |= {n for j, n in enumerate(sheet.block_names) if j not in other and n not in sheet.flags}
    found = (clean if len(clean) > 1 or len(ticked) < 2 else ticked) - taken
    for names in (sheet.names, sheet.names[::-1]):
        for before, name in pairwise(names):
            if before in found and name in nearly and name not in taken:
                found.add(name)
    return [name for name in sheet.names if name in found], numeric


def name_score(name: str) -> float:
    """How strongly a name points to labels: 4 for one such as `tags`, 2 for one such as `topics`."""
    if _COUNT_NAME.search(fold(name)):
        return 0
    return 4 * bool(SURE_NAME.search(fold(name))) + 2 * bool(LIKELY_NAME.search(fold(name)))


def _tags_score(column: pl.Series, separator: str | None) -> float:
    """How much a column looks like tags: 1 for a plain category, and 2 or more for a likely one."""
    if column.dtype == pl.Binary:
        return 0
    score = name_score(column.name)
    if column.dtype == pl.List:
        return (score + 2) / (1 if column.head(1000).n_unique() > 1 else 4)
    text = as_text(column).drop_nulls()
    if column.dtype != pl.String or text.is_empty():
        return score
    cells = text.head(2000).unique()
    try:
        if 10 * len(read_structures(cells, ReadOptions())) > len(cells):
            return score + 2
    except Unsure:
        return score + 1.5
    tags = text.head(2000).str.extract_all(r"[^,;|#\s][^,;|#]*").explode().str.strip_chars().drop_nulls()
    if len(tags) > min(len(text), 2000) and tags.n_unique() <= 0.7 * len(tags):
        if tidy(text).str.contains("|".join(NUMBER.values())).all():
            # A cell such as 3,17 lists ids, unless the file has semicolons between fields: then it is 3.17.
            return score + 1.5 * (separator != ";")
        if column_kind(column) != "date":
            return score + 2 * (tags.str.count_matches(r"\S+").to_numpy().mean() <= 3)
    if parts_stand_alone(cells, " "):
        return score + 1.5
    return score + (column_kind(column) == "category")


def _families(columns: list[pl.Series]) -> dict[tuple[str, ...], float]:
    """Sets of columns that may hold one tag each, such as tag1 and tag2, scored as in `_tags_score`."""
    families: dict[str, list[pl.Series]] = {}
    stem = ""
    for column in columns:
        if column.dtype.is_nested() or column.dtype == pl.Binary:
            continue
        # A spreadsheet's "text to columns" names only the first, so an unnamed column keeps the last stem.
        if not column.name.startswith("Unnamed: "):
            stem = _POSITION.sub("", fold(column.name))
        elif not column.count():
            continue
        # A survey has a column for each choice, which holds the choice's name or nothing.
        choices = as_text(column).drop_nulls().unique().head(2).to_list() if column.has_nulls() else []
        if len(choices) == 1 and fold(choices[0]) in fold(column.name):
            families.setdefault("choices", []).append(column)
        elif not _COUNT_NAME.search(stem):
            families.setdefault(stem, []).append(column)
    scores = {}
    for stem, members in families.items():
        if len(members) < 2:
            continue
        names = tuple(column.name for column in members)
        first, second = (as_text(column).drop_nulls() for column in members[:2])
        # Columns of tags draw on the same values, which a category and its subcategory do not.
        alike = 2 * second.is_in(first.implode()).sum() > len(second)
        if stem == "choices" or name_score(stem) or (alike and LABEL_NAME.search(stem)):
            scores[names] = max(name_score(stem), 2) + 1.5
        elif LABEL_NAME.search(stem) or (
            alike and members[-1].has_nulls() and column_kind(members[0]) == "category"
        ):
            scores[names] = 1.9
    return scores


def _picks_one_of(sheet: Sheet, name: str, binary: list[str]) -> bool:
    """Whether the column, such as primary_tag, only names one of the 0/1 columns in each row."""
    if len(binary) < 2 or sheet.frame[name].dtype != pl.String:
        return False
    values, columns = as_text(sheet.column(name)).drop_nulls().unique(), [f" {fold(n)}" for n in binary]
    named = sum(any(column.endswith(f" {fold(value)}") for column in columns) for value in values.head(100))
    return named >= max(min(len(values), 100) - 1, 2)
