"""Tag a new file with the saved model."""

from pathlib import Path

from labelgrove.jobs.files import get
from labelgrove.jobs.runner import Job
from labelgrove.tagger.output import write_tags
from labelgrove.tagger.tagger import Tagger


def run(job: Job, model: str, file: str, top_k: int | None, form: str) -> None:
    tagger: Tagger = get(model)
    write_tags(
        tagger.tag_file(Path(job.place(file)), top_k, job.threads),
        tagger.label_names,
        form,
        job.output / "tags",
    )
