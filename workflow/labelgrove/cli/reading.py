"""What the commands that read a file share: its options as flags, and notes on what was left out."""

import re
import warnings
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from labelgrove.cli.arguments import LAYOUT, ROLES, flag
from labelgrove.errors import LabelgroveError


def given_options(arguments: Namespace) -> dict[str, Any]:
    given = {name: value for name in ROLES | LAYOUT if (value := getattr(arguments, name, None)) is not None}
    if len(given.get("labels", [])) == 1:
        given["labels"] = given["labels"][0]
    return given


def check_output(output: Path | None, *inputs: Path) -> None:
    if output and output.is_dir():
        raise LabelgroveError(f"{output} is a folder. Give --output a file's name.")
    if output and output.resolve() in map(Path.resolve, inputs):
        raise LabelgroveError(f"The output would replace {output}, which is an input. Name another file.")


@contextmanager
def noting() -> Iterator[list[str]]:
    """Yield a list that holds, once the block has ended, the sentences that the reader warned with."""
    notes: list[str] = []
    with warnings.catch_warnings(record=True, action="always", category=UserWarning) as caught:
        yield notes
    notes += dict.fromkeys(str(warning.message) for warning in caught or [])


def with_flags(message: str, arguments: Namespace) -> str:
    """Rewrite the options that a library message names, such as `tag_separator`, as this command's flags."""
    named = "|".join(name for name in [*ROLES, *LAYOUT, "min_precision"] if hasattr(arguments, name))
    return re.sub(f"`({named})`", lambda found: flag(found[1]), message)
