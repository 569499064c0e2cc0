"""`labelgrove run`: Snakemake on the packaged workflow."""

import os
from argparse import ArgumentParser, Namespace
from pathlib import Path

from labelgrove.jobs import server
from labelgrove.jobs.store import LATEST
from labelgrove.schedule.config_file import read_yaml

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
    peek = ArgumentParser(prog="labelgrove run", add_help=False, allow_abbrev=False)
    peek.add_argument("--configfile", "--configfiles", nargs="+", type=Path, default=[])
    peek.add_argument("--quiet", "-q", nargs="*")
    known = peek.parse_known_args(given)[0]
    for path in known.configfile:  # Snakemake reads these before the Snakefile could check them
        read_yaml(path)
    if not arguments.verbose and known.quiet is None:
        os.environ["LABELGROVE_PROGRESS"] = "1"
    if _has_work(known.configfile or [Path("config.yaml")]):
        server.start()  # it loads its libraries while Snakemake loads its own
    from snakemake.cli import main as snakemake

    snakemake([*given, "--snakefile", str(HOME / "Snakefile")])


def _has_work(configs: list[Path]) -> bool:
    """A guess, which only decides how early the job server starts."""
    if not LATEST.exists():
        return True
    return any(path.exists() and path.stat().st_mtime > LATEST.stat().st_mtime for path in configs)
