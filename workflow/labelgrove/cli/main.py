"""The `labelgrove` command. Each subcommand's module is imported only when it is used."""

import argparse
import os
import sys
from importlib import import_module
from pathlib import Path

from labelgrove.errors import LabelgroveError

_EXAMPLE = """\
from a file to a tagger:
  labelgrove init tickets.csv
  labelgrove run
  labelgrove predict results/model.lgm new.csv

exit status: 0 done, 1 bad input or a failed job, 2 wrong usage, 130 interrupted"""


def _count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number of at least 1")
    return int(text)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="labelgrove",
        description="Compare multi-label methods on your data, and ship the best as a tagger.",
        epilog=_EXAMPLE,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="store_true", help="print the version")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")

    def command(name: str, purpose: str, **options: bool) -> argparse.ArgumentParser:
        return commands.add_parser(
            name, help=purpose, description=f"{purpose[0].upper()}{purpose[1:]}.", **options
        )  # type: ignore[arg-type]

    def file_options(group: argparse.ArgumentParser) -> None:
        group.add_argument("--encoding", help="the file's encoding, if it is not UTF-8")
        group.add_argument("--separator", help="between the fields of a CSV file")
        group.add_argument("--decimal", choices=".,", metavar="MARK", help="the decimal mark, . or ,")
        group.add_argument("--columns", nargs="+", metavar="NAME", help="names for a file with no header")

    init = command("init", "write a commented config.yaml from a data file's columns")
    inspect = command("inspect", "describe a data file: size, cardinality, density, rare labels, duplicates")
    for reader in (init, inspect):
        reader.add_argument(
            "file", type=Path, metavar="FILE", help="CSV, TSV, Parquet, JSON Lines, ARFF or LIBSVM"
        )
        reader.add_argument(
            "--labels",
            nargs="+",
            metavar="NAME",
            help="the tags column, the 0/1 columns or a Mulan XML file (default: guessed)",
        )
        reader.add_argument("--text", nargs="+", metavar="NAME", help="the text columns (default: guessed)")
        reader.add_argument("--id", metavar="NAME", help="the id column (default: guessed)")
        reader.add_argument("--label-names", metavar="FILE", help="one name per line, for numbered labels")
        reader.add_argument("--tag-separator", metavar="MARK", help="between the tags of one cell")
        file_options(reader)
    init.add_argument(
        "--test", type=Path, metavar="FILE", help="evaluate on this file instead of by cross-validation"
    )
    init.add_argument(
        "--metric",
        default="micro_f1",
        choices=("micro_f1", "macro_f1", "example_f1", "precision_at_k"),
        help="what to be good at (default: %(default)s)",
    )
    init.add_argument("-o", "--output", type=Path, default=Path("config.yaml"), help="(default: %(default)s)")
    init.add_argument("--force", action="store_true", help="replace an existing config")

    run = command("run", "run the workflow on config.yaml, or without one the demo", allow_abbrev=False)
    run.add_argument("--study", choices=("fast-rakel", "homer"), help="reproduce one of the papers")
    run.epilog = "Other options go to Snakemake, such as --cores 4, -n, --configfile FILE, --directory DIR or --profile slurm."

    predict = command("predict", "tag the rows of a file with a saved model")
    predict.add_argument("model", type=Path, metavar="MODEL", help="such as results/model.lgm")
    predict.add_argument(
        "file", type=Path, metavar="FILE", help="with the training file's columns; labels are not needed"
    )
    predict.add_argument(
        "-o", "--output", type=Path, help="a .csv, .jsonl or .parquet file (default: standard output)"
    )
    predict.add_argument(
        "--format", choices=("csv", "jsonl", "parquet"), help="(default: by the output's name, or csv)"
    )
    predict.add_argument(
        "-k", "--top-k", type=_count, metavar="K", help="each row's best K labels, instead of thresholds"
    )
    predict.add_argument("--threads", type=_count, default=1, help="(default: %(default)s)")
    predict.add_argument(
        "--trust", action="append", default=[], metavar="TYPE", help="let a foreign learner's type be loaded"
    )
    file_options(predict)

    clean = command("clean", "list and remove the stored outputs that the latest run did not use")
    clean.add_argument("-n", "--dry-run", action="store_true", help="only list them")
    clean.add_argument("-d", "--directory", type=Path, default=Path(), help="the working directory")
    return parser


def main(argv: list[str] | None = None) -> int:
    parser = _parser()
    arguments, others = parser.parse_known_args(argv)
    if others and arguments.command != "run":
        parser.error(f"unrecognized arguments: {' '.join(others)}")
    if arguments.version:
        print("labelgrove", import_module("importlib.metadata").version("labelgrove"))
        return 0
    if not arguments.command:
        parser.print_help()
        return 2
    arguments.snakemake = others
    try:
        import_module(f"labelgrove.cli.{arguments.command}").main(arguments)
    except BrokenPipeError:  # the reader, such as `head`, has all it wants
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (LabelgroveError, OSError) as error:
        print(f"Error: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0
