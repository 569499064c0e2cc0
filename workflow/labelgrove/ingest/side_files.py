"""Files that describe the labels: Mulan's XML, a list of names, a table of texts or of parents."""

import re
import warnings
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree

import polars as pl

from labelgrove.errors import DataError
from labelgrove.ingest.cells import as_tags, as_text
from labelgrove.ingest.formats import read_sheets
from labelgrove.ingest.limits import check_limit
from labelgrove.ingest.lines import open_lines
from labelgrove.ingest.names import first_repeat, fold, listing, shorten
from labelgrove.ingest.options import ReadOptions

SHOWN_CHARACTERS = 80  # of the text that stands beside a label in predictions and in the report


def read_label_xml(path: Path) -> dict[str, str | None]:
    """Each label's name -> the label that it is nested in, if any."""
    try:
        root = ElementTree.parse(path).getroot()
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise DataError(f"{path} is not well-formed XML: {error}.") from None
    except OSError as error:
        raise DataError(f"{path} cannot be read: {error.strerror}.") from None
    parents = {child: parent.get("name") for parent in root.iterfind(".//{*}label") for child in parent}
    labels = [(label.get("name", ""), parents.get(label)) for label in root.iterfind(".//{*}label")]
    if not labels or not all(name for name, _ in labels):
        raise DataError(f'{path} must list the labels, each as <label name="..."/>.')
    _refuse_repeats(path, [name for name, _ in labels])
    return dict(labels)


def read_label_names(path: Path, encoding: str) -> list[str]:
    """One name a line: the first is label 0."""
    with open_lines(path, encoding) as lines:
        names = [line.strip() for _, line in lines]
    while names and not names[-1]:
        names.pop()
    if not names or "" in names:
        line = names.index("") + 1 if names else 1
        raise DataError(f"{path}, line {line}: the line is empty. Write one label's name on each line.")
    _refuse_repeats(path, names)
    return names


def _refuse_repeats(path: Path, names: list[str]) -> None:
    if twice := first_repeat(names):
        raise DataError(f"{path} names the label {shorten(twice)} twice. Give each label a name of its own.")


def read_label_texts(options: ReadOptions, names: list[str]) -> pl.DataFrame | None:
    """See `Dataset.label_texts`. A label is matched with `names` exactly, or else whatever its case."""
    if not options.label_texts:
        return None
    table = _text_rows(path := Path(options.label_texts))
    listed = table["name"].unique(maintain_order=True).to_list()
    check_limit("labels", len(listed), path)
    exact, folds = set(names), Counter(map(fold, names))
    loose = {folded: name for name in names if folds[folded := fold(name)] == 1}
    spelled = {
        given: name for given in listed if (name := given if given in exact else loose.get(fold(given)))
    }
    _check_matches(path, names, listed, spelled)
    everyone = [*names, *(name for name in listed if name not in spelled)]
    numbers = pl.DataFrame({"name": everyone}).with_row_index("label").cast({"label": pl.Int32})
    table = table.with_columns(pl.col("name").replace(spelled)).unique(maintain_order=True)
    first = pl.col("text").first().over("label").str.replace_all(r"\s+", " ")
    shown = first.str.replace(rf"^(.{{{SHOWN_CHARACTERS}}}).+", "${1}…")
    return table.join(numbers, "name", maintain_order="left").select("label", "name", "text", shown=shown)


def _text_rows(path: Path) -> pl.DataFrame:
    """(name, text). The data's reading options are not for this file, which often comes from elsewhere."""
    parts, wanted = [pl.DataFrame(schema={"name": pl.String, "text": pl.String})], ["label", "text"]
    try:
        sheets = [
            (one, one.find(wanted, "which it needs")) for one in read_sheets(path, ReadOptions(), wanted)
        ]
    except DataError as error:
        cause = re.split(" Save it as| If it has no header", str(error))[0]
        raise DataError(f"{cause} Save label texts in UTF-8, under the header `label,text`.") from None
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
    """`spelled` has the data's label, among `names`, for some of those that the file has `listed`."""
    described = set(spelled.values())
    bare = {_as_number(name): name for name in names if name not in described}
    for name in listed if bare else []:
        if name not in spelled and (meant := bare.get(_as_number(name))):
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
    """007 and 7.0 are both 7. Any other name stays."""
    return found[1] if (found := re.fullmatch(r"0*(\d+)(\.0+)?", name)) else name


def read_hierarchy(options: ReadOptions) -> dict[str, str]:
    """Child -> parent, from the `hierarchy` table if there is one, else from a nested XML file."""
    if not options.hierarchy:
        nesting = read_label_xml(Path(xml)) if (xml := options.label_xml()) else {}
        return {child: parent for child, parent in nesting.items() if parent}
    path, wanted = Path(options.hierarchy), ["child", "parent"]
    parents: dict[str, str] = {}
    for sheet in read_sheets(path, ReadOptions(encoding=options.encoding), wanted):
        columns = [as_text(sheet.column(name)) for name in sheet.find(wanted, "which a hierarchy needs")]
        for row, (child, parent) in enumerate(zip(*columns, strict=True)):
            if child and parent and parents.setdefault(child, parent) != parent:
                problem = f"{shorten(child)} already has the parent {shorten(parents[child])}. Keep one."
                raise sheet.error(row, "parent", problem)
    _refuse_cycles(path, parents)
    return parents


def _refuse_cycles(path: Path, parents: dict[str, str]) -> None:
    reached_from: dict[str, str] = {}
    for start in parents:
        name = start
        while name in parents and name not in reached_from:
            reached_from[name], name = start, parents[name]
        if reached_from.get(name) == start:
            raise DataError(f"{path}: {shorten(name)} is its own ancestor. Remove one link of the loop.")
