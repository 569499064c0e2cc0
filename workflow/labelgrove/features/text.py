"""TF-IDF vectors of text, with a vocabulary from the training rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import scipy.sparse as sp

from labelgrove.features.scaling import Scaler, unit_length
from labelgrove.features.terms import Numbering, Terms
from labelgrove.features.tokens import Spelled, tokenise
from labelgrove.numeric.arrays import from_rows, join
from labelgrove.numeric.compilation import compiled

# The length of each kind's vector, before the row as a whole gets length 1.
WEIGHTS = {"words": 1.0, "pairs": 0.7, "characters": 1.0}
# With fewer rows than this, even the terms that occur in one row are kept, since there is little else.
FEW_ROWS = 1000


class TermCounts(NamedTuple):
    """How often some texts have each term, sorted by text and term. Terms with the number -1 are left out."""

    texts: np.ndarray
    terms: np.ndarray
    counts: np.ndarray

    @classmethod
    def of(cls, texts: np.ndarray, terms: np.ndarray) -> "TermCounts":
        cells = texts << 32 | terms
        cells.sort()
        return cls(*_count(cells))

    def renumbered(self, numbers: np.ndarray) -> "TermCounts":
        cells = self.texts.astype(np.int64) << 32 | numbers[self.terms]
        order = np.argsort(cells)[np.count_nonzero(cells < 0) :]
        return TermCounts(self.texts[order], cells[order].astype(np.int32), self.counts[order])


@compiled
def _count(cells: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """From sorted cells, which have the text in their high half and the term in the low, or are -1."""
    texts, terms = np.empty(len(cells), np.int32), np.empty(len(cells), np.int32)
    counts, n, before = np.zeros(len(cells), np.float32), 0, -1
    for cell in cells:
        if cell >= 0:
            n, before = n + (cell != before), cell
            texts[n - 1], terms[n - 1] = cell >> 32, cell & 0xFFFFFFFF
            counts[n - 1] += 1
    return texts[:n].copy(), terms[:n].copy(), counts[:n].copy()


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """The sorted terms of one kind, and their idf."""

    kind: str
    terms: list[str]
    scaler: Scaler

    @cached_property
    def _numbering(self) -> Numbering:
        return Numbering(self.terms)

    def count(self, tokens: Spelled) -> TermCounts:
        found = Terms.of(tokens, self.kind)
        return TermCounts.of(found.texts, self._numbering.find(found.keys))


class _Census:
    """A vocabulary that is being gathered. A term is spelled out only once enough rows have it."""

    def __init__(self, kind: str, n_rows: int) -> None:
        self.kind, self.n_rows, self.needed = kind, n_rows, 1 if n_rows < FEW_ROWS else 2
        self.numbering, self.rows_with, self.kept = Numbering(), np.zeros(0, np.int32), dict[str, int]()

    def count(self, tokens: Spelled) -> TermCounts:
        found = Terms.of(tokens, self.kind)
        numbers = self.numbering.add(found.keys)
        if self.numbering.count > len(self.rows_with):
            self.rows_with = np.pad(self.rows_with, (0, self.numbering.count))
        counts, rare = (
            TermCounts.of(found.texts, numbers),
            np.flatnonzero(self.rows_with[numbers] < self.needed),
        )
        np.add.at(self.rows_with, counts.terms, np.int32(1))
        new = rare[self.rows_with[numbers[rare]] >= self.needed]
        text = str(tokens.characters.data, "utf-32-le")
        spans = map(slice, found.starts[new].tolist(), found.stops[new].tolist())
        self.kept.update(zip(map(text.__getitem__, spans), numbers[new].tolist(), strict=True))
        return counts

    def vocabulary(self) -> tuple[Vocabulary, np.ndarray]:
        """The vocabulary, and the place in it of each term that `count` has numbered, or -1."""
        terms, places = sorted(self.kept), np.full(self.numbering.count, -1, np.int32)
        kept = np.array([self.kept[term] for term in terms], int)
        places[kept] = np.arange(len(kept))
        return Vocabulary(self.kind, terms, Scaler.tfidf(self.n_rows, self.rows_with[kept], True)), places


@dataclass(frozen=True, eq=False)
class TextVectoriser:
    vocabularies: list[Vocabulary]

    @classmethod
    def fit_transform(cls, texts: Any, kinds: Sequence[str]) -> tuple["TextVectoriser", sp.csr_array]:
        censuses = [_Census(kind, len(texts)) for kind in kinds]
        pieces = [
            (len(tokens.ptr) - 1, [one.count(tokens) for one in censuses]) for tokens in tokenise(texts)
        ]
        vocabularies, places = zip(*(census.vocabulary() for census in censuses), strict=True)
        fitted, vectors = cls(list(vocabularies)), []
        while pieces:  # each piece's counts are freed as its vectors are made
            n_rows, counts = pieces.pop()
            vectors.append(fitted._vectors(n_rows, list(map(TermCounts.renumbered, counts, places))))
        return fitted, join(vectors[::-1], axis=0)

    def transform(self, texts: Any) -> sp.csr_array:
        vectors = [
            self._vectors(len(tokens.ptr) - 1, [known.count(tokens) for known in self.vocabularies])
            for tokens in tokenise(texts)
        ]
        return join(vectors, axis=0)

    def _vectors(self, n_rows: int, counts: list[TermCounts]) -> sp.csr_array:
        parts, width = [], 0
        for known, (texts, terms, values) in zip(self.vocabularies, counts, strict=True):
            values = unit_length(known.scaler.weighted(values, terms), texts)
            parts.append((texts, terms + width, values * WEIGHTS[known.kind] if len(counts) > 1 else values))
            width += len(known.terms)
        if len(parts) > 1:
            texts, terms, values = map(np.concatenate, zip(*parts, strict=True))
            order = np.argsort(texts, kind="stable")
            terms, values = terms[order], unit_length(values, texts)[order]
        return from_rows(np.bincount(texts, minlength=n_rows), terms, values, width)
