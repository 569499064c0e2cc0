"""Scale a numeric matrix by statistics of its training rows."""

from dataclasses import dataclass

import numpy as np
import scipy.sparse as sp

from labelgrove.errors import ConfigError
from labelgrove.features.outliers import Outliers
from labelgrove.numeric.arrays import canonical, from_rows, mostly_zero, owners, squared_norms, with_values
from labelgrove.numeric.bounds import all_below, require

KINDS = ("none", "tfidf", "standard")
# Up to this size, a matrix is centred whole even if that makes it dense.
SMALL_CELLS, SMALL_WIDTH = 1_000_000, 500


@dataclass(frozen=True, eq=False)
class Scaler:
    """`none` leaves values alone. `tfidf` is sublinear counts x smoothed idf, in rows of unit length.

    `standard` gives each column unit variance. It gives zero mean to the columns in `centred`: all of
    a small matrix, and of a large one those that are at least a quarter filled. It first
    tames outliers, so that they do not set the scale.
    """

    kind: str
    factors: np.ndarray
    centred: np.ndarray
    centres: np.ndarray
    sublinear: bool
    outliers: Outliers | None = None

    @classmethod
    def fit(cls, X: sp.csr_array, kind: str) -> "Scaler":
        if kind not in KINDS:
            raise ConfigError(f"Unknown scaling {kind!r}. Use one of {', '.join(KINDS)}.")
        nothing = np.zeros(0, np.int32)
        if kind == "none":
            return cls(kind, np.zeros(0, np.float32), nothing, np.zeros(0), False)
        X = canonical(X)
        (rows, width), filled = X.shape, np.bincount(X.indices[X.data != 0], minlength=X.shape[1])
        if kind == "tfidf":
            return cls.tfidf(rows, filled, _whole(X.data))
        if outliers := Outliers.find(X):
            X = outliers.tame(X)
        means = np.bincount(X.indices, X.data, width) / max(rows, 1)
        # Deviations are summed directly: E[x²] - E[x]² cancels for large values such as timestamps.
        zeros = rows - np.bincount(X.indices, minlength=width)
        squares = np.bincount(X.indices, (X.data - means[X.indices]) ** 2, width) + zeros * means**2
        spread = np.sqrt(squares / max(rows, 1))
        spread[spread <= 1e-10 * np.abs(means)] = 1
        small = rows * width <= SMALL_CELLS and width <= SMALL_WIDTH
        centred = np.flatnonzero(filled >= (1 if small else rows / 4)).astype(np.int32)
        return cls(kind, 1 / spread, centred, means[centred], False, outliers)

    @classmethod
    def tfidf(cls, rows: int, filled: np.ndarray, sublinear: bool) -> "Scaler":
        """`filled` counts, for each column, the rows that have a value in it."""
        idf = 1 + np.log((1 + rows) / (1 + filled))
        return cls("tfidf", idf.astype(np.float32), np.zeros(0, np.int32), np.zeros(0), sublinear)

    def transform(self, X: sp.csr_array) -> sp.csr_array:
        """The scaled matrix, as float32. `X` is not changed."""
        X = canonical(X)
        if self.kind == "tfidf":
            return unit_rows(with_values(X, self.weighted(X.data, X.indices)))
        if self.kind == "standard":
            rows, columns = X.shape[0], self.centred
            X = self.outliers.tame(X) if self.outliers else X
            X = X - from_rows(
                np.full(rows, len(columns)), np.tile(columns, rows), np.tile(self.centres, rows), X.shape[1]
            )
            X.data *= self.factors[X.indices]
        return canonical(X, np.float32)

    def check(self, n_features: int) -> None:
        """Raise ValueError if, as loaded from a file, it would write outside a matrix of this width."""
        require(all_below(self.centred, n_features), "scaling")

    def weighted(self, counts: np.ndarray, columns: np.ndarray) -> np.ndarray:
        """The TF-IDF values of some entries, before their rows get length 1."""
        values = counts.astype(np.float64)
        if self.sublinear:
            large = np.flatnonzero(np.abs(values) > 1)
            values[large] = np.copysign(1 + np.log(np.abs(values[large])), values[large])
        return values * self.factors[columns]


def unit_length(values: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """A matrix's values, as float32 with each of their `rows` scaled to length 1, unless it is all zero."""
    lengths = np.sqrt(np.bincount(rows, np.square(values, dtype=np.float64)))
    return (values / np.maximum(lengths, 1e-300)[rows]).astype(np.float32)


def unit_rows(X: sp.csr_array) -> sp.csr_array:
    """`X`, which stores no zeros, as float32 with each row that is not empty scaled to length 1."""
    return sp.csr_array((unit_length(X.data, owners(X.indptr)), X.indices, X.indptr), shape=X.shape)


def suggest_scaling(X: sp.csr_array) -> str:
    """`none` for rows of unit length, `tfidf` for what looks like a bag of words, else `standard`."""
    X = canonical(X)
    rows, width = X.shape
    lengths = np.sqrt(squared_norms(X))
    # A few 0/1 columns with a single one in each row also have unit length, and are fine as they are.
    if np.allclose(lengths[lengths > 0], 1, atol=0.01):
        return "none"
    share = np.count_nonzero(X.data) / (rows * width)
    # Counts are never negative, but a few rows may hold a code such as -9999 for a missing value.
    counts = len(np.unique(owners(X.indptr)[X.data < 0])) <= 0.02 * rows
    if counts and width >= 50 and share <= (0.3 if _whole(X.data) else 0.1):
        return "tfidf"
    return "standard"


def suitable_scalings(X: sp.csr_array) -> list[str]:
    """The scalings that are worth comparing on `X`, the likeliest first."""
    scalings = [suggest_scaling(X), "none"]
    if not mostly_zero(X):
        # A linear model may not mind outliers or very different units, but a kernel would see nothing else.
        scaler = Scaler.fit(X, "standard")
        even = scaler.outliers is None and scaler.factors.max() < 100 * scaler.factors.min()
        scalings = [*scalings, "standard"] if even else ["standard"]
    elif (norms := squared_norms(X)).mean() > 10 * np.quantile(norms, 0.95) > 0:
        scalings.pop()  # unscaled, a few huge rows would leave all others near zero
    return list(dict.fromkeys(scalings))


def _whole(values: np.ndarray) -> bool:
    return values.dtype.kind != "f" or bool((values == np.rint(values)).all())
