"""Compare predictions with the truth."""

from pathlib import Path
from typing import Any

from labelgrove.evaluate.metrics import evaluate
from labelgrove.jobs.files import get, of_trial, read_table, write_table
from labelgrove.jobs.runner import Job
from labelgrove.storage.sql import label_table


def run(job: Job, predictions: str, trials: list[dict[str, Any]]) -> None:
    overall, by_label = [], []
    for trial in trials:
        predicted, ranked = (
            read_table(Path(predictions, f"{name}.parquet"), repeat=trial["repeat"], fold=trial["fold"])
            for name in ("predictions", "rankings")
        )
        test = get(trial["truth"])
        truth = label_table(test["Y"])
        truth["instance"] = test["rows"][truth["instance"]]
        n_rows, n_labels = test["Y"].shape
        metrics, label_metrics = evaluate(truth, predicted, ranked, n_rows, n_labels, job.threads)
        overall.append(of_trial(trial, {"metric": list(metrics), "value": list(metrics.values())}))
        by_label.append(of_trial(trial, label_metrics))
    write_table(job.output / "metrics.parquet", *overall)
    write_table(job.output / "label_metrics.parquet", *by_label)
