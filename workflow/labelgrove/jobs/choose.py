"""Find the method with the best mean over the folds. Of equals, the first in the config wins."""

import json
from pathlib import Path

import numpy as np

from labelgrove.jobs.files import read_table
from labelgrove.jobs.runner import Job


def run(job: Job, metric: str, entries: list[list[str]]) -> None:
    def mean(evaluations: list[str]) -> float:
        tables = (read_table(Path(folder, "metrics.parquet")) for folder in evaluations)
        return np.concatenate([table["value"][table["metric"] == metric] for table in tables]).mean()

    best = (np.argmin if metric == "hamming_loss" else np.argmax)([mean(entry) for entry in entries])
    (job.output / "choose.json").write_text(json.dumps({"best": int(best)}))
