"""Save the model of all training rows, with its feature transform and label names."""

from typing import Any

from labelgrove.ingest.options import ReadOptions
from labelgrove.jobs.files import get
from labelgrove.jobs.parts import Part, model_of, settings_of
from labelgrove.jobs.runner import Job
from labelgrove.tagger.files import save_model
from labelgrove.tagger.tagger import Tagger


def run(
    job: Job, method: str, options: dict[str, Any], kind: str, settings: dict[str, Any], trial: Part
) -> None:
    model = model_of(settings_of(kind, settings, trial), trial)
    tagger = Tagger(
        method, get(trial["names"])["labels"], ReadOptions(**options), get(trial["transformer"]), model
    )
    save_model(tagger, job.output / "model.lgm")
