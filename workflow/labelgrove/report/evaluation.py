"""The report of `labelgrove evaluate`: the workflow's sections on a tagger, from a database in memory."""

from collections.abc import Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb
import numpy as np
import polars as pl

from labelgrove.report.database import add_label_texts, add_texts, add_trials, insert, load
from labelgrove.report.measures import measure
from labelgrove.report.page import render
from labelgrove.report.remarks import remarks, verdict
from labelgrove.report.results import Results
from labelgrove.report.section import Section, Widget
from labelgrove.report.sections.errors import errors
from labelgrove.report.sections.tagger import tagger
from labelgrove.report.table import Cell, Number, Table
from labelgrove.storage.atomic import staged
from labelgrove.storage.sql import label_table, read_sql
from labelgrove.tagger.evaluation import Evaluation
from labelgrove.tagger.facts import tagger_tables


def write_evaluation(
    page: str | PathLike[str],
    evaluations: Sequence[tuple[str | PathLike[str], Evaluation]],
    comparison: pl.DataFrame | None = None,
    show_text: bool = False,
) -> None:
    """Write one HTML file. Each of `evaluations` is a model's file, and what its `evaluate` gave."""
    names = [str(model) for model, _ in evaluations]
    sections = [] if comparison is None else [_comparison(comparison, *names)]
    for place, (model, evaluation) in enumerate(evaluations):
        with duckdb.connect(config={"threads": 1}) as db, TemporaryDirectory() as folder:
            _fill(db, Path(folder), Path(model), evaluation, show_text)
            results = Results(db)
            ours = [tagger(results, remarks(evaluation)), errors(results)]
        suffix = f" of the {('first', 'second')[place]} model" if len(evaluations) > 1 else ""
        sections += [replace(ours[0], title=f"Scores{suffix}"), replace(ours[1], title=f"Errors{suffix}")]
    title = f"{' and '.join(names)} on {evaluations[0][1].file.name}"
    with staged(Path(page)) as file:
        file.write_bytes(render(Section(title, sections))["report.html"])


def _comparison(comparison: pl.DataFrame, first: str, second: str) -> Section:
    rows: list[list[Cell]] = [
        [measure(name).title, *map(Number, values)] for name, *values in comparison.iter_rows()
    ]
    detail = f"The first model is {first}, and the second is {second}."
    answer = {"lead": verdict(comparison, first, second), "detail": detail, "caveat": "", "cards": []}
    header = ["Metric", "First", "Second", "Second less first", "From", "To"]
    note = "From and To bound the difference at 95%, by a paired bootstrap over the rows."
    return Section(
        "Comparison", [Widget("answer", answer), Table("Both on the same rows", header, rows, note)]
    )


def _fill(
    db: duckdb.DuckDBPyConnection, folder: Path, model: Path, evaluation: Evaluation, show_text: bool
) -> None:
    """The file becomes a data set of one trial, all of whose rows are test rows."""

    def stored(name: str, table: pl.DataFrame) -> Path:
        table.write_parquet(path := folder / f"{name}.parquet")
        return path

    Y = evaluation.Y
    features = evaluation.features
    dataset = evaluation.file.name
    method = evaluation.tagger.method
    db.execute(read_sql(__package__, "schema"))
    insert(db, "methods", [[method, 0, method, method, "{}"]])
    insert(db, "splits", [[dataset, "new file"]])
    db.execute("INSERT INTO datasets (dataset, rows, train_rows) VALUES (?, ?, 0)", [dataset, Y.shape[0]])
    instance = np.arange(Y.shape[0])
    labels = pl.DataFrame({"name": evaluation.label_names}).with_row_index("label")
    of_dataset = {
        "labels": labels.head(Y.shape[1]),
        "instance_labels": pl.DataFrame(label_table(Y)),
        "test_rows": pl.DataFrame({"repeat": 0, "fold": 0, "instance": instance}),
    }
    if features.ids is not None:
        of_dataset["ids"] = pl.DataFrame({"instance": instance, "id": features.ids})
    for name, table in of_dataset.items():
        load(db, name, [stored(name, table)], dataset=dataset)
    if show_text and features.schema.texts:
        texts = [features.strings[name].alias(f"text {name}") for name in features.schema.texts]
        add_texts(db, dataset, stored("texts", pl.DataFrame(texts).with_row_index()), len(texts))

    metrics = {"metric": list(evaluation.metrics), "value": list(evaluation.metrics.values())}
    of_trial = {
        name: pl.DataFrame(dict(table)).with_columns(repeat=0, fold=0)
        for name, table in (evaluation.tables | {"metrics": metrics}).items()
    }
    of_trial |= tagger_tables(evaluation.tagger, model, str(model))
    add_trials(db, [(dataset, method, [stored(name, table) for name, table in of_trial.items()])])
    saved = evaluation.tagger
    shown = pl.DataFrame({"name": saved.label_names, "shown": saved.label_texts or saved.label_names})
    add_label_texts(db, dataset, stored("label_texts", labels.join(shown, "name")))
