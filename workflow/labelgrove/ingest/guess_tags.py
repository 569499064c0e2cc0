"""Tell the user how a file's tags were read, and guess the options that follow from them."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from labelgrove.errors import DataError
from labelgrove.ingest.guess_labels import Guess, name_score
from labelgrove.ingest.labels import Labels
from labelgrove.ingest.names import fold, listing, shorten
from labelgrove.ingest.options import ReadOptions
from labelgrove.ingest.side_files import read_label_names


def describe_tags(path: Path, labels: Labels, options: ReadOptions) -> Guess:
    """The separator that was found goes into the options, since another file may not show it as well."""
    if labels.tags is None:
        return options, []
    notes = [f"The labels are the tags in column{'s' * (len(labels.columns) > 1)} {listing(labels.columns)}."]
    if labels.tags.width:
        notes = [f"Column {listing(labels.columns)} has a 0 or 1 for each of {labels.tags.width:,} labels."]
    if not options.tag_separator and labels.tags.separator not in (None, ","):
        options = replace(options, tag_separator=labels.tags.separator)
        notes.append(f"Tags seem to be separated by {options.tag_separator!r}.")
    spellings: dict[str, str] = {}
    for tag in labels.names:
        if (first := spellings.setdefault(fold(tag).rstrip("."), tag)) != tag:
            notes.append(f"Tags stay as typed, so {shorten(tag)} and {shorten(first)} are two labels.")
            break
    if labels.names and all(map(str.isdecimal, labels.names)) and not options.label_names:
        if file := _names_beside(path, max(map(int, labels.names)) + 1):
            options = replace(options, label_names=str(file))
            notes.append(f"The tags are numbers, and {file.name} seems to name them.")
        elif not options.label_texts:
            notes.append(
                "The tags are numbers. To name them, set `label_names` to a file with a name a line."
            )
    return options, notes


def _names_beside(path: Path, count: int) -> Path | None:
    """The one file that is named like a list of labels and has a line for each id, and no more."""
    found = []
    for file in path.parent.glob("*.txt"):
        if name_score(file.stem):
            with suppress(DataError):
                if file != path and len(read_label_names(file, "utf-8")) == count:
                    found.append(file)
    return found[0] if len(found) == 1 else None
