"""The training rows of one model. The Snakefile imports this, so it loads no numerical library."""

from dataclasses import dataclass
from typing import Any, NamedTuple


@dataclass(frozen=True)
class Size:
    """All that is known of the rows while steps are being listed."""

    rows: int = 100
    features: int = 10
    values: int = 1000  # that are not zero
    labels: int = 10
    depth: int = 10  # tuned thresholds and probabilities apply to this many of a row's best labels
    ruled: bool = False  # does the config split the rows by group, by given folds or in time?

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


class Ties(NamedTuple):
    """What inner folds must respect. Each has a number for each row."""

    copies: Any  # rows with the same number repeat each other
    groups: Any  # rows with the same number share a fold
    times: Any = None  # if given, folds learn from earlier rows than they hold out


@dataclass(frozen=True)
class Rows:
    """While the workflow lists steps, every field but `size` is a reference to a stored output."""

    size: Size
    X: Any  # rows x features, as float32 CSR
    Y: Any  # rows x labels, as boolean CSR
    labels: Any  # Y as the table (instance, label): NumPy columns, or a Parquet file
    ties: Any = None  # without them, the repeated rows of X share a fold
    names: Any = None  # the labels' names and the data set's hierarchy, which estimators do not have

    @classmethod
    def of(cls, X: Any, Y: Any, ties: Ties | None = None, names: Any = None) -> "Rows":
        import numpy as np

        from labelgrove.storage.sql import label_table

        depth = min(Y.shape[1], max(64, 3 * int(np.quantile(np.diff(Y.indptr), 0.99))))
        size = Size(X.shape[0], X.shape[1], X.nnz, Y.shape[1], depth)
        return cls(size, X, Y, label_table(Y), ties, names)

    def take(self, rows: Any) -> "Rows":
        ties = self.ties and Ties(*(None if column is None else column[rows] for column in self.ties))
        return Rows.of(self.X[rows], self.Y[rows], ties, self.names)
