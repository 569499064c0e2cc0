"""`labelgrove predict`: tag a file with a saved model."""

import sys
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

import polars as pl

from labelgrove.cli.reading import given_options, noting
from labelgrove.errors import LabelgroveError, ModelError
from labelgrove.report.escape import one_line
from labelgrove.tagger.files import load_model
from labelgrove.tagger.output import write_tags
from labelgrove.tagger.tagger import Tagger

_FORMATS = {".csv": "csv", ".jsonl": "jsonl", ".ndjson": "jsonl", ".parquet": "parquet"}


def main(arguments: Namespace) -> None:
    output, form = arguments.output, _output_format(arguments)
    if output and output.is_dir():
        raise LabelgroveError(f"{output} is a folder. Give --output a file's name.")
    if output and output.resolve() in (arguments.file.resolve(), arguments.model.resolve()):
        raise LabelgroveError(f"The output would replace {output}, which is an input. Name another file.")
    tagger = load_model(arguments.model, arguments.trust)
    if not isinstance(tagger, Tagger):
        raise ModelError(
            f"{arguments.model} is an estimator for matrices. To tag files, use the workflow's model.lgm."
        )
    batches = tagger.tag_file(arguments.file, arguments.top_k, arguments.threads, **given_options(arguments))
    if sys.stderr.isatty() and (output or not sys.stdout.isatty()):
        batches = _with_progress(batches)
    with noting() as notes:
        write_tags(batches, tagger.label_names, form, output or sys.stdout.buffer)
    for note in notes:
        print(one_line(note), file=sys.stderr)


def _output_format(arguments: Namespace) -> str:
    output: Path | None = arguments.output
    if not output:
        if arguments.form == "parquet" and sys.stdout.isatty():
            raise LabelgroveError("Parquet is not text. Give --output a file's name.")
        return arguments.form or "csv"
    if form := arguments.form or _FORMATS.get(output.suffix.lower()):
        return form
    raise LabelgroveError(f"End {output} in .csv, .jsonl or .parquet, or give --format.")


def _with_progress(batches: Iterator[pl.DataFrame]) -> Iterator[pl.DataFrame]:
    from tqdm import tqdm

    with tqdm(desc="Tagged", unit=" rows") as progress:
        for batch in batches:
            yield batch
            progress.update(len(batch))
