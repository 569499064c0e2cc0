"""Build one trial's matrices, with a vocabulary and a scaling that are fitted on its training rows alone."""

from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from labelgrove.errors import DataError
from labelgrove.split.rows import Rows
from labelgrove.stages.steps import Context, Outputs


def features(
    context: Context, data: Path, trial: Any, scaling: str, to_ship: bool, encoder: Any, shards: list[Any]
) -> Outputs:
    """Later steps are keyed by the content of these outputs, so they outlive edits that leave it the same."""
    import numpy as np

    from labelgrove.evaluate.truth import Truth
    from labelgrove.features.label_texts import texts_for_trial
    from labelgrove.features.shards import vectors_of
    from labelgrove.features.transformer import documents
    from labelgrove.features.views import RowViews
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
    label_texts, labels = texts_for_trial(dataset, known)
    texts: Any = documents(dataset.features).to_numpy() if label_texts or encoder else None
    vectors = vectors_of(texts, encoder.tokens, shards) if encoder else None
    further = vectors, texts if label_texts else None
    vectors, texts = (None if view is None else view[trial.train] for view in further)
    size: Any = {
        "dimensions": len(encoder.probe) if encoder else 0,
        "described": len(labels) * bool(label_texts),
    }
    return {
        "X": rows.X,
        "Y": rows.Y,
        "training_labels.parquet": rows.labels,
        "ties": trial.ties,
        "names": {"labels": [dataset.label_names[label] for label in known], "hierarchy": dataset.hierarchy},
        "vectors": vectors,
        "texts": texts,
        "label texts": label_texts,
        "test X": RowViews.of(X_test, *(None if view is None else view[test] for view in further)),
        "truth": Truth(test, Y[test], labels, label_rows, len(trial.train), trial.repeated),
        "transformer": replace(transformer, encoder=encoder) if to_ship else None,
        "catalogue": dataset.catalogue(labels) if to_ship else None,
        "facts": replace(rows.size, ruled=trial.ruled, **size),
    }


def training_rows(outputs: Outputs) -> Rows:
    names = "facts", "X", "Y", "training_labels.parquet", "ties", "names"
    further = "vectors", "texts", "label texts", "label vectors"
    return Rows(*(outputs[name] for name in (*names, *further)))


def label_vectors(label_texts: Any, encoder: Any, shards: list[Any]) -> Any:
    from labelgrove.features.shards import vectors_of

    return vectors_of(label_texts.texts, encoder.tokens, shards)


@lru_cache(1)
def _dataset(folder: Path) -> Any:
    """One job builds the matrices of several trials."""
    from labelgrove.ingest.tables import load_dataset

    return load_dataset(folder)
