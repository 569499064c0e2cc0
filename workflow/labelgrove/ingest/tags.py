"""Labels that rows list as tags, in one column or in several."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import polars as pl

from labelgrove.errors import DataError
from labelgrove.ingest.cells import as_tags, as_text
from labelgrove.ingest.names import shorten
from labelgrove.ingest.options import ReadOptions
from labelgrove.ingest.sheet import Sheet, error_in
from labelgrove.ingest.tag_cells import FORM_START, Bare, Unsure, read_structures
from labelgrove.ingest.tag_separators import cut, find_separator, rejoin_names

UNKNOWN_LABELS = "the labels are unknown (?). Fill them in, or leave the row out of training."
AS_TYPED = "or set `tag_form` to plain to take the tags as typed."
# How databases print an empty cell.
NULLS = ["NULL", "\\N"]
# These also count as empty where a column's other cells are printed lists, and in several tag columns.
GAPS = [*NULLS, "NA", "N/A", "n/a", "<NA>", "nan", "NaN", "None", "null", "-"]
# Matches the remains of a misread structure, but not tags such as 12" vinyl, men's, '90s, <18, :) or (0, 5].
STRAY = r"""(?x)
    ^[^\[(]*\] | \[[^\])]*$ | ^[^{]*\} | \{[^}]*$             # half of [a] or {a}
  | ^\w*\([^)\]]*\w[^)\]]*$ | ^[^(\[]*[\w'"]\)$ | ^<\pL[^>]*$  # half of (a) or <a>
  | ^"[^"]*$ | ^[^"]*[^"\d]"$ | ^'[^'\d\s]*$                  # half of "a" or 'a'
  | ^b?'.*'$ | ^".*"$ | ^“.*”$                                # a tag that is still in quotes
  | ^\w*[\[{(]+\s*['"] | ^\[[\[{] | ^\[.*[,;].*\]$            # a list that was not taken apart
  | ^\{.*[:=] | ^\w+\(\w+=                                    # a record that was not taken apart
  | >< | __label__ | ^\.\.\.$
"""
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
    """Read all sheets' tags from the columns `names`. They stay as typed, less the spaces around them."""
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
    try:
        lists, separator = _read_cells(text, training, options, several=len(names) > 1)
    except Unsure as doubt:
        problem, piece = doubt.args
        cell = text.str.contains(piece, literal=True).arg_true()[0]
        raise fail(cell, f"{shorten(text[cell])} {problem}") from None
    tag = as_tags(pl.element())
    lists = lists.zip_with(typed.is_null(), typed).list.eval(tag.replace("", None)).list.drop_nulls()
    lists, width = lists.fill_null([]), 0
    if options.tag_form != "plain":
        tags = lists.explode().drop_nulls().unique(maintain_order=True)
        _refuse_misread(lists, tags, fail)
        if len(names) == 1:
            lists, width = _positions_of_ones(lists, tags, fail)
        # pandas and NumPy print the id 3 as 3.0 in an array of floats, and in a column that has gaps.
        printed = len(names) > 1 or text.str.contains(FORM_START).any()
        if printed and not width and tags.str.contains(r"^\d+(\.0?)?$").all():
            lists = lists.list.eval(pl.element().str.replace(r"\.0?$", ""))
    if len(names) > 1:
        lists = pl.select(pl.concat_list(lists.slice(j * rows, rows) for j in range(len(names)))).to_series()
    return Tags(lists, width, separator)


def _refuse_misread(lists: pl.Series, tags: pl.Series, fail: Failure) -> None:
    """Stop at tags that look like the remains of a structure, such as `a=1` or `['a`."""
    with_values = tags.str.contains(r"(?i)\pL ?(= ?[01]|[:=] ?([01]\.\d+|true|false))$").all()
    if len(wrong := tags if with_values else tags.filter(tags.str.contains(STRAY))):
        what = "seems to be a tag with a value" if with_values else "has a stray bracket or quote"
        problem = f"{shorten(wrong[0])} {what}. Correct the cell, {AS_TYPED}"
        raise fail(lists.list.contains(wrong[0]).arg_true()[0], problem)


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
    text: pl.Series, training: pl.Series, options: ReadOptions, several: bool
) -> tuple[pl.Series, str | None]:
    """Each cell's list of tags, and the separator of those that are no printed structure."""
    as_typed = options.tag_form == "plain"
    filled = text.filter(~text.is_in(GAPS)).unique(maintain_order=True)
    found = {} if as_typed else read_structures(filled, options)
    whole = {cell: tags for cell, tags in found.items() if not isinstance(tags, Bare)}
    # R and Label Studio print a structure only for several tags, so a cell without one is a single tag.
    single = any(cell.startswith(("c(", '{"choices"')) for cell in whole)
    bare = {cell: str(tags) for cell, tags in found.items() if isinstance(tags, Bare) and not single}
    all_printed = len(found) == len(filled) > 0 and not single
    gaps = [] if as_typed else GAPS if several or all_printed else NULLS
    # If some list has the tag "a, b", then a cell that is just "a, b" is that one tag too.
    whole = {tag: [tag] for tags in whole.values() for tag in tags if "," in tag} | whole
    plain = text.replace(dict.fromkeys([*whole, *gaps]) | bare)

    separator = options.tag_separator or ("," if any("," in inside for inside in bare.values()) else None)
    separator = separator or find_separator(plain.filter(training), one_each=several or single)
    if not separator and not training.all():
        separator = find_separator(plain, one_each=several or single)

    mark = separator or "\0"
    lists = plain.str.split(mark)
    if not as_typed:
        enclosing = text.filter(plain.str.contains(r"""["'(]""")).unique()
        whole |= {cell: cut(bare.get(cell, cell), mark) for cell in enclosing}
    if whole:
        at = text.replace_strict(list(whole), range(len(whole)), default=None, return_dtype=pl.UInt32)
        lists = lists.zip_with(at.is_null(), pl.Series(list(whole.values()), dtype=LISTS).gather(at))
    if separator == "," and not (options.tag_separator or as_typed or found):
        lists = rejoin_names(lists)
    return lists, separator


def _positions_of_ones(lists: pl.Series, tags: pl.Series, fail: Failure) -> tuple[pl.Series, int]:
    """Where each row has a 0 or 1 for each label, the positions of its ones and the number of labels."""
    # The digits may have nothing between them, as in 0101.
    bits = len(tags) > 1 and tags.str.contains(r"^[01]{3,}$").all() and tags.str.len_bytes().n_unique() == 1
    if bits and tags.str.starts_with("0").any() and lists.list.len().max() == 1:
        lists, tags = lists.list.join("").str.extract_all("."), pl.Series(["0", "1"])
    words = {"true": "1", "t": "1", "false": "0", "f": "0"}
    values = tags.str.to_lowercase().replace(words).cast(pl.Float64, strict=False)
    if tags.is_empty() or values.has_nulls():
        return lists, 0
    numbers = lists.list.eval(pl.element().replace_strict(tags, values))
    lengths = numbers.list.len()
    filled = lengths.filter(lengths > 0)
    width = filled.mode().max()
    # The lists are 0/1 vectors, not ids, if most repeat a value, or all have one length and lie in 0 to 1.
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
