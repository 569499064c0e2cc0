"""Files that describe the labels: Mulan's XML, a list of names, and a table of parents."""

from pathlib import Path
from xml.etree import ElementTree

from labelgrove.errors import DataError
from labelgrove.ingest.cells import as_text
from labelgrove.ingest.formats import read_sheets
from labelgrove.ingest.lines import open_lines
from labelgrove.ingest.names import first_repeat, shorten
from labelgrove.ingest.options import ReadOptions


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
