"""`labelgrove run`: Snakemake on the packaged workflow."""

import os
import sys
from argparse import Namespace
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries the workflow inside the package; a checkout has it two folders up.
HOME = _PACKAGE / "_workflow" if (_PACKAGE / "_workflow").is_dir() else _PACKAGE.parents[1]


def main(arguments: Namespace) -> None:
    given = list(arguments.snakemake)
    for position, word in enumerate(given[1:], 1):
        if (
            given[position - 1] == "--profile"
            and not Path(word).exists()
            and (HOME / "profiles" / word).is_dir()
        ):
            given[position] = str(HOME / "profiles" / word)
    if arguments.study:
        given += ["--configfile", str(HOME / "workflow/studies" / f"{arguments.study}.yaml")]
    if not any(
        word.startswith(("--cores", "--profile", "--jobs", "-j")) or word[:2] == "-c" for word in given
    ):
        given += ["--cores", "all"]
    os.execv(
        sys.executable,
        [sys.executable, "-P", "-m", "snakemake", *given, "--snakefile", str(HOME / "Snakefile")],
    )
