"""Save and load a fitted estimator or a tagger."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import labelgrove
from labelgrove.errors import ModelError
from labelgrove.numeric.bounds import require
from labelgrove.split.rows import ENCODED
from labelgrove.storage import archive
from labelgrove.storage.atomic import staged

if TYPE_CHECKING:  # an estimator is saved and loaded without Polars and the file readers
    from labelgrove.tagger.tagger import File, Tagger


def save_model(model: Any, path: File) -> None:
    """Save a fitted labelgrove estimator, or a `Tagger`."""
    if not _is_tagger(model):
        if not hasattr(model, "model_") or type(model).__name__ not in labelgrove.__all__:
            raise ModelError(f"Only labelgrove's own estimators can be saved, once fitted; not {model!r}.")
        state = dict(vars(model))
        if "feature_names_in_" in state:
            state["feature_names_in_"] = state["feature_names_in_"].astype(str)
        model = {"estimator": type(model).__name__, "state": state}
    with staged(Path(path)) as temporary:
        archive.dump(model, temporary, compress=True)


def load_model(path: File, trusted: Sequence[str] = (), encoder: File | None = None) -> Any:
    """What `save_model` saved: an estimator, or from the workflow a `Tagger`.

    `trusted` names the types of a foreign learner that skops does not know to be safe.
    `encoder` is the folder in which a tagger finds its sentence encoder, if that has moved.
    """
    if not Path(path).is_file():
        raise ModelError(f"There is no model file {path}.")
    try:
        saved = archive.load(Path(path), trusted)
        if _is_tagger(saved):
            saved.transformer.scaler.check(saved.transformer.schema.number_count)
            saved.model.check(saved.model.n_features, len(saved.label_names))
            require(len(saved.label_texts or saved.label_names) == len(saved.label_names), "label texts")
            require(saved.transformer.encoder or saved.model.view not in ENCODED, "encoder")
            if encoder and saved.transformer.encoder:
                moved = replace(saved.transformer, encoder=saved.transformer.encoder.moved_to(encoder))
                saved = replace(saved, transformer=moved)
        else:
            saved = _estimator(saved["estimator"], saved["state"])
            saved.model_.check(saved.n_features_in_, len(saved.classes_))
    except (ModelError, MemoryError, PermissionError):
        raise
    except Exception as error:  # a damaged zip file can fail in any of a dozen ways
        raise ModelError(f"{path} is damaged, or is not a labelgrove model ({error}).") from None
    return saved


def load_tagger(path: Path, trusted: Sequence[str] = (), encoder: File | None = None) -> Tagger:
    """As `load_model`, for the commands, which work on raw rows."""
    if not _is_tagger(tagger := load_model(path, trusted, encoder)):
        raise ModelError(f"{path} is an estimator for matrices. To tag files, use the workflow's model.lgm.")
    return tagger


def _is_tagger(model: Any) -> bool:
    return f"{type(model).__module__}.{type(model).__name__}" == "labelgrove.tagger.tagger.Tagger"


def _estimator(name: str, state: dict[str, Any]) -> Any:
    estimator = getattr(labelgrove, name)()
    vars(estimator).update(state)
    if "feature_names_in_" in state:
        estimator.feature_names_in_ = state["feature_names_in_"].astype(object)
    return estimator
