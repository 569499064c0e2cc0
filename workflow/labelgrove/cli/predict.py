"""`labelgrove predict`: tag a file with a saved model."""

import sys
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

import polars as pl

from labelgrove.cli.reading import check_output, given_options, noting
from labelgrove.errors import LabelgroveError
from labelgrove.report.escape import one_line
from labelgrove.tagger.files import load_tagger
from labelgrove.tagger.output import write_tags

_FORMATS = {".csv": "csv", ".jsonl": "jsonl", ".ndjson": "jsonl", ".parquet": "parquet"}


def main(arguments: Namespace) -> None:
    output, form = arguments.output, _output_format(arguments)
    check_output(output, arguments.file, arguments.model)
    tagger = load_tagger(arguments.model, arguments.trust, arguments.encoder)
    options = given_options(arguments) | {
        "min_precision": arguments.min_precision,
        "explain": arguments.explain,
    }
    batches = tagger.tag_file(arguments.file, arguments.top_k, arguments.threads, **options)
    if sys.stderr.isatty() and (output or not sys.stdout.isatty()):
        batches = _with_progress(batches)
    with noting() as notes:
        write_tags(batches, tagger, form, output or sys.stdout.buffer)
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
