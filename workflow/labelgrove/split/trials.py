"""A data set's trials: which rows each one learns from and is tested on."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from labelgrove.ingest.dataset import Dataset
from labelgrove.split.folds import (
    Split,
    assign_folds,
    by_appearance,
    splits_in_time,
    splits_of,
    without_copies,
)
from labelgrove.split.repeats import repeats_in_rows, text_codes
from labelgrove.split.rows import Ties


@dataclass(frozen=True)
class Trial:
    repeat: int
    fold: int
    train: np.ndarray
    test: np.ndarray
    repeated: np.ndarray  # for each test row: do the training rows have a copy of it?
    ties: Ties  # of the training rows
    ruled: bool  # as in `Size`


class Splitter:
    def __init__(self, dataset: Dataset, repeats_together: bool) -> None:
        self.dataset, self.n_train = dataset, dataset.train_rows or len(dataset)
        X, codes = dataset.X, text_codes(dataset)
        self.copies = repeats_in_rows(X, codes)
        self.together = np.arange(self.n_train)  # rows with the same number are never on two sides of a fold
        if repeats_together:  # a test file has no say in this
            self.together = repeats_in_rows(X[: self.n_train], codes) if dataset.train_rows else self.copies
        self.rule = "repeats together" if len(np.unique(self.together)) < self.n_train else "random"
        for rule, column in (
            ("groups", dataset.groups),
            ("fold_column", dataset.folds),
            ("time", dataset.times),
        ):
            self.rule = self.rule if column is None else rule

    def given(self) -> Trial:
        """All training rows against the rows of the test file, if there is one."""
        return self._trial(0, 0, np.arange(self.n_train), np.arange(self.n_train, len(self.dataset)))

    def folds(self, folds: int, repeats: int, seed: int, stratify: bool) -> Iterator[Trial]:
        """They never reach into a test file. Given folds and folds in time are not repeated."""
        dataset, drawn = self.dataset, list[list[Split]]()
        if dataset.folds is not None:
            drawn.append(splits_of(dataset.folds))
        elif dataset.times is not None:
            drawn.append(without_copies(splits_in_time(dataset.times, folds), self.together))
        else:
            Y, groups = dataset.Y[: self.n_train], self.together if dataset.groups is None else dataset.groups
            for repeat in range(repeats):
                splits = splits_of(assign_folds(Y, folds, [seed, 0, repeat], stratify, groups))
                drawn.append(without_copies(splits, self.together))
        for repeat, splits in enumerate(drawn):
            for fold, (train, test) in enumerate(splits):
                yield self._trial(repeat, fold, train, test)

    def _trial(self, repeat: int, fold: int, train: np.ndarray, test: np.ndarray) -> Trial:
        dataset, copies = self.dataset, by_appearance(self.together[train])
        groups = copies
        if dataset.groups is not None:
            groups = by_appearance(dataset.groups[train])
        elif dataset.folds is not None and len(np.unique(dataset.folds[train])) > 1:
            groups = by_appearance(dataset.folds[train])
        times = None if dataset.times is None else np.unique(dataset.times[train], return_inverse=True)[1]
        repeated = np.isin(self.copies[test], self.copies[train])
        ruled = self.rule in ("groups", "fold_column", "time")
        return Trial(repeat, fold, train, test, repeated, Ties(copies, groups, times), ruled)


def rows_table(trials: list[Trial], rows: list[np.ndarray]) -> dict[str, np.ndarray]:
    """The table (repeat, fold, instance), from some rows of each trial."""
    counts = list(map(len, rows))
    return {
        "repeat": np.repeat([trial.repeat for trial in trials], counts),
        "fold": np.repeat([trial.fold for trial in trials], counts),
        "instance": np.concatenate(rows),
    }
