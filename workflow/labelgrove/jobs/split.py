"""Split a data set into trials, each with features fitted on its training rows alone."""

import json
from collections.abc import Iterator
from typing import Any

import numpy as np

from labelgrove.errors import DataError
from labelgrove.evaluate.truth import Truth
from labelgrove.ingest.dataset import Dataset
from labelgrove.ingest.tables import load_dataset
from labelgrove.jobs.files import of_trial, put, write_table
from labelgrove.jobs.runner import Job
from labelgrove.numeric.arrays import as_labels
from labelgrove.split.features import split_features
from labelgrove.split.folds import assign_folds


def run(job: Job, data: str, scaling: str, folds: dict[str, Any] | None, final: bool) -> None:
    dataset, trials, test_rows = load_dataset(data), [], []
    Y = as_labels(dataset.Y)
    for repeat, fold, train, test in _splits(dataset, folds):
        transformer, X, X_test = split_features(dataset.features, train, test, scaling)
        # A label that only test rows show must not shape a plan. It still counts as missed.
        known = np.union1d(np.arange(dataset.declared_labels), Y[train].indices)
        if not len(known):
            raise DataError(f"No training row of {job.recipe.title} has a label in fold {fold}.")
        names = {"labels": [dataset.label_names[label] for label in known], "hierarchy": dataset.hierarchy}
        trial = {"repeat": repeat, "fold": fold, "n_features": X.shape[1], "names": put(names)}
        trial |= {"features": put(X), "labels": put(as_labels(Y[train][:, known]))}
        if final:
            trial["transformer"] = put(transformer)
        else:
            trial["test_features"] = put(X_test)
            label_rows, repeated = Y[train].sum(axis=0), np.zeros(len(test), bool)
            trial["truth"] = put(
                Truth(
                    test.astype(np.int32), Y[test], known.astype(np.int32), label_rows, len(train), repeated
                )
            )
            test_rows.append(of_trial(trial, {"instance": test}))
        trials.append(trial)
    write_table(job.output / "test_rows.parquet", *test_rows)
    (job.output / "split.json").write_text(json.dumps(trials))


def _splits(
    dataset: Dataset, folds: dict[str, Any] | None
) -> Iterator[tuple[int, int, np.ndarray, np.ndarray]]:
    """Folds never reach into a given test file."""
    training = dataset.train_rows or len(dataset)
    if folds is None:
        yield 0, 0, np.arange(training), np.arange(training, len(dataset))
        return
    for repeat in range(folds["repeats"]):
        assigned = assign_folds(
            dataset.Y[:training], folds["folds"], [folds["seed"], 0, repeat], folds["stratify"]
        )
        for fold in range(folds["folds"]):
            yield repeat, fold, np.flatnonzero(assigned != fold), np.flatnonzero(assigned == fold)
