"""Build one trial's matrices, with a vocabulary and a scaling that are fitted on its training rows alone."""

from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from labelgrove.errors import DataError
from labelgrove.split.rows import Rows
from labelgrove.stages.steps import Context, Outputs


def features(context: Context, data: Path, trial: Any, scaling: str, to_ship: bool) -> Outputs:
    """Later steps are keyed by the content of these outputs, so they outlive edits that leave it the same."""
    import numpy as np

    from labelgrove.evaluate.truth import Truth
    from labelgrove.numeric.arrays import as_labels
    from labelgrove.split.features import split_features

    dataset = _dataset(data)
    transformer, X, X_test = split_features(dataset.features, trial.train, trial.test, scaling)
    Y, test = as_labels(dataset.Y), trial.test.astype(np.int32)
    label_rows = np.bincount(Y[trial.train].indices, minlength=Y.shape[1])
    # A label that only test rows show must not shape a plan. It still counts as missed.
    known = np.union1d(np.arange(dataset.declared_labels), np.flatnonzero(label_rows)).astype(np.int32)
    if not len(known):
        raise DataError(f"No training row has a label in fold {trial.fold}.")
    rows = Rows.of(X, as_labels(Y[trial.train][:, known]))
    return {
        "X": rows.X,
        "Y": rows.Y,
        "training_labels.parquet": rows.labels,
        "ties": trial.ties,
        "names": {"labels": [dataset.label_names[label] for label in known], "hierarchy": dataset.hierarchy},
        "test X": X_test,
        "truth": Truth(test, Y[test], known, label_rows, len(trial.train), trial.repeated),
        "transformer": transformer if to_ship else None,
        "facts": replace(rows.size, ruled=trial.ruled),
    }


def training_rows(outputs: Outputs) -> Rows:
    names = "facts", "X", "Y", "training_labels.parquet", "ties", "names"
    return Rows(*(outputs[name] for name in names))


@lru_cache(1)
def _dataset(folder: Path) -> Any:
    """One job builds the matrices of several trials."""
    from labelgrove.ingest.tables import load_dataset

    return load_dataset(folder)
