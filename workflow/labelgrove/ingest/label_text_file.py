"""Read the file that the option `label_texts` names, and match its labels with those of the data."""

import re
import warnings
from collections import Counter
from pathlib import Path

import polars as pl

from labelgrove.errors import DataError
from labelgrove.ingest.cells import as_tags, as_text
from labelgrove.ingest.formats import read_sheets
from labelgrove.ingest.limits import check_limit
from labelgrove.ingest.names import fold, listing, shorten
from labelgrove.ingest.options import ReadOptions

SHOWN_CHARACTERS = 80  # Predictions and the report show this much of a label's first text.


def read_label_texts(options: ReadOptions, names: list[str]) -> pl.DataFrame | None:
    """The table `Dataset.label_texts`, or None without that option. `names` are the data's labels."""
    if not options.label_texts:
        return None
    table = _text_rows(path := Path(options.label_texts))
    listed = table["name"].unique(maintain_order=True).to_list()
    check_limit("labels", len(listed), path)
    spelled = _data_spellings(names, listed)
    _check_matches(path, names, listed, spelled)
    all_names = [*names, *(name for name in listed if name not in spelled)]
    numbers = pl.DataFrame({"name": all_names}).with_row_index("label").cast({"label": pl.Int32})
    table = table.with_columns(pl.col("name").replace(spelled)).unique(maintain_order=True)
    first = pl.col("text").first().over("label").str.replace_all(r"\s+", " ")
    shown = first.str.replace(rf"^(.{{{SHOWN_CHARACTERS}}}).+", "${1}…")
    return table.join(numbers, "name", maintain_order="left").select("label", "name", "text", shown=shown)


def _data_spellings(names: list[str], listed: list[str]) -> dict[str, str]:
    """Map each `listed` label to the one of `names` that it equals, or else equals but for case and spacing.

    Unlike in `match_names`, several listed spellings may stand for the same name.
    """
    exact, folds = set(names), Counter(map(fold, names))
    loose = {folded: name for name in names if folds[folded := fold(name)] == 1}
    return {given: name for given in listed if (name := given if given in exact else loose.get(fold(given)))}


def _text_rows(path: Path) -> pl.DataFrame:
    """The file as the columns `name` and `text`.

    It is read with the default options and not the data's, since it often comes from another source.
    """
    parts, wanted = [pl.DataFrame(schema={"name": pl.String, "text": pl.String})], ["label", "text"]
    try:
        sheets = [
            (one, one.find(wanted, "which it needs")) for one in read_sheets(path, ReadOptions(), wanted)
        ]
    except DataError as error:
        # The reader's own advice is left out, since the options that it names do not apply to this file.
        raise DataError(
            f"{error.args[0]} Save label texts in UTF-8, under the header `label,text`."
        ) from None
    for sheet, found in sheets:
        label, text = map(sheet.column, found)
        part = pl.DataFrame({"name": as_tags(as_text(label)), "text": text})
        if len(unnamed := (part["name"].is_null() & as_text(text).is_not_null()).arg_true()):
            raise sheet.error(unnamed[0], label.name, "this text has no label. Name one, or remove the row.")
        part = part.explode("text") if text.dtype == pl.List else part
        parts.append(part.with_columns(as_text(part["text"])).drop_nulls())
    if others := [name for sheet, found in sheets[:1] for name in sheet.names if name not in found]:
        message = f"{path}: left out the column {listing(others)}. Give each further text a row of its own."
        warnings.warn(message, stacklevel=2)
    return pl.concat(parts)


def _check_matches(path: Path, names: list[str], listed: list[str], spelled: dict[str, str]) -> None:
    """Refuse a file that matches no label or has mangled codes, and warn if it matches under half."""
    described = set(spelled.values())
    undescribed = {_as_number(name): name for name in names if name not in described}
    for name in listed if undescribed else []:
        if name not in spelled and (meant := undescribed.get(_as_number(name))):
            raise DataError(
                f"{path} has the label {shorten(name)} where the data has {shorten(meant)}. A spreadsheet "
                "changes such codes unless their column is text. Write each label as the data does."
            )
    if not described:
        has = f"Its labels are {listing(listed, 3)}" if listed else "It has no text"
        raise DataError(
            f"{path} describes none of the data's labels, such as {listing(names, 3)}. {has}. "
            "Write each label in the column `label` as the data does."
        )
    if 2 * len(described) < len(names):
        message = f"{path} describes only {len(described):,} of the data's {len(names):,} labels."
        warnings.warn(message, stacklevel=2)


def _as_number(name: str) -> str:
    """The name as a spreadsheet would rewrite it: 007 and 7.0 both become 7, and other names stay."""
    return found[1] if (found := re.fullmatch(r"0*(\d+)(\.0+)?", name)) else name
