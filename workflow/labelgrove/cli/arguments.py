"""The command's arguments and help. Standard library only, so that `--help` is instant."""

import re
from argparse import ArgumentParser, ArgumentTypeError, RawDescriptionHelpFormatter
from pathlib import Path
from typing import Any

_OVERVIEW = """\
from a file to a tagger:
  labelgrove init tickets.csv
  labelgrove run
  labelgrove predict results/model.lgm new.csv
  labelgrove evaluate results/model.lgm labelled.csv

exit status: 0 done, 1 bad input or a failed job, 2 wrong usage, 130 interrupted"""

_SNAKEMAKE = """\
Other options go to Snakemake, such as:
  --cores N            use N cores (default: all)
  -n                   only list the jobs
  --configfile FILE    use another config
  --directory DIR      work in another folder
  --profile slurm      submit the jobs to a cluster"""


def _count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"{text!r} is not a whole number of at least 1")
    return int(text)


def _port(text: str) -> int:
    if not text.isdecimal() or not 0 < int(text) < 2**16:
        raise ArgumentTypeError(f"{text!r} is not a port from 1 to 65535")
    return int(text)


def _share(text: str) -> float:
    if not re.fullmatch(r"0?\.\d+|0|1(\.0*)?", text):
        raise ArgumentTypeError(f"{text!r} is not a share from 0 to 1, such as 0.9")
    return float(text)


def _mark(text: str) -> str:
    """Accept the word `tab` for a tab, which is hard to type in a shell."""
    return "\t" if text in ("tab", r"\t") else text


_NAMES = {"nargs": "+", "metavar": "NAME"}
# The fields of ReadOptions, as flags. ROLES are about the training data, and LAYOUT also about new files.
ROLES: dict[str, dict[str, Any]] = {
    "labels": {**_NAMES, "help": "columns of tags, 0/1 columns, or a Mulan XML file"},
    "text": {**_NAMES, "help": "columns of text"},
    "categorical": {**_NAMES, "help": "columns of categories"},
    "ignore": {**_NAMES, "help": "columns to leave out"},
    "groups": {"metavar": "NAME", "help": "a column whose rows with one value stay in one fold"},
    "fold_column": {"metavar": "NAME", "help": "a column that gives each row's fold"},
    "time": {"metavar": "NAME", "help": "a column of dates: train on the past, test on what follows"},
    "label_names": {"metavar": "FILE", "help": "one name a line, for labels given as numbers"},
    "label_texts": {"metavar": "FILE", "help": "names or descriptions, with columns label and text"},
    "hierarchy": {"metavar": "FILE", "help": "a table of labels, with columns parent and child"},
    "tag_separator": {"metavar": "MARK", "type": _mark, "help": "between the tags of one cell"},
    "tag_form": {"metavar": "FORM", "help": "plain for tags as typed, or a record's keys or values"},
    "tag_field": {"metavar": "NAME", "help": "the field of a record that holds its tag"},
    "terms": {"nargs": "+", "metavar": "KIND", "help": "to count in text: words, pairs, characters"},
}
LAYOUT: dict[str, dict[str, Any]] = {
    "id": {"metavar": "NAME", "help": "the column to copy to the predictions"},
    "columns": {**_NAMES, "help": "names for a file with no header"},
    "separator": {"metavar": "MARK", "type": _mark, "help": "between fields, such as ';' or tab"},
    "sheet": {"metavar": "NAME", "help": "of a workbook that has several"},
    "quote": {"metavar": "MARK", "help": "around fields, or '' for none (default: \")"},
    "decimal": {"metavar": "MARK", "help": "the decimal mark, . or ,"},
    "encoding": {"metavar": "NAME", "help": "such as cp1252 or utf-16 (default: utf-8)"},
    "format": {"metavar": "NAME", "help": "csv, jsonl, parquet, xlsx, arff, xmc or fasttext"},
}


def flag(option: str) -> str:
    return "--input-format" if option == "format" else f"--{option.replace('_', '-')}"


def _add_reading(command: ArgumentParser, options: dict[str, dict[str, Any]]) -> None:
    group = command.add_argument_group("how to read FILE, where the guess is wrong")
    for name, settings in options.items():
        group.add_argument(flag(name), dest=name, **settings)


def make_parser() -> ArgumentParser:
    parser = ArgumentParser(
        prog="labelgrove",
        description="Compare multi-label methods on your data, and ship the best as a tagger.",
        epilog=_OVERVIEW,
        formatter_class=RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="store_true", help="print the version")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")
    for add_command in (_init, _inspect, _run, _predict, _evaluate, _serve, _clean):
        add_command(commands)
    return parser


def _command(commands: Any, name: str, purpose: str, **options: Any) -> ArgumentParser:
    described = {"help": purpose, "description": f"{purpose[0].upper()}{purpose[1:]}."}
    styled = {"allow_abbrev": False, "formatter_class": RawDescriptionHelpFormatter}
    return commands.add_parser(name, **described, **styled, **options)


def _data_command(commands: Any, name: str, purpose: str) -> ArgumentParser:
    """A command that takes a data file, and every reading option."""
    command = _command(commands, name, purpose, usage="%(prog)s FILE [options]")
    formats = "CSV, TSV, Excel, Parquet, JSON, ARFF, LIBSVM or fastText"
    command.add_argument("file", type=Path, metavar="FILE", help=formats)
    _add_reading(command, ROLES | LAYOUT)
    return command


def _model_command(commands: Any, name: str, purpose: str, arguments: str) -> ArgumentParser:
    """A command whose first argument is a saved model."""
    command = _command(commands, name, purpose, usage=f"%(prog)s {arguments} [options]")
    command.add_argument("model", type=Path, metavar="MODEL", help="such as results/model.lgm")
    return command


def _add_tagging(command: ArgumentParser) -> None:
    add = command.add_argument
    add("-k", "--top-k", type=_count, metavar="K", help="each row's best K labels, instead of thresholds")
    add("--explain", action="store_true", help="add `because`: what spoke most for each tag")


def _add_threads(command: ArgumentParser) -> None:
    command.add_argument("--threads", type=_count, default=1, metavar="N", help="(default: 1)")


def _add_model_options(command: ArgumentParser) -> None:
    add = command.add_argument
    precise = "give only tags that are right this often, such as 0.9; other likely ones are for `review`"
    add("--min-precision", type=_share, metavar="P", help=precise)
    add("--trust", action="append", default=[], metavar="TYPE", help="let a foreign learner's type load")
    add("--encoder", metavar="FOLDER", help="a copy of the model's sentence encoder, if that has moved")


def _init(commands: Any) -> None:
    add = _data_command(commands, "init", "write a commented config.yaml for a data file").add_argument
    add("--test", type=Path, metavar="FILE", help="evaluate on this file, not by cross-validation")
    add("--encoder", metavar="NAME", help="a sentence-transformers model: its hub name, or a folder")
    metrics = ("micro_f1", "macro_f1", "example_f1", "precision_at_k")
    add(
        "--metric",
        default=metrics[0],
        choices=metrics,
        metavar="NAME",
        help="%(choices)s (default: the first)",
    )
    add(
        "-o",
        "--output",
        type=Path,
        default=Path("config.yaml"),
        metavar="FILE",
        help="(default: %(default)s)",
    )
    add("--force", action="store_true", help="replace an existing config")


def _inspect(commands: Any) -> None:
    _data_command(commands, "inspect", "describe a data file: size, labels, duplicates")


def _run(commands: Any) -> None:
    purpose = "run the workflow on config.yaml, or without one the demo"
    add = _command(commands, "run", purpose, epilog=_SNAKEMAKE).add_argument
    studies = ("fast-rakel", "homer", "accuracy", "field", "tibkat", "tibkat-encoder")
    add("--study", choices=studies, help="run a packaged study")
    add("--verbose", action="store_true", help="show Snakemake's log instead of the progress")


def _predict(commands: Any) -> None:
    predict = _model_command(commands, "predict", "tag a file's rows with a saved model", "MODEL FILE")
    add = predict.add_argument
    add("file", type=Path, metavar="FILE", help="with the training file's columns; it needs no labels")
    endings = ".csv, .jsonl or .parquet (default: standard output)"
    add("-o", "--output", type=Path, metavar="FILE", help=endings)
    add("--format", dest="form", choices=("csv", "jsonl", "parquet"), help="of the output, whatever its name")
    _add_reading(predict, LAYOUT)
    _add_tagging(predict)
    _add_threads(predict)
    _add_model_options(predict)


def _evaluate(commands: Any) -> None:
    purpose = "score a saved model on a labelled file, or compare two"
    evaluate = _model_command(commands, "evaluate", purpose, "MODEL [SECOND_MODEL] FILE")
    add = evaluate.add_argument
    add("second", type=Path, nargs="?", metavar="SECOND_MODEL", help="to compare with the first")
    add("file", type=Path, metavar="FILE", help="with the training file's columns, labels included")
    add("--json", action="store_true", help="print one JSON object instead of a table")
    add("-o", "--output", type=Path, metavar="FILE.html", help="also write a report, with the errors")
    add("--show-text", action="store_true", help="put the text of suspect rows in that report")
    of_labels = ("labels", "label_names", "tag_separator", "tag_form", "tag_field")
    _add_reading(evaluate, {name: ROLES[name] for name in of_labels} | LAYOUT)
    _add_threads(evaluate)
    _add_model_options(evaluate)


def _serve(commands: Any) -> None:
    serve = _model_command(commands, "serve", "tag rows over HTTP with a saved model", "MODEL")
    add = serve.add_argument
    add("--host", default="127.0.0.1", help="0.0.0.0 lets other machines in (default: %(default)s)")
    add("--port", type=_port, default=8000, metavar="N", help="(default: %(default)s)")
    add("--workers", type=_count, default=2, metavar="N", help="processes (default: %(default)s)")
    add("--max-bytes", type=_count, metavar="N", help="refuse a larger request (default: 1000000)")
    _add_tagging(serve)
    _add_model_options(serve)


def _clean(commands: Any) -> None:
    purpose = "remove the stored outputs that the latest run did not use"
    add = _command(commands, "clean", purpose).add_argument
    add("-n", "--dry-run", action="store_true", help="only list them")
    add("-d", "--directory", type=Path, default=Path(), metavar="DIR", help="the working directory")
