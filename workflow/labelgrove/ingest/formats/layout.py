"""Find a delimited file's separator and header from its first lines."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from labelgrove.errors import DataError
from labelgrove.ingest.formats.records import BETWEEN, records
from labelgrove.ingest.names import LABEL_NAME, fold
from labelgrove.ingest.options import ReadOptions

HEAD_LINES = 60
# A title and notes may take up this many records above the header.
TITLE_RECORDS = 12
SEPARATORS = [",", "\t", ";", "|"]


@dataclass(frozen=True)
class Layout:
    separator: str
    names: list[str]
    first_line: int
    # The header's record, or None if the file has no header.
    header: str | None


def find_layout(
    path: Path, head: list[tuple[int, str]], options: ReadOptions, wanted: Sequence[str]
) -> Layout:
    """The layout that shows most of the `wanted` columns, and then has the most regular rows."""
    usual = SEPARATORS
    if ".tsv" in path.name.lower():
        # With no header to go by, a comma in a line of text would pass for a separator.
        usual = ["\t"] if options.columns else sorted(SEPARATORS, key=lambda mark: mark != "\t")
    elif (
        options.columns and len(wanted) == 1 and wanted[0] in options.text and ".csv" not in path.name.lower()
    ):
        # New rows may be bare lines of text, so a mark that is always followed by a space is no separator.
        text = "".join(line for _, line in head)
        usual = [mark for mark in SEPARATORS if mark == "\t" or text.count(mark) > text.count(f"{mark} ")]
    folded = {fold(name) for name in wanted}
    trials = [
        _try(path, head, mark, options, folded)
        for mark in ([options.separator] if options.separator else usual)
    ]
    scored = [trial for trial in trials if trial]
    if not scored:
        # This reports a broken quote, if that is why no record was found.
        list(records(path, iter(head), options.separator or usual[0], options.quote))
        raise DataError(f"{path} is empty.")
    return max(scored, key=lambda trial: trial[0])[1]


def _try(
    path: Path, head: list[tuple[int, str]], separator: str, options: ReadOptions, wanted: set[str]
) -> tuple[tuple[float, ...], Layout] | None:
    """The layout that this separator gives, and a score to compare it by. None if it gives no record."""
    rows = []
    # The head may end inside a quoted field, and a wrong separator makes quotes look broken.
    with suppress(DataError):
        for row in records(path, iter(head), separator, options.quote):
            rows.append(row)
    if not rows:
        return None
    widths = [record.count(BETWEEN) + 1 for _, record in rows]
    usual_width = Counter(reversed(widths)).most_common(1)[0][0]
    top = [[cell.strip() for cell in record.split(BETWEEN)] for _, record in rows[:TITLE_RECORDS]]
    hits = [len(wanted.intersection(map(fold, set(cells)))) if wanted else 0 for cells in top]
    full = [len(cells) == usual_width and _fills_a_header(cells) for cells in top]
    at = max(range(len(top)), key=lambda i: (hits[i], full[i], -i))
    if options.columns and hits[0] < max(len(wanted), 1):
        names = _given_names(options, usual_width)
        layout = Layout(separator, names, 1, None)
        fit = widths.count(len(names)) / len(widths)
        # Lines of text with a comma in most of them must not pass for a text and an id.
        return (0, fit > 0.5 if names == options.columns else fit == 1, len(names), fit), layout
    names = [cell or f"Unnamed: {j}" for j, cell in enumerate(top[at])]
    # Separators at the end of the header alone stand for no column.
    while len(names) > usual_width and not top[at][len(names) - 1]:
        names.pop()
    fit = widths[at:].count(len(names)) / len(widths[at:])
    return (hits[at], len(names) > 1 and fit > 0.5, fit, -at, len(names)), Layout(separator, names, *rows[at])


def _fills_a_header(cells: list[str]) -> bool:
    """Tell a header from a title: most of its cells are filled, or its last one names the labels.

    The second case is a header above tags that run on into unnamed columns.
    """
    filled = [cell for cell in cells if cell]
    return 2 * len(filled) > len(cells) or (len(filled) > 1 and bool(LABEL_NAME.fullmatch(fold(filled[-1]))))


def _given_names(options: ReadOptions, width: int) -> list[str]:
    """`columns`, or where the file is narrower, those of them that new rows can be expected to have."""
    names = options.columns or []
    unlabelled = [name for name in names if name not in options.label_columns()]
    features = [name for name in unlabelled if name not in options.unlearned_columns()]
    return next((choice for choice in (names, unlabelled, features) if len(choice) == width), names)
