"""A data set's trials: which rows each one learns from and is tested on."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.sparse.csgraph import connected_components

from labelgrove.ingest.dataset import Dataset
from labelgrove.numeric.arrays import from_pairs
from labelgrove.split.folds import Split, assign_folds, by_appearance, splits_in_time, splits_of
from labelgrove.split.repeats import repeats_in_dataset


@dataclass(frozen=True)
class Trial:
    repeat: int
    fold: int
    train: np.ndarray
    test: np.ndarray
    repeated: np.ndarray  # for each test row: do the training rows have a copy of it?
    groups: np.ndarray  # for each training row, as in `Rows`
    times: np.ndarray | None
    tied: bool  # as in `Size`


class Splitter:
    def __init__(self, dataset: Dataset, repeats_together: bool) -> None:
        self.dataset, self.n_train = dataset, dataset.train_rows or len(dataset)
        self.copies = repeats_in_dataset(dataset, len(dataset))
        self.groups = np.arange(self.n_train)
        if repeats_together:  # a test file has no say in the groups
            self.groups = repeats_in_dataset(dataset, self.n_train) if dataset.train_rows else self.copies
        self.rule = "repeats together" if len(np.unique(self.groups)) < self.n_train else "random"
        if dataset.groups is not None:
            self.rule, self.groups = "groups", _merged(dataset.groups, self.groups)
        elif dataset.folds is not None:
            self.rule = "fold_column"
        elif dataset.times is not None:
            self.rule = "time"

    def given(self) -> Trial:
        """All training rows against the rows of the test file, if there is one."""
        return self._trial(0, 0, np.arange(self.n_train), np.arange(self.n_train, len(self.dataset)))

    def folds(self, folds: int, repeats: int, seed: int, stratify: bool) -> Iterator[Trial]:
        """They never reach into a test file. Given folds and folds in time are not repeated."""
        dataset, drawn = self.dataset, list[list[Split]]()
        if dataset.folds is not None:
            drawn.append(splits_of(dataset.folds))
        elif dataset.times is not None:
            drawn.append(splits_in_time(dataset.times, folds))
        else:
            Y = dataset.Y[: self.n_train]
            for repeat in range(repeats):
                drawn.append(splits_of(assign_folds(Y, folds, [seed, 0, repeat], stratify, self.groups)))
        for repeat, splits in enumerate(drawn):
            for fold, (train, test) in enumerate(splits):
                yield self._trial(repeat, fold, train, test)

    def _trial(self, repeat: int, fold: int, train: np.ndarray, test: np.ndarray) -> Trial:
        given, times, groups = self.dataset.folds, self.dataset.times, self.groups[train]
        if given is not None and len(np.unique(given[train])) > 1:
            groups = _merged(given[train], groups)
        repeated = np.isin(self.copies[test], self.copies[train])
        own_times = None if times is None else np.unique(times[train], return_inverse=True)[1]
        tied = self.rule in ("groups", "fold_column", "time")
        return Trial(repeat, fold, train, test, repeated, by_appearance(groups), own_times, tied)


def _merged(groups: np.ndarray, copies: np.ndarray) -> np.ndarray:
    """Join the groups that share a repeated row, unless that chains them together.

    A stock phrase that many customers use would do so. The groups then stay as given.
    """
    groups, copies = by_appearance(groups), by_appearance(copies)
    n_groups = groups.max() + 1
    links = from_pairs(groups, n_groups + copies, (n_groups + copies.max() + 1,) * 2)
    merged = connected_components(links, directed=False)[1][groups]
    chained = np.bincount(merged).max() > max(np.bincount(groups).max(), len(groups) / 10)
    return groups if chained else merged


def rows_table(trials: list[Trial], rows: list[np.ndarray]) -> dict[str, np.ndarray]:
    """The table (repeat, fold, instance), from some rows of each trial."""
    counts = list(map(len, rows))
    return {
        "repeat": np.repeat([trial.repeat for trial in trials], counts),
        "fold": np.repeat([trial.fold for trial in trials], counts),
        "instance": np.concatenate(rows),
    }
