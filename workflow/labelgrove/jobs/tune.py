"""Choose beta, thresholds and calibration from the models of the inner folds."""

from typing import Any

from labelgrove.jobs.files import get
from labelgrove.jobs.parts import Part, rows_of, scorer_of, seconds_of, settings_of
from labelgrove.jobs.runner import Job
from labelgrove.methods import pipeline
from labelgrove.numeric import clock
from labelgrove.storage import archive


def run(job: Job, kind: str, settings: dict[str, Any], trials: list[Part]) -> None:
    tuned = []
    for trial in trials:
        own = settings_of(kind, settings, trial)
        inner = [
            pipeline.HeldOut(scorer_of(own, part), *rows_of(part, "held_out")) for part in trial["inner"]
        ]
        tuned.append(
            clock.timed(pipeline.tune, own, inner, pipeline.depth_for(get(trial["labels"])), job.threads)
        )
        tuned[-1]["seconds"] += sum(seconds_of(part, "router") for part in trial["inner"])
    archive.dump(tuned, job.output)
