"""Run a trial's model on its test rows, and keep what the measures and the report need."""

from dataclasses import asdict, replace

import numpy as np
import scipy.sparse as sp

from labelgrove.combine.model import Model
from labelgrove.evaluate.rankings import ranking_tables
from labelgrove.evaluate.truth import Truth
from labelgrove.numeric import clock
from labelgrove.numeric.arrays import as_labels, owners
from labelgrove.storage.sql import Table
from labelgrove.tune.calibration import reliability


def predict_tables(
    model: Model, X: sp.csr_array, truth: Truth, threads: int
) -> tuple[dict[str, Table], float]:
    """One trial's tables, and the seconds that predicting took. They use the data set's rows and labels.

    A ranking that only the measures need does not count towards that time.
    """
    start = clock.now()
    found, ranking = model.predict_and_rank(X, threads)
    seconds = clock.now() - start
    truth = replace(truth, known=truth.known[: model.n_labels])
    # Labels that have only a text can take up to `model.depth` places of the whole ranking.
    depth = min(model.n_labels, model.depth + truth.ranks_every_label * truth.Y.shape[1])
    if ranking is None or ranking.labels.shape[1] < depth:
        ranking = model.top(X, depth, threads)

    predictions = {
        "instance": truth.rows[owners(found.indptr)],
        "label": truth.known[found.indices],
        "score": found.data,
    }
    tables: dict[str, Table] = {"predictions": predictions, **ranking_tables(ranking, truth)}
    Y = truth.Y.copy()
    Y.resize(Y.shape[0], max(Y.shape[1], truth.known.max() + 1))
    Y = as_labels(Y[:, truth.known])
    if figures := model.diagnose(X, Y, truth.n_train, threads):
        values = np.array(list(figures.values()), float)
        tables["diagnostics"] = {"name": np.array(list(figures)), "value": values}
    if candidates := [asdict(candidate) for candidate in model.choices.candidates]:
        tables["candidates"] = {name: np.array([row[name] for row in candidates]) for name in candidates[0]}
    if model.choices.calibration is not None and not truth.repeated.all():
        new = np.flatnonzero(~truth.repeated)  # rows that training had would promise too high a precision
        tables["reliability"] = reliability(ranking.take(new, model.depth), Y[new])
    if units := model.scorer.unit_tables():
        labels = units["unit_labels"]
        tables |= units | {"unit_labels": labels | {"label": truth.known[labels["label"]]}}
    return tables, seconds
