"""Store fitted objects without pickle: a zip file of one JSON tree and NumPy arrays.

Only the classes named here can be rebuilt, and rebuilding one only stores its fields.
"""

import io
import json
import zipfile
from collections.abc import Sequence
from dataclasses import fields, is_dataclass
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
import scipy.sparse as sp

from labelgrove.errors import ModelError

FORMAT = 3

_HOMES = {
    "Average": "combine.average",
    "Candidate": "combine.model",
    "Choices": "combine.model",
    "ClassifierRouter": "combine.routers",
    "Directions": "combine.directions",
    "Encoder": "features.encoder",
    "Forest": "train.forest",
    "LabelTexts": "features.label_texts",
    "Mentions": "combine.mentions",
    "OnView": "combine.average",
    "Cutoffs": "combine.cutoffs",
    "Landmarks": "features.landmarks",
    "Neighbours": "combine.similarity",
    "Network": "train.network",
    "View": "combine.average",
    "Estimators": "train.foreign",
    "FeatureTransformer": "features.transformer",
    "Independent": "combine.independent",
    "Model": "combine.model",
    "Nystroem": "features.nystroem",
    "Outliers": "features.outliers",
    "Outside": "combine.outside",
    "Plan": "plan.plan",
    "Profiles": "combine.similarity",
    "ReadOptions": "ingest.options",
    "Regression": "combine.similarity",
    "Reweighted": "combine.average",
    "RidgeRouter": "methods.frakel",
    "Scaler": "features.scaling",
    "Schema": "ingest.schema",
    "Tagger": "tagger.tagger",
    "TextVectoriser": "features.text",
    "Traversal": "methods.homer",
    "TreeRouter": "combine.routers",
    "Units": "train.units",
    "Vocabulary": "features.text",
    "Voting": "methods.frakel",
    "Weights": "train.weights",
}


def dump(value: Any, file: Path | io.BytesIO, compress: bool = False) -> None:
    """The same value gives the same bytes, unless it holds scikit-learn estimators."""
    arrays: list[np.ndarray] = []
    foreign: list[Any] = []

    def encode(item: Any) -> Any:
        if item is None or type(item) in (bool, int, float, str):
            return item
        if isinstance(item, np.generic):
            return item.item()
        if isinstance(item, list | tuple):
            return [part if type(part) is str else encode(part) for part in item]  # vocabularies are long
        if isinstance(item, dict):
            return {"dict": encode(list(item.items()))}
        if isinstance(item, sp.csr_array):
            return {"csr": encode([item.data, item.indices, item.indptr, item.shape])}
        if isinstance(item, np.ndarray):
            if compress and (steps := _small_steps(item)) is not None:
                return {"steps": [encode(steps), item.dtype.name]}
            arrays.append(item)
            return {"array": len(arrays) - 1}
        if is_dataclass(item) and type(item).__module__ == f"labelgrove.{_HOMES.get(type(item).__name__)}":
            return {type(item).__name__: {f.name: encode(getattr(item, f.name)) for f in fields(item)}}
        foreign.append(item)
        return {"foreign": len(foreign) - 1}

    tree = json.dumps({"format": FORMAT, "value": encode(value)})
    with zipfile.ZipFile(
        file, "w", zipfile.ZIP_DEFLATED if compress else zipfile.ZIP_STORED, compresslevel=1
    ) as archive:
        with archive.open("labelgrove.json", "w") as member:
            member.write(tree.encode())
        for number, array in enumerate(arrays):
            # Real numbers hardly compress, and take longest to try.
            name = zipfile.ZipInfo(f"{number}.npy") if array.dtype.kind == "f" else f"{number}.npy"
            with archive.open(name, "w", force_zip64=True) as member:
                np.lib.format.write_array(member, array, allow_pickle=False)
        if foreign:
            import skops.io

            archive.writestr("estimators.skops", skops.io.dumps(foreign))


def load(path: Path | str, trusted: Sequence[str] | None = ()) -> Any:
    """`trusted` names the types that skops may build besides its own list; None trusts all."""

    def decode(item: Any) -> Any:
        if isinstance(item, list):
            return [part if type(part) is str else decode(part) for part in item]
        if not isinstance(item, dict):
            return item
        ((kind, content),) = item.items()
        if kind == "dict":
            return dict(decode(content))
        if kind == "csr":
            *parts, shape = decode(content)
            matrix = sp.csr_array(tuple(parts), tuple(shape))
            matrix.check_format(full_check=trusted is not None)
            return matrix
        if kind == "array":
            with archive.open(f"{content}.npy") as member:
                return np.lib.format.read_array(member, allow_pickle=False)
        if kind == "steps":
            return np.cumsum(decode(content[0]), dtype=content[1])
        if kind == "foreign":
            return foreign[content]
        declared = getattr(import_module(f"labelgrove.{_HOMES[kind]}"), kind)
        return declared(**{name: decode(part) for name, part in content.items()})

    with zipfile.ZipFile(path) as archive:
        tree = json.loads(archive.read("labelgrove.json"))
        if tree["format"] > FORMAT:
            raise ModelError(
                f"{path} has format {tree['format']}, but this release reads up to {FORMAT}. "
                "Upgrade labelgrove."
            )
        has_foreign = "estimators.skops" in archive.NameToInfo
        foreign = _load_foreign(path, archive.read("estimators.skops"), trusted) if has_foreign else []
        return decode(tree["value"])


def _small_steps(array: np.ndarray) -> np.ndarray | None:
    """Pointers ascend in small steps, which take far less room."""
    if array.ndim != 1 or array.dtype != np.int64 or len(array) < 1000:
        return None
    steps = np.diff(array, prepend=0)
    return steps.astype(np.min_scalar_type(steps.max())) if steps.min() >= 0 else None


def _load_foreign(path: Path | str, data: bytes, trusted: Sequence[str] | None) -> list[Any]:
    import skops.io

    unlisted = skops.io.get_untrusted_types(data=data)
    if trusted is not None and (refused := [name for name in unlisted if name not in trusted]):
        raise ModelError(
            f"{path} holds types that could run code when loaded: {', '.join(refused)}. "
            "If you trust the file, name each with --trust, or in load_model's `trusted`."
        )
    try:
        return skops.io.loads(data, trusted=unlisted)
    except ImportError as error:
        raise ModelError(
            f"{path} holds an estimator whose code cannot be imported ({error}). "
            "Install that module, or put its folder on PYTHONPATH."
        ) from None
