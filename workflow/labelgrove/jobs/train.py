"""Train a batch of units."""

from typing import Any

from labelgrove.jobs.files import get
from labelgrove.jobs.runner import Job
from labelgrove.numeric import clock
from labelgrove.storage import archive
from labelgrove.train.learner import Learner
from labelgrove.train.units import train_units


def run(job: Job, learner: dict[str, Any], tasks: list[dict[str, Any]]) -> None:
    trained = []
    for task in tasks:
        X, units = get(task["features"]), get(task["targets"])
        own = X if units["rows"] is None else X[units["rows"]]
        trained.append(
            clock.timed(
                train_units, own, units["targets"], Learner(**learner, seed=task["seed"]), job.threads
            )
        )
    archive.dump(trained, job.output)
