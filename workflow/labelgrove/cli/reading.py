"""Between the reading options and their flags."""

import re
from argparse import Namespace
from typing import Any

from labelgrove.cli.arguments import LAYOUT, ROLES, flag


def given_options(arguments: Namespace) -> dict[str, Any]:
    given = {name: value for name in ROLES | LAYOUT if (value := getattr(arguments, name, None)) is not None}
    if len(given.get("labels", [])) == 1:
        given["labels"] = given["labels"][0]
    return given


def with_flags(message: str, arguments: Namespace) -> str:
    """The library's messages name an option as `tag_separator`, which is --tag-separator here."""
    named = "|".join(name for name in ROLES | LAYOUT if hasattr(arguments, name))
    return re.sub(f"`({named})`", lambda found: flag(found[1]), message)
