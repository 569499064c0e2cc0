"""Save the model of all training rows, with its feature transform and label names."""

from typing import Any

from labelgrove.ingest.options import ReadOptions
from labelgrove.stages.steps import Context


def save(
    context: Context, method: str, options: ReadOptions, names: Any, transformer: Any, model: Any
) -> None:
    from labelgrove.tagger.files import save_model
    from labelgrove.tagger.tagger import Tagger

    save_model(Tagger(method, names["labels"], options, transformer, model), context.folder / "model.lgm")
