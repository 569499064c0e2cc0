"""Run `auto`'s search, in which each step depends on the scores of the last."""

from typing import Any

from labelgrove.jobs.parts import Part, rows_of, settings_of
from labelgrove.jobs.runner import Job
from labelgrove.methods import auto
from labelgrove.numeric import clock
from labelgrove.storage import archive


def run(job: Job, settings: dict[str, Any], trials: list[Part]) -> None:
    models = [
        clock.timed(auto.fit, settings_of("auto", settings, trial), *rows_of(trial), job.threads)
        for trial in trials
    ]
    archive.dump(models, job.output)
