"""Predict each trial's test rows, and describe its model."""

from collections import defaultdict
from typing import Any

from labelgrove.evaluate.predictions import predict_tables
from labelgrove.jobs.files import get, item, of_trial, write_table
from labelgrove.jobs.parts import Part, model_of, seconds_of, settings_of
from labelgrove.jobs.runner import Job


def run(job: Job, kind: str, settings: dict[str, Any], trials: list[Part]) -> None:
    results = defaultdict(list)
    for trial in trials:
        model = model_of(settings_of(kind, settings, trial), trial)
        tables, seconds = predict_tables(model, get(trial["test_features"]), get(trial["truth"]), job.threads)
        for name, columns in tables.items():
            results[name].append(of_trial(trial, dict(columns)))
        timings = {
            "fit_seconds": seconds_of(trial, "router", "choices", "model"),
            "tune_seconds": item(*trial["choices"])["seconds"] if "choices" in trial else 0.0,
            "predict_seconds": seconds,
        }
        results["timings"].append(of_trial(trial, timings))
    for name, parts in results.items():
        write_table(job.output / f"{name}.parquet", *parts)
