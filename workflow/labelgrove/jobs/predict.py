"""Predict each trial's test rows, and describe its model."""

from collections import defaultdict
from dataclasses import asdict
from typing import Any

import numpy as np
import scipy.sparse as sp

from labelgrove.combine.model import Model
from labelgrove.jobs.files import get, item, of_trial, write_table
from labelgrove.jobs.parts import Part, model_of, seconds_of, settings_of
from labelgrove.jobs.runner import Job
from labelgrove.numeric import clock
from labelgrove.numeric.arrays import as_labels, owners
from labelgrove.plan.plan import Plan
from labelgrove.tune.calibration import reliability

RANKED = 5


def run(job: Job, kind: str, settings: dict[str, Any], trials: list[Part]) -> None:
    tables = defaultdict(list)
    for trial in trials:
        for name, columns in _tables(
            model_of(settings_of(kind, settings, trial), trial), trial, job.threads
        ).items():
            tables[name].append(of_trial(trial, columns))
    for name, parts in tables.items():
        write_table(job.output / f"{name}.parquet", *parts)


def _tables(model: Model, trial: Part, threads: int) -> dict[str, dict[str, Any]]:
    X, truth = get(trial["test_features"]), get(trial["truth"])
    instance, label = truth["rows"], truth["known"]  # the data set's numbers for the model's rows and labels
    prediction, ranking = clock.timed(model.predict, X, threads), model.top(X, RANKED, threads)
    found, ranked, ranks = prediction["value"], ranking.flat(), np.arange(1, ranking.labels.shape[1] + 1)
    tuning = item(*trial["choices"])["seconds"] if "choices" in trial else 0.0
    Y = as_labels(truth["Y"][:, label])
    figures = _diagnostics(model, trial, X, Y, threads)

    tables: dict[str, dict[str, Any]] = {
        "predictions": {
            "instance": instance[owners(found.indptr)],
            "label": label[found.indices],
            "score": found.data,
        },
        "rankings": {
            "instance": instance[ranked.rows],
            "rank": np.tile(ranks, len(instance)),
            "label": label[ranked.columns],
        },
        "timings": {
            "fit_seconds": seconds_of(trial, "router", "choices", "model"),
            "tune_seconds": tuning,
            "predict_seconds": prediction["seconds"],
        },
    }
    if figures:
        tables["diagnostics"] = {"name": list(figures), "value": np.array(list(figures.values()), float)}
    if candidates := [asdict(candidate) for candidate in model.choices.candidates]:
        tables["candidates"] = {name: [candidate[name] for candidate in candidates] for name in candidates[0]}
    if model.choices.calibration is not None:
        tables["reliability"] = reliability(model.top(X, model.depth, threads), Y)
    if "plan" in trial:
        plan = get(trial["plan"])
        tables["units"] = _units(plan) | {"rows": model.scorer.units.n_rows}  # type: ignore[attr-defined]
        tables["unit_labels"] = plan.table() | {"label": label[plan.labels]}
    return tables


def _diagnostics(
    model: Model, trial: Part, X: sp.csr_array, Y: sp.csr_array, threads: int
) -> dict[str, float]:
    figures, scorer = model.diagnose(X, Y, threads), model.scorer
    if units := getattr(scorer, "units", None):
        outputs = np.diff(units.output_ptr)
        figures |= {"classifiers_trained": outputs.sum(), "examples_processed": outputs @ units.n_rows}
        if getattr(scorer, "router", None):
            figures["member_rows_share"] = units.n_rows.mean() / get(trial["labels"]).shape[0]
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
