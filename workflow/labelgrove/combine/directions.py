"""Score a label by the cosine of a row's vector with the vectors of that label's texts."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from labelgrove.combine.evidence import Reader, Testimony
from labelgrove.combine.scores import Ranking, Scores
from labelgrove.features.label_texts import LabelTexts
from labelgrove.numeric.bounds import all_below, require

_BLOCK = 4096


@dataclass(frozen=True)
class Directions(Reader):
    """It reads the view `all`. Vectors are stored as int8, so a row's products are exact in any batch."""

    labels: np.ndarray  # the label of each vector, in ascending order
    vectors: np.ndarray  # in int8
    n_labels: int

    @classmethod
    def of_texts(cls, label_texts: LabelTexts, vectors: np.ndarray) -> "Directions":
        return cls(label_texts.labels, _whole(vectors), label_texts.n_labels)

    @property
    def chunk_rows(self) -> int:
        return 512

    def top(self, X: Any, k: int) -> Ranking:
        rows, parts = _whole(X.vectors).astype(np.float32), [Ranking.empty(0, k).flat()]
        for start, stop in zip(self._blocks, self._blocks[1:], strict=False):
            labels, first = np.unique(self.labels[start:stop], return_index=True)
            products = rows @ self.vectors[start:stop].astype(np.float32).T
            if len(labels) < stop - start:
                products = np.maximum.reduceat(products, first, axis=1)
            best = Ranking.of_dense(products, min(k, len(labels))).flat()
            parts.append(
                best._replace(columns=labels[best.columns], values=(1 + best.values / _length(rows) ** 2) / 2)
            )
        return Ranking.of(Scores.join(parts), len(rows), k).completed(0.0)

    def evidence(self, X: Any, labels: np.ndarray) -> Testimony:
        rows, cosines = _whole(X.vectors).astype(np.float32), np.full(labels.shape, -1, np.float32)
        first, stop = (np.searchsorted(self.labels, labels, side) for side in ("left", "right"))
        for row, vector in enumerate(rows):
            counts = stop[row] - first[row]
            owner = np.repeat(np.arange(len(counts)), counts)
            own = np.arange(len(owner)) + (first[row] - np.cumsum(counts) + counts)[owner]
            np.maximum.at(cosines[row], owner, self.vectors[own] @ vector / _length(rows) ** 2)
        cosines[stop == first] = 0
        columns = 10 * np.stack([cosines, cosines - cosines.max(axis=1, keepdims=True)], axis=-1)
        return Testimony(columns, columns[..., :0])

    def check(self, n_features: int, n_labels: int) -> None:
        require(self.n_labels == n_labels and all_below(self.labels, n_labels), "directions")
        require(len(self.labels) == len(self.vectors) and (np.diff(self.labels) >= 0).all(), "directions")

    @cached_property
    def _blocks(self) -> np.ndarray:
        """Where to cut the vectors so that a label's stay together."""
        return np.unique([*np.searchsorted(self.labels, self.labels[::_BLOCK]), len(self.labels)])


def _length(vectors: np.ndarray) -> float:
    """Unit vectors get this length before rounding. A component five times the usual size still fits int8."""
    return 25 * vectors.shape[1] ** 0.5


def _whole(vectors: np.ndarray) -> np.ndarray:
    return np.rint(vectors.astype(np.float32) * _length(vectors)).clip(-127, 127).astype(np.int8)
