"""Write a synthetic data set, as a file for the ordinary ingest."""

from labelgrove.ingest.synthetic import write_synthetic
from labelgrove.jobs.runner import Job


def run(job: Job, name: str, rows: int, labels: int, features: int, seed: int) -> None:
    write_synthetic(job.output / name, rows, labels, features, seed)
