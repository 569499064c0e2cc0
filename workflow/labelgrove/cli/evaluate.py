"""`labelgrove evaluate`: score a saved model on a labelled file, or compare two."""

import json
import sys
from argparse import Namespace
from pathlib import Path

import polars as pl

from labelgrove.cli.reading import check_output, given_options, noting
from labelgrove.errors import LabelgroveError
from labelgrove.report.console import aligned
from labelgrove.report.escape import one_line
from labelgrove.report.measures import measure
from labelgrove.report.remarks import remarks, verdict
from labelgrove.tagger.comparison import compare
from labelgrove.tagger.evaluation import Evaluation
from labelgrove.tagger.files import load_tagger


def main(arguments: Namespace) -> None:
    models, output = [*filter(None, [arguments.model, arguments.second])], arguments.output
    check_output(output, arguments.file, *models)
    if output and output.suffix.lower() not in (".html", ".htm"):
        raise LabelgroveError(f"The report is a web page, so end {output} in .html. For JSON, give --json.")
    if arguments.file.suffix == ".lgm":
        raise LabelgroveError(f"{arguments.file} is a model. Name the labelled file last.")
    taggers = [load_tagger(model, arguments.trust, arguments.encoder) for model in models]
    options = given_options(arguments) | {"min_precision": arguments.min_precision}
    with noting() as notes:
        evaluations = [tagger.evaluate(arguments.file, arguments.threads, **options) for tagger in taggers]
    comparison = compare(*evaluations) if arguments.second else None
    if output:
        from labelgrove.report.evaluation import write_evaluation  # slow to import

        write_evaluation(output, [*zip(models, evaluations, strict=True)], comparison, arguments.show_text)

    for model, evaluation in zip(models, evaluations, strict=True):
        notes += [f"{model}: {remark}" for remark in remarks(evaluation)]
    if arguments.json:
        _print_json(evaluations[0], comparison, notes)
    else:
        _print_table(evaluations[0], comparison, models, [*notes, f"Report: {output}"] if output else notes)


def _print_json(evaluation: Evaluation, comparison: pl.DataFrame | None, notes: list[str]) -> None:
    if comparison is None:
        print(json.dumps(evaluation.metrics))
    else:
        print(json.dumps(comparison.rows_by_key("metric", named=True, unique=True)))
    for note in notes:
        print(one_line(note), file=sys.stderr)


def _print_table(
    evaluation: Evaluation, comparison: pl.DataFrame | None, models: list[Path], notes: list[str]
) -> None:
    lines = [f"{evaluation.file}: {evaluation.Y.shape[0]:,} rows", ""]
    if comparison is None:
        lines += aligned(
            [[name, measure(name).format(value)] for name, value in evaluation.metrics.items()], 1
        )
    else:
        lines += [*_side_by_side(comparison, *map(str, models)), "", verdict(comparison, *map(str, models))]
    if notes:
        lines += ["", *notes]
    print(*map(one_line, lines), sep="\n")


def _side_by_side(comparison: pl.DataFrame, first: str, second: str) -> list[str]:
    rows = [
        [name, f"{ours:.3f}", f"{theirs:.3f}", f"{difference:+.3f}", f"{low:+.3f} to {high:+.3f}"]
        for name, ours, theirs, difference, low, high in comparison.iter_rows()
    ]
    return aligned([["metric", first, second, "difference", "95% interval"], *rows], 1)
