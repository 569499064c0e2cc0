"""Fit fast RAkEL's routers."""

from typing import Any

from labelgrove.jobs.files import get
from labelgrove.jobs.parts import Part, rows_of, settings_of
from labelgrove.jobs.runner import Job
from labelgrove.methods.frakel import route
from labelgrove.numeric import clock
from labelgrove.storage import archive


def run(job: Job, settings: dict[str, Any], parts: list[Part]) -> None:
    routers = [
        clock.timed(
            route, settings_of("frakel", settings, part), *rows_of(part), get(part["plan"]), job.threads
        )
        for part in parts
    ]
    archive.dump(routers, job.output)
