"""Save the model of all training rows, with its feature transform and label names."""

from dataclasses import replace
from typing import Any

from labelgrove.ingest.options import ReadOptions
from labelgrove.split.rows import ENCODED
from labelgrove.stages.steps import Context


def save(
    context: Context,
    method: str,
    options: ReadOptions,
    catalogue: Any,
    transformer: Any,
    model: Any,
    Y: Any,
    listed: bool,
    min_precision: float | None,
) -> None:
    """`listed` says that a side file named the labels. The report's tables are written beside the model."""
    import numpy as np

    from labelgrove.tagger.facts import tagger_tables
    from labelgrove.tagger.files import save_model
    from labelgrove.tagger.tagger import Tagger

    # A model is saved without the labels and the encoder that it does not use.
    names, texts = (own and own[: model.n_labels] for own in (catalogue["names"], catalogue["texts"]))
    tagger = Tagger(
        method,
        names,
        options,
        transformer if model.view in ENCODED else replace(transformer, encoder=None),
        model,
        min_precision=min_precision,
        training_rows=Y.shape[0],
        label_rows=np.bincount(Y.indices, minlength=len(names)),
        listed_labels=Y.shape[1] if listed else 0,
        label_texts=texts,
    )
    tagger.precision(None)  # a model that cannot keep its precision is not saved
    save_model(tagger, file := context.folder / "model.lgm")
    for name, table in tagger_tables(tagger, file, "results/model.lgm").items():
        table.write_parquet(context.folder / f"{name}.parquet")
