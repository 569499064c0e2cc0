"""Save and load a fitted estimator or a tagger."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Any

import labelgrove
from labelgrove.errors import ModelError
from labelgrove.storage import archive
from labelgrove.storage.atomic import staged
from labelgrove.tagger.tagger import Tagger


def save_model(model: Any, path: str | PathLike[str]) -> None:
    """Save a fitted labelgrove estimator, or a `Tagger`."""
    if not isinstance(model, Tagger):
        if not hasattr(model, "model_") or type(model).__name__ not in labelgrove.__all__:
            raise ModelError(f"Only labelgrove's own estimators can be saved, once fitted; not {model!r}.")
        state = dict(vars(model))
        if "feature_names_in_" in state:
            state["feature_names_in_"] = state["feature_names_in_"].astype(str)
        model = {"estimator": type(model).__name__, "state": state}
    with staged(Path(path)) as temporary:
        archive.dump(model, temporary, compress=True)


def load_model(path: str | PathLike[str], trusted: Sequence[str] = ()) -> Any:
    """What `save_model` saved: an estimator, or from the workflow a `Tagger`.

    `trusted` names the types of a foreign learner that skops does not know to be safe.
    """
    if not Path(path).is_file():
        raise ModelError(f"There is no model file {path}.")
    try:
        saved = archive.load(Path(path), trusted)
        if isinstance(saved, Tagger):
            saved.transformer.scaler.check(saved.transformer.schema.number_count)
            saved.model.check(saved.model.n_features, len(saved.label_names))
        else:
            saved = _estimator(saved["estimator"], saved["state"])
            saved.model_.check(saved.n_features_in_, len(saved.classes_))
    except (ModelError, MemoryError, PermissionError):
        raise
    except Exception as error:  # a damaged zip file can fail in any of a dozen ways
        raise ModelError(f"{path} is damaged, or is not a labelgrove model ({error}).") from None
    return saved


def load_tagger(path: Path, trusted: Sequence[str] = ()) -> Tagger:
    """As `load_model`, for the commands, which work on raw rows."""
    if not isinstance(tagger := load_model(path, trusted), Tagger):
        raise ModelError(f"{path} is an estimator for matrices. To tag files, use the workflow's model.lgm.")
    return tagger


def _estimator(name: str, state: dict[str, Any]) -> Any:
    estimator = getattr(labelgrove, name)()
    vars(estimator).update(state)
    if "feature_names_in_" in state:
        estimator.feature_names_in_ = state["feature_names_in_"].astype(object)
    return estimator
