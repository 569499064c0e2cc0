"""Labels that rows list as tags, in one column or in several."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import polars as pl

from labelgrove.errors import DataError
from labelgrove.ingest.cells import as_text
from labelgrove.ingest.names import shorten
from labelgrove.ingest.options import ReadOptions
from labelgrove.ingest.sheet import Sheet, error_in
from labelgrove.ingest.tag_cells import FORM_START, Bare, Unsure, cell_tags
from labelgrove.ingest.tag_separators import cut, find_separator

UNKNOWN_LABELS = "the labels are unknown (?). Fill them in, or leave the row out of training."
AS_TYPED = "or set `tag_form` to plain to take the tags as typed."
# How programs print an empty cell beside printed lists, or in the spare ones of several tag columns.
GAPS = ["NA", "N/A", "n/a", "<NA>", "nan", "NaN", "None", "null", "NULL", "\\N", "-"]
# What is left of a structure that was cut at its commas. It spares 12" vinyl, '90s and :).
STRAY = (
    r"""^[^\[]*\]|\[[^\]]*$|^[^{]*\}|\{[^}]*$|^\w*\([^)]*\w[^)]*$|^[^(]*[\w'"]\)$|^\w*[\[{(]+\s*['"]|^\{.*[:=]"""
    r"""|^"[^"]*$|^[^"]*[^"\d]"$|^'[^'\d]*$|^'.*'$|^".*"$|><|^<\pL[^>]*$|^\.\.\.$"""
    r"""|^“.*”$|^\[[\[{]|^\[.*[,;].*\]$|^\w+\(\w+=|__label__"""
)
LISTS = pl.List(pl.String)

Failure = Callable[[int, str], DataError]


@dataclass(frozen=True)
class Tags:
    # A list for each row of all the sheets.
    lists: pl.Series
    # Where the cells were 0/1 lists, their length. The tags are then the positions of the ones.
    width: int
    separator: str | None


def read_tags(train: Sequence[Sheet], test: Sequence[Sheet], names: list[str], options: ReadOptions) -> Tags:
    """Tags stay as typed, less the spaces around them."""
    sheets = [*train, *test]
    rows, train_rows = sum(map(len, sheets)), sum(map(len, train))

    def fail(cell: int, problem: str) -> DataError:
        return error_in(sheets, cell % rows, names[cell // rows], problem)

    # The columns are put end to end, so that they are all read in the same way.
    columns = [_column(sheet, name) for name in names for sheet in sheets]
    text = pl.concat(
        [c if c.dtype == pl.String else pl.Series(dtype=pl.String).clear(len(c)) for c in columns]
    )
    typed = pl.concat([c if c.dtype == LISTS else pl.Series(dtype=LISTS).clear(len(c)) for c in columns])
    if (unknown := (text == "?").arg_true()).len():
        raise fail(unknown[0], UNKNOWN_LABELS)
    training = pl.int_range(len(text), eager=True) % rows < train_rows
    lists, separator = _read_cells(text, training, options, len(names) > 1, fail)
    tag = pl.element().str.strip_chars().str.replace_all("\u00a0", " ", literal=True).str.normalize("NFC")
    lists = lists.zip_with(typed.is_null(), typed).list.eval(tag.replace("", None)).list.drop_nulls()
    lists, width = lists.fill_null([]), 0
    if options.tag_form != "plain":
        tags = lists.explode().drop_nulls().unique(maintain_order=True)
        if len(stray := tags.filter(tags.str.contains(STRAY))):
            raise fail(
                lists.list.contains(stray[0]).arg_true()[0],
                f"the tag {shorten(stray[0])} has a stray bracket or quote. Correct the cell, {AS_TYPED}",
            )
        if len(tags) and tags.str.contains(r"(?i)\pL ?[:=] ?([01](\.\d+)?|true|false)$").all():
            problem = f"{shorten(tags[0])} seems to be a tag with a value. Export the tags alone, {AS_TYPED}"
            raise fail(lists.list.contains(tags[0]).arg_true()[0], problem)
        if len(names) == 1:
            lists, width = _positions_of_ones(lists, tags, fail)
        # pandas and NumPy print the id 3 as 3.0 in an array of floats, and in a column that has gaps.
        printed = len(names) > 1 or text.str.contains(FORM_START).any()
        if printed and not width and tags.str.contains(r"^\d+(\.0?)?$").all():
            lists = lists.list.eval(pl.element().str.replace(r"\.0?$", ""))
    if len(names) > 1:
        lists = pl.select(pl.concat_list(lists.slice(j * rows, rows) for j in range(len(names)))).to_series()
    return Tags(lists, width, separator)


def _column(sheet: Sheet, name: str) -> pl.Series:
    """A column as lists of text, or as text. Lists of records become JSON."""
    [name] = sheet.find([name], "which `labels` names")
    if name in sheet.block_position or not isinstance(dtype := sheet.frame[name].dtype, pl.List):
        return as_text(sheet.column(name))
    column = sheet.frame[name]
    if dtype.inner.is_nested():
        return pl.Series([json.dumps(cell, default=str, ensure_ascii=False) for cell in column.to_list()])
    return column.cast(LISTS).list.eval(pl.element().str.strip_suffix(".0" if dtype.inner.is_float() else ""))


def _read_cells(
    text: pl.Series, training: pl.Series, options: ReadOptions, several: bool, fail: Failure
) -> tuple[pl.Series, str | None]:
    """Each cell's list of tags, and the separator of those that are no printed structure."""
    as_typed = options.tag_form == "plain"
    whole, bare = ({}, {}) if as_typed else _structures(text, options, fail)
    gaps = GAPS if not as_typed and (several or bare or any(whole.values())) else ["\\N"]
    plain = text.replace(dict.fromkeys([*whole, *gaps]) | bare)
    # Label Studio prints a structure for several tags, so a cell without one is a single tag.
    one_each = several or any(cell.startswith('{"choices"') for cell in whole)
    separator = options.tag_separator or ("," if any("," in cell for cell in bare.values()) else None)
    try:
        separator = separator or find_separator(plain.filter(training), one_each)
        if not separator and not training.all():
            separator = find_separator(plain, one_each)
    except Unsure as doubt:
        problem, mark = doubt.args
        cell = plain.str.contains(mark, literal=True).arg_true()[0]
        advice = "Set `tag_separator` to the mark between tags, or to one that no cell has."
        raise fail(cell, f"{problem}: {shorten(text[cell])}. {advice}") from None
    mark = separator or "\0"
    lists = plain.str.split(mark)
    if not as_typed:
        enclosing = text.filter(plain.str.contains(r"""["'(]""")).unique()
        whole |= {cell: cut(bare.get(cell, cell), mark) for cell in enclosing}
    if whole:
        at = text.replace_strict(list(whole), range(len(whole)), default=None, return_dtype=pl.UInt32)
        lists = lists.zip_with(at.is_null(), pl.Series(list(whole.values()), dtype=LISTS).gather(at))
    return lists, separator


def _structures(
    text: pl.Series, options: ReadOptions, fail: Failure
) -> tuple[dict[str, list[str]], dict[str, str]]:
    """Printed structure -> its tags; and list without quotes -> what stands between its brackets."""
    whole, bare = {}, {}
    for cell in text.filter(text.str.contains(FORM_START)).unique(maintain_order=True):
        try:
            tags = cell_tags(cell, options)
        except Unsure as doubt:
            raise fail((text == cell).arg_true()[0], f"{shorten(cell)} {doubt}") from None
        if isinstance(tags, Bare):
            bare[cell] = str(tags)
        elif tags is not None:
            whole[cell] = tags
    # Where R prints c(1, 3), it prints c(1, 2, 3) as 1:3.
    if any(cell.startswith("c(") for cell in whole):
        for cell in text.filter(text.str.contains(r"^\d{1,4}:\d{1,4}$")).unique():
            first, last = sorted(map(int, cell.split(":")))
            whole[cell] = list(map(str, range(first, last + 1)))
    # Beside plain cells, brackets may be part of a tag: (no genres listed), or [bug] beside [bug],crash.
    others = text.filter(~text.is_in([*whole, *bare, *GAPS]))
    typed = {
        mark
        for mark in "[{("
        if others.str.contains(mark, literal=True).any() or (mark == "(" and len(others))
    }
    return whole, {cell: inside for cell, inside in bare.items() if cell[0] not in typed}


def _positions_of_ones(lists: pl.Series, tags: pl.Series, fail: Failure) -> tuple[pl.Series, int]:
    """Where each row has a 0 or 1 for each label, the positions of its ones and the number of labels."""
    bits = len(tags) > 1 and tags.str.contains(r"^[01]{3,}$").all() and tags.str.len_bytes().n_unique() == 1
    if bits and tags.str.starts_with("0").any() and lists.list.len().max() == 1:
        lists, tags = lists.list.join("").str.extract_all("."), pl.Series(["0", "1"])
    values = tags.str.to_lowercase().replace({"true": "1", "false": "0"}).cast(pl.Float64, strict=False)
    if tags.is_empty() or values.has_nulls():
        return lists, 0
    numbers = lists.list.eval(pl.element().replace_strict(tags, values))
    lengths = numbers.list.len()
    filled = lengths.filter(lengths > 0)
    width = filled.mode().max()
    # A list of ids names no id twice, and lists of ids are not all as long and all within 0 to 1.
    repeats = 2 * (numbers.list.n_unique() < lengths).sum() > len(filled)
    if not isinstance(width, int) or width < 2:
        return lists, 0
    if not repeats and not ((filled == width).all() and values.is_between(0, 1).all()):
        return lists, 0
    valid = numbers.list.eval(pl.element().is_in([0.0, 1.0])).list.all() & lengths.is_in([0, width])
    if (wrong := (~valid).arg_true()).len():
        raise fail(
            wrong[0],
            f"{shorten(', '.join(lists[wrong[0]]))} is not a 0 or 1 for each of {width} labels. "
            f"Correct it, {AS_TYPED}",
        )
    return numbers.list.eval((pl.element() == 1).arg_true().cast(pl.Int64)), width
