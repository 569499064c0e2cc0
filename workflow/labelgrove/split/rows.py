"""The training rows of one model. The Snakefile imports this, so it loads no numerical library."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Size:
    """All that is known of the rows while steps are being listed."""

    rows: int = 100
    features: int = 10
    values: int = 1000  # that are not zero
    labels: int = 10
    depth: int = 10  # tuned thresholds and probabilities apply to this many of a row's best labels
    tied: bool = False  # does the config split the rows by group, by given folds or in time?

    @property
    def seconds_per_output(self) -> float:
        """Roughly, to solve one yes/no problem on all rows."""
        return 6e-9 * (self.values + 10 * self.rows)

    @property
    def seconds(self) -> float:
        """Roughly, to fit one model."""
        return self.seconds_per_output * min(self.labels, 2000)

    @property
    def megabytes(self) -> float:
        return (60 * self.values + 2500 * self.rows + 40 * min(self.features * self.labels, 2**24)) / 1e6


@dataclass(frozen=True)
class Rows:
    """While the workflow lists steps, every field but `size` is a reference to a stored output."""

    size: Size
    X: Any  # rows x features, as float32 CSR
    Y: Any  # rows x labels, as boolean CSR
    labels: Any  # Y as the table (instance, label): NumPy columns, or a Parquet file
    groups: Any = None  # rows with the same number share an inner fold; by default, the repeated rows of X
    times: Any = None  # if given, inner folds learn from earlier rows than they hold out
    names: Any = None  # the labels' names and the data set's hierarchy, which estimators do not have

    @classmethod
    def of(cls, X: Any, Y: Any, groups: Any = None, times: Any = None, names: Any = None) -> "Rows":
        import numpy as np

        from labelgrove.storage.sql import label_table

        depth = min(Y.shape[1], max(64, 3 * int(np.quantile(np.diff(Y.indptr), 0.99))))
        size = Size(X.shape[0], X.shape[1], X.nnz, Y.shape[1], depth)
        return cls(size, X, Y, label_table(Y), groups, times, names)

    def take(self, rows: Any) -> "Rows":
        groups, times = (None if column is None else column[rows] for column in (self.groups, self.times))
        return Rows.of(self.X[rows], self.Y[rows], groups, times, self.names)
