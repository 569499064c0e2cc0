"""The views of a row: its features, an encoder's vector of its text, and that text itself."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import scipy.sparse as sp

from labelgrove.errors import ModelError
from labelgrove.numeric.arrays import canonical, join


@dataclass(frozen=True, eq=False)
class RowViews:
    """The same rows in several views. Where rows have only features, their matrix stands in for this."""

    features: sp.csr_array
    vectors: np.ndarray | None = None  # rows x dimensions, in float16 and of unit length
    texts: np.ndarray | None = None  # of Python strings

    @classmethod
    def of(cls, features: sp.csr_array, vectors: np.ndarray | None, texts: np.ndarray | None) -> Any:
        return features if vectors is None and texts is None else cls(features, vectors, texts)

    @property
    def shape(self) -> tuple[int, int]:
        return self.features.shape

    def __getitem__(self, rows: Any) -> "RowViews":
        return RowViews(*(None if view is None else view[rows] for view in vars(self).values()))


def select(X: Any, view: str, width: int | None = None) -> Any:
    """What a scorer on `view` reads. Compiled code trusts a matrix's `width`, so it is checked if given.

    A learner takes a sparse matrix, so vectors become one here, for as long as it runs. The views `texts`
    and `all` get the rows as they are.
    """
    if isinstance(X, RowViews) and view == "features":
        X = X.features
    elif isinstance(X, RowViews) and view in ("vectors", "both"):
        vectors = canonical(X.vectors, np.float32)
        X = vectors if view == "vectors" else join([X.features, vectors], axis=1)
    if width not in (None, X.shape[1]):
        raise ModelError("The model is damaged: its weights do not fit its features.")
    return X


def with_features(X: Any, features: sp.csr_array) -> Any:
    return replace(X, features=features) if isinstance(X, RowViews) else features
