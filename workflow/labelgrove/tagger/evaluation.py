"""Score a saved model on a labelled file, with the same functions and SQL as the workflow's trials."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import polars as pl
import scipy.sparse as sp

from labelgrove.evaluate.metrics import evaluate_trial
from labelgrove.evaluate.predictions import predict_tables
from labelgrove.evaluate.truth import Truth
from labelgrove.ingest.dataset import Features
from labelgrove.numeric.arrays import as_labels
from labelgrove.report.measures import METRICS, PROPENSITY
from labelgrove.storage.sql import Table
from labelgrove.tagger.labelled import Labelled

if TYPE_CHECKING:
    from labelgrove.tagger.tagger import Tagger


@dataclass(frozen=True, eq=False)
class Evaluation:
    """How a tagger did on a file. Instances are the file's rows, and labels are places in `label_names`."""

    metrics: dict[str, float]
    labels: pl.DataFrame = field(repr=False)  # each `label` with tp, fp, fn, precision, recall and f1
    unknown_labels: dict[str, int]  # each with its number of rows, the most frequent first
    min_precision: float | None
    file: Path
    tagger: "Tagger" = field(repr=False)
    features: Features = field(repr=False)
    Y: sp.csr_array = field(repr=False)
    label_names: list[str] = field(repr=False)  # those of Y, then the model's labels that no row has
    tables: dict[str, Table] = field(repr=False)  # some of a trial's tables in report/schema.sql


def evaluate(
    tagger: "Tagger", file: Path, labelled: Labelled, min_precision: float | None, threads: int
) -> Evaluation:
    features, n_known, n_rows = labelled.features, len(tagger.label_names), len(labelled.features)
    X, seen = tagger.inputs(features, threads), tagger.label_rows
    names = [*tagger.label_names, *labelled.unknown]
    label_rows = np.pad(np.ones(n_known, int) if seen is None else seen, (0, len(labelled.unknown)))
    # A label that is in no training row and in no row of the file would dilute a mean, so it is not in Y.
    counted = (label_rows > 0) | (np.bincount(labelled.Y.indices, minlength=len(names)) > 0)
    order = np.argsort(~counted, kind="stable")
    Y, known = as_labels(labelled.Y[:, counted.nonzero()[0]]), np.argsort(order)[:n_known].astype(np.int32)
    rows, n_train = np.arange(n_rows, dtype=np.int32), tagger.training_rows or 1
    truth = Truth(rows, Y, known, label_rows[counted], n_train, np.zeros(n_rows, bool))
    tables = predict_tables(tagger.model, X, truth, threads)[0]
    if min_precision:
        tags = tagger.select(features, X, None, min_precision, threads)
        columns = {"instance": tags.rows, "label": known[tags.labels], "score": tags.scores}
        tables["predictions"] = {name: column[tags.accepted] for name, column in columns.items()}
    measured = evaluate_trial(tables, truth, threads)

    values = dict(zip(*(column.tolist() for column in measured["metrics"].values()), strict=True))
    # A model from before release 0.3.0 lacks the labels' frequencies, which propensities come from.
    shown = [name for name, style in METRICS.items() if seen is not None or style.group != PROPENSITY]

    unknown = zip(labelled.unknown, labelled.Y[:, n_known:].sum(axis=0).tolist(), strict=True)
    names, counts = [names[label] for label in order], measured["label_metrics"]
    return Evaluation(
        {name: values[name] for name in shown if name in values},
        pl.DataFrame({**counts, "label": pl.Series(names).gather(counts["label"])}),
        dict(sorted(unknown, key=lambda pair: -pair[1])),
        min_precision or None,
        file,
        tagger,
        features,
        Y,
        names,
        {name: tables[name] for name in ("predictions", "rankings", "true_scores")}
        | {"label_metrics": counts},
    )
