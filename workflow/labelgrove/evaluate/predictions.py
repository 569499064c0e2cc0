"""Run a trial's model on its test rows, and keep what the measures and the report need."""

from dataclasses import asdict

import numpy as np
import scipy.sparse as sp

from labelgrove.combine.model import Model, passes, rank
from labelgrove.combine.scores import Ranking
from labelgrove.evaluate.rankings import ranking_tables
from labelgrove.evaluate.truth import Truth
from labelgrove.numeric import clock
from labelgrove.numeric.arrays import as_labels, from_pairs, owners
from labelgrove.plan.plan import Plan
from labelgrove.storage.sql import Table
from labelgrove.tune.calibration import reliability


def predict_tables(
    model: Model, X: sp.csr_array, truth: Truth, threads: int
) -> tuple[dict[str, Table], float]:
    """Every table of one trial, with the data set's numbers for rows and labels; and the time to predict.

    A ranking that only the measures need is made outside the timed part.
    """
    timed = clock.timed(_predict, model, X, threads)
    found, ranking = timed["value"]
    depth = model.n_labels if truth.ranks_every_label else model.depth
    if ranking is None or ranking.labels.shape[1] < depth:
        ranking = model.top(X, depth, threads)

    predictions = {
        "instance": truth.rows[owners(found.indptr)],
        "label": truth.known[found.indices],
        "score": found.data,
    }
    tables: dict[str, Table] = {"predictions": predictions, **ranking_tables(ranking, truth, threads)}
    Y = as_labels(truth.Y[:, truth.known])
    if figures := _diagnostics(model, X, Y, truth.n_train, threads):
        values = np.array(list(figures.values()), float)
        tables["diagnostics"] = {"name": np.array(list(figures)), "value": values}
    if candidates := [asdict(candidate) for candidate in model.choices.candidates]:
        tables["candidates"] = {name: np.array([row[name] for row in candidates]) for name in candidates[0]}
    if model.choices.calibration is not None:
        tables["reliability"] = reliability(Ranking(*(part[:, : model.depth] for part in ranking)), Y)
    if plan := getattr(model.scorer, "plan", None):
        tables["units"] = _units(plan) | {"rows": model.scorer.units.n_rows}  # type: ignore[attr-defined]
        tables["unit_labels"] = plan.table() | {"label": truth.known[plan.labels]}
    return tables, timed["seconds"]


def _predict(model: Model, X: sp.csr_array, threads: int) -> tuple[sp.csr_array, Ranking | None]:
    """What `model.predict` gives, and the ranking that it came from if the thresholds were tuned."""
    if model.choices.thresholds is None:
        return model.predict(X, threads), None
    ranking = rank(model.scorer, X, model.depth, threads)
    passed = passes(ranking, model.choices.thresholds, model.at_least_one)
    ranking = Ranking(ranking.labels, model._calibrated(ranking.scores))
    rows, labels, scores = ranking.flat().where(passed.ravel())
    return from_pairs(rows, labels, (X.shape[0], model.n_labels), scores), ranking


def _diagnostics(
    model: Model, X: sp.csr_array, Y: sp.csr_array, n_train: int, threads: int
) -> dict[str, float]:
    figures, scorer = model.diagnose(X, Y, threads), model.scorer
    if units := getattr(scorer, "units", None):
        outputs = np.diff(units.output_ptr)
        figures |= {"classifiers_trained": outputs.sum(), "examples_processed": outputs @ units.n_rows}
        if getattr(scorer, "router", None):
            figures["member_rows_share"] = units.n_rows.mean() / n_train
            figures["beta"] = scorer.beta  # type: ignore[attr-defined]
    if model.choices.thresholds is not None:
        figures["threshold"] = float(np.median(model.choices.thresholds))
    return figures


def _units(plan: Plan) -> dict[str, np.ndarray]:
    """Each unit's place in the tree, or -1."""
    parent, parent_slot = np.full((2, plan.n_units), -1)
    if plan.child is not None:
        slots = np.flatnonzero(plan.child >= 0)
        parent[plan.child[slots]] = above = owners(plan.slot_ptr)[slots]
        parent_slot[plan.child[slots]] = slots - plan.slot_ptr[above]
    return {"unit": np.arange(plan.n_units), "parent": parent, "parent_slot": parent_slot}
