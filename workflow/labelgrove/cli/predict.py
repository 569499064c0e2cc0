"""`labelgrove predict`: tag a file with a saved model."""

import sys
from argparse import Namespace
from collections.abc import Iterator
from dataclasses import replace

import polars as pl

from labelgrove.errors import LabelgroveError, ModelError
from labelgrove.tagger.files import load_model
from labelgrove.tagger.output import write_tags
from labelgrove.tagger.tagger import Tagger

_FORMATS = {".csv": "csv", ".jsonl": "jsonl", ".ndjson": "jsonl", ".parquet": "parquet"}


def main(arguments: Namespace) -> None:
    output = arguments.output
    form = arguments.format or (_FORMATS.get(output.suffix.lower()) if output else "csv")
    if form is None:
        raise LabelgroveError(
            f"Cannot tell which format {output} is to have. End it in .csv, .jsonl or .parquet, or give --format."
        )
    if (
        output
        and output.exists()
        and any(path.exists() and output.samefile(path) for path in (arguments.file, arguments.model))
    ):
        raise LabelgroveError(f"The output would replace {output}, which is an input. Name another file.")

    tagger = load_model(arguments.model, arguments.trust)
    if not isinstance(tagger, Tagger):
        raise ModelError(
            f"{arguments.model} is an estimator for matrices. To tag files, use the workflow's model.lgm."
        )
    given = {
        name: value
        for name in ("encoding", "separator", "decimal", "columns")
        if (value := getattr(arguments, name))
    }
    tagger = replace(tagger, options=replace(tagger.options, **given))
    batches = tagger.tag_file(arguments.file, arguments.top_k, arguments.threads)
    shown = sys.stderr.isatty() and (output or not sys.stdout.isatty())
    write_tags(
        _with_progress(batches) if shown else batches, tagger.label_names, form, output or sys.stdout.buffer
    )


def _with_progress(batches: Iterator[pl.DataFrame]) -> Iterator[pl.DataFrame]:
    from tqdm import tqdm

    with tqdm(desc="Tagged", unit=" rows", unit_scale=True) as progress:
        for batch in batches:
            yield batch
            progress.update(len(batch))
