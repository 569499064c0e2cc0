"""Score a label by how much of its text occurs in a row, and by how often such a mention was right."""

from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np
import scipy.sparse as sp

from labelgrove.combine.evidence import Reader, Testimony, Witness, side_by_side
from labelgrove.combine.scores import Ranking, Scores
from labelgrove.features.label_texts import LabelTexts
from labelgrove.features.text_index import EARLY, FOUND, TEXT, WEIGHT, Seen, TextIndex
from labelgrove.numeric.bounds import all_below, require
from labelgrove.numeric.threads import map_threads
from labelgrove.tune.objective import is_true

STRICTNESS = 6  # a mention counts as its share of the label's text, raised to this power


@dataclass(frozen=True)
class Mentions(Reader):
    """It reads the view `texts`, and also scores labels that no training row has."""

    label_texts: LabelTexts
    # Each of these is 2 x labels: for mentions anywhere in a training row, and for those near its beginning.
    mentions: np.ndarray
    hits: np.ndarray  # the mentions in rows that have the label
    label_rows: np.ndarray

    @classmethod
    def fit(cls, texts: np.ndarray, Y: sp.csr_array, label_texts: LabelTexts, threads: int) -> "Mentions":
        n_labels = label_texts.n_labels
        counts = np.zeros((2, 2, n_labels), np.float32)
        label_rows = np.bincount(Y.indices, minlength=n_labels).astype(np.int32)
        fitted = cls(label_texts, counts[0], counts[1], label_rows)
        index = fitted._index

        def count(rows: slice) -> np.ndarray:
            own, labels, found = index.search(index.read(texts[rows]))
            right, strengths = is_true(own, labels, Y[rows]), found[:, [FOUND, EARLY]].T ** STRICTNESS
            return np.array([[np.bincount(labels, s * w, n_labels) for s in strengths] for w in (1, right)])

        chunks = [
            slice(start, start + fitted.chunk_rows) for start in range(0, len(texts), fitted.chunk_rows)
        ]
        for start in range(0, len(chunks), threads):  # a few at a time, since each result is large
            for part in map_threads(count, chunks[start : start + threads], threads):
                counts += part
        return fitted

    @property
    def chunk_rows(self) -> int:
        return 1024

    def top(self, X: Any, k: int) -> Ranking:
        return self._top(self._index.read(X.texts), k)

    def evidence(self, X: Any, labels: np.ndarray) -> Testimony:
        return self._evidence(self._index.read(X.texts), labels)

    def examine(self, X: Any, k: int) -> tuple[Ranking, Witness]:
        seen = self._index.read(X.texts)
        return self._top(seen, k), partial(self._evidence, seen)

    def _top(self, seen: Seen, k: int) -> Ranking:
        rows, labels, found = self._index.search(seen)
        strength = found[:, FOUND] ** STRICTNESS * (1 + 8 * found[:, EARLY] ** STRICTNESS) * found[:, WEIGHT]
        rate = (self.hits[0, labels] + 0.02 * np.sqrt(1 + self.label_rows[labels])) / (
            self.mentions[0, labels] + 2
        )
        odds = (strength * rate).astype(np.float64) / 100
        # The fourth root keeps weak mentions apart from zero, as those of a long description are.
        return Ranking.of(Scores(rows, labels, (odds / (1 + odds)) ** 0.25), len(seen.lengths), k).completed(
            0.0
        )

    def _evidence(self, seen: Seen, labels: np.ndarray) -> Testimony:
        """The columns are scaled to about the size of log-odds, for which their penalty is made."""
        found = self._index.compare(seen, labels).transpose(2, 0, 1)
        mentions, hits = self.mentions[:, labels], self.hits[:, labels]
        of_text = [
            *(4 * found[:WEIGHT]),
            4 * found[FOUND] ** STRICTNESS,
            np.log1p(found[WEIGHT] * found[FOUND]),
            2 * np.log((hits[0] + 1) / (mentions[0] + 1)),  # below zero once a mention has misled
        ]
        of_rows = [
            *np.log1p(mentions),
            *np.log((hits + 0.05) / (mentions + 1)),
            (hits[0] + 0.4) / (self.label_rows[labels] + 1),
            np.log1p(found[WEIGHT]),
            np.log1p(seen.lengths)[:, None],
        ]
        return Testimony(side_by_side(of_text, np.float32), side_by_side(of_rows, np.float32))

    def quotes(self, X: Any, labels: np.ndarray) -> list[str | None]:
        found = self._index.compare(self._index.read(X.texts), labels[:, None].astype(np.int32))[:, 0]
        # A long description is never there in full, so a few words' worth of it will do.
        enough = (found[:, FOUND] >= 0.5) | (
            found[:, FOUND] * found[:, WEIGHT] >= 20 * self._index.weights.max(initial=1)
        )
        return [
            self._index.texts[int(text)] if quoted else None
            for text, quoted in zip(found[:, TEXT], enough, strict=True)
        ]

    def check(self, n_features: int, n_labels: int) -> None:
        given = self.label_texts
        require(
            self.mentions.shape == self.hits.shape == (2, *self.label_rows.shape) == (2, n_labels), "mentions"
        )
        require(given.n_labels == n_labels and all_below(given.labels, n_labels), "label texts")
        require(len(given.labels) == len(given.texts), "label texts")

    @cached_property
    def _index(self) -> TextIndex:
        return TextIndex.of(self.label_texts)

    def __getstate__(self) -> dict[str, Any]:
        """The index is quicker to build again than to store."""
        return vars(replace(self))
