"""A data set in memory: raw features, and labels as a sparse matrix."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import polars as pl
import scipy.sparse as sp

from labelgrove.ingest.categories import category_values, one_hot
from labelgrove.ingest.schema import Schema
from labelgrove.numeric.arrays import canonical, join, with_values


@dataclass(frozen=True, eq=False)
class Features:
    """Rows as they were read: nothing is imputed, encoded or scaled.

    `numbers` is rows x `schema.number_count`, with NaN for a missing value. `strings` holds the
    categorical and the text columns, with null for a missing value.
    """

    schema: Schema
    numbers: sp.csr_array
    strings: pl.DataFrame
    ids: pl.Series | None = None

    def __len__(self) -> int:
        return self.numbers.shape[0]

    def take(self, rows: np.ndarray | Sequence[int]) -> "Features":
        rows = np.asarray(rows, dtype=np.int64)
        strings = self.strings[rows] if self.strings.width else self.strings
        return Features(
            self.schema, self.numbers[rows], strings, None if self.ids is None else self.ids[rows]
        )

    @staticmethod
    def concat(parts: Sequence["Features"]) -> "Features":
        """The rows of all `parts`, which share a schema. Rows from a file without ids get null."""
        first, ids = parts[0], None
        if first.ids is not None:
            ids = pl.concat([first.ids.clear(len(part)) if part.ids is None else part.ids for part in parts])
        strings = pl.concat([part.strings for part in parts], rechunk=True)
        return Features(first.schema, join([part.numbers for part in parts], axis=0), strings, ids)

    def frame(self) -> pl.DataFrame:
        """The id and the raw columns, less the numbers of a sparse file."""
        columns = [] if self.ids is None else [self.ids]
        if not self.schema.sparse:
            dense = self.numbers.toarray(order="F")
            columns += [
                pl.Series(n, dense[:, j], nan_to_null=True) for j, n in enumerate(self.schema.numbers)
            ]
        return pl.DataFrame(columns + self.strings.get_columns())


@dataclass(frozen=True, eq=False)
class Dataset:
    """Features and labels of the same rows.

    `Y` is a rows x labels 0/1 matrix. The training files declare the first `declared_labels` labels; the
    others are known only from the rows that carry them. In a given split, the first `train_rows` rows
    are the training rows. `hierarchy` maps a child's name to its parent's.

    `groups`, `folds` and `times` are set by the options `groups`, `fold_column` and `time`. Each has a
    whole number from 0 for each training row. Folds and times are numbered in the order of their values.

    `label_texts` has the columns `label`, `name` and `text`, from the file that this option names, and
    `shown`, which is the start of the label's first text. A label that is not in `Y` is numbered after those.
    """

    features: Features = field(repr=False)
    Y: sp.csr_array
    label_names: list[str] = field(repr=False)
    declared_labels: int = 0
    train_rows: int | None = None
    hierarchy: dict[str, str] = field(default_factory=dict, repr=False)
    groups: np.ndarray | None = field(default=None, repr=False)
    folds: np.ndarray | None = field(default=None, repr=False)
    times: np.ndarray | None = field(default=None, repr=False)
    label_texts: pl.DataFrame | None = field(default=None, repr=False)

    def __len__(self) -> int:
        return len(self.features)

    def catalogue(self, labels: np.ndarray) -> dict[str, list[str] | None]:
        """The `names` of these labels, and the `texts` to show beside them, or None without `label_texts`."""
        if self.label_texts is None:
            return {"names": [self.label_names[label] for label in labels], "texts": None}
        first = self.label_texts.unique("label", keep="first").sort("label")
        names = [*self.label_names, *first.filter(pl.col("label") >= len(self.label_names))["name"]]
        texts = dict(first.select("label", "shown").iter_rows())
        return {
            "names": [names[label] for label in labels],
            "texts": [texts.get(label, names[label]) for label in labels.tolist()],
        }

    @cached_property
    def frame(self) -> pl.DataFrame:
        """The raw columns, text included. The numbers of a sparse file are in `X` alone."""
        return self.features.frame()

    @cached_property
    def X(self) -> sp.csr_array:
        """The numbers, with 0 for a missing one, then a 0/1 column per category. Text is left out."""
        numbers = self.features.numbers
        parts = [with_values(numbers, np.nan_to_num(numbers.data).astype(np.float32))]
        parts += [one_hot(self.features.strings[name], values) for name, values in self._categories.items()]
        return canonical(join(parts, axis=1), np.float32)

    @cached_property
    def feature_names(self) -> list[str]:
        """The name of each column of `X`."""
        encoded = [f"{name}={value}" for name, values in self._categories.items() for value in values]
        return self.features.schema.number_names() + encoded

    @cached_property
    def _categories(self) -> dict[str, list[str]]:
        return category_values(self.features.schema, self.features.strings[: self.train_rows])
