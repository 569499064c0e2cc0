"""From a data set's files to Parquet."""

import json
from typing import Any

from labelgrove.ingest.options import ReadOptions
from labelgrove.ingest.read import read_dataset, read_given_split
from labelgrove.ingest.summary import statistics
from labelgrove.ingest.tables import save_dataset
from labelgrove.jobs.runner import Job
from labelgrove.schedule.fingerprint import file_sha256


def run(
    job: Job, train: list[str], test: list[str], options: dict[str, Any], side_files: dict[str, str]
) -> None:
    options = options | {option: job.place(name) for option, name in side_files.items()}
    train, test = [job.place(name) for name in train], [job.place(name) for name in test]
    dataset = (
        read_given_split(train, test, ReadOptions(**options)) if test else read_dataset(train, **options)
    )
    save_dataset(dataset, job.output)
    given = (
        {"train_rows": dataset.train_rows, "test_rows": len(dataset) - dataset.train_rows}
        if dataset.train_rows
        else {}
    )
    hashes = {name: file_sha256(place) for name, place in job.recipe.places.items()}
    (job.output / "summary.json").write_text(
        json.dumps({"statistics": statistics(dataset) | given, "sha256": hashes})
    )
