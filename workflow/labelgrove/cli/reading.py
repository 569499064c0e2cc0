"""How `init` and `inspect` read their file: as told, and otherwise as guessed."""

from argparse import Namespace

from labelgrove.ingest.guess import guess_options
from labelgrove.ingest.options import ReadOptions

_OPTIONS = (
    "labels",
    "text",
    "id",
    "label_names",
    "tag_separator",
    "encoding",
    "separator",
    "decimal",
    "columns",
)


def options_for(arguments: Namespace) -> tuple[ReadOptions, list[str]]:
    given = {name: value for name in _OPTIONS if (value := getattr(arguments, name))}
    if len(given.get("labels", [])) == 1:
        given["labels"] = given["labels"][0]
    return guess_options(arguments.file, **given)
