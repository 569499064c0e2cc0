"""Gather every job's tables into results.duckdb, metrics.csv and timings.csv. Only this job writes them."""

import json
from pathlib import Path
from typing import Any

from labelgrove.jobs.runner import Job
from labelgrove.report.database import write_database


def run(job: Job, datasets: list[Any], methods: list[Any], experiments: list[Any], **plain: Any) -> None:
    trials = []
    for experiment in experiments:
        folders = [jobs[stage] for jobs in experiment["jobs"] for stage in ("predict", "evaluate")]
        files = [
            file
            for folder in (experiment["plan"], *folders)
            for file in sorted(Path(folder).glob("*.parquet"))
        ]
        trials.append((experiment["dataset"], experiment["method"], files))
    write_database(job.output, list(map(_entry, datasets)), methods, trials, **plain, threads=job.threads)


def _entry(dataset: dict[str, Any]) -> Any:
    given = json.loads(Path(dataset["ingest"], "dataset.json").read_bytes())["train_rows"]
    test_rows = f"{dataset['split']}/test_rows.parquet"
    return dataset | {"test_rows": test_rows, "split": "given" if given else "random"}
