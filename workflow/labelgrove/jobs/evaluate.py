"""Compare predictions with the truth."""

from collections import defaultdict
from pathlib import Path
from typing import Any

from labelgrove.evaluate.metrics import evaluate_trial
from labelgrove.jobs.files import get, of_trial, read_table, write_table
from labelgrove.jobs.runner import Job


def run(job: Job, predictions: str, trials: list[dict[str, Any]]) -> None:
    results = defaultdict(list)
    for trial in trials:
        tables = {
            file.stem: read_table(file, repeat=trial["repeat"], fold=trial["fold"])
            for file in Path(predictions).glob("*.parquet")
        }
        for name, columns in evaluate_trial(tables, get(trial["truth"]), job.threads).items():
            results[name].append(of_trial(trial, dict(columns)))
    for name, parts in results.items():
        write_table(job.output / f"{name}.parquet", *parts)
