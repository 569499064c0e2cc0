"""TF-IDF vectors of text, with a vocabulary from the training rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl
import scipy.sparse as sp

from labelgrove.features.scaling import Scaler, unit_rows
from labelgrove.features.terms import count_terms, tokenise
from labelgrove.numeric.arrays import from_pairs, join

# The length of each kind's vector, before the row as a whole gets length 1.
WEIGHTS = {"words": 1.0, "pairs": 0.7, "characters": 1.0}
# With fewer rows than this, even the terms that occur in one row are kept, since there is little else.
FEW_ROWS = 1000


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """The sorted terms of one kind, and their idf."""

    kind: str
    terms: list[str]
    scaler: Scaler

    @cached_property
    def _series(self) -> pl.Series:
        return pl.Series(self.terms, dtype=pl.String)

    def vectors(self, counts: sp.csr_array, terms: pl.Series) -> sp.csr_array:
        """TF-IDF over this vocabulary, from counts of any `terms`."""
        position = self._series.search_sorted(terms).to_numpy().clip(max=max(len(self.terms) - 1, 0))
        known = (self._series.gather(position) == terms).arg_true().to_numpy() if self.terms else position[:0]
        return self.scaler.transform(
            counts @ from_pairs(known, position[known], (len(terms), len(self.terms)))
        )


@dataclass(frozen=True, eq=False)
class TextVectoriser:
    vocabularies: list[Vocabulary]

    @classmethod
    def fit_transform(cls, texts: pl.Series, kinds: Sequence[str]) -> tuple["TextVectoriser", sp.csr_array]:
        tokens, vocabularies, parts = tokenise(texts), [], []
        for kind in kinds:
            counts, terms = count_terms(tokens, kind)
            rows_with_term = np.bincount(counts.indices, minlength=len(terms))
            kept = np.flatnonzero(rows_with_term >= (1 if len(texts) < FEW_ROWS else 2))
            kept = kept[terms.gather(kept).arg_sort().to_numpy()]
            counts = counts[:, kept]
            vocabularies.append(Vocabulary(kind, terms.gather(kept).to_list(), Scaler.fit(counts, "tfidf")))
            parts.append(vocabularies[-1].scaler.transform(counts))
        fitted = cls(vocabularies)
        return fitted, fitted._combine(parts)

    def transform(self, texts: pl.Series) -> sp.csr_array:
        tokens = tokenise(texts)
        return self._combine([known.vectors(*count_terms(tokens, known.kind)) for known in self.vocabularies])

    def _combine(self, parts: list[sp.csr_array]) -> sp.csr_array:
        if len(parts) == 1:
            return parts[0]
        weighted = [part * WEIGHTS[known.kind] for part, known in zip(parts, self.vocabularies, strict=True)]
        return unit_rows(join(weighted, axis=1))
