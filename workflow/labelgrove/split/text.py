"""TF-IDF vectors of text, with a vocabulary from the training rows."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl
import scipy.sparse as sp

from labelgrove.ingest.matrices import canonical, from_rows
from labelgrove.split.scaling import Scaler

# A word, or one emoji, ! or ?. Scripts without spaces give one token for each character.
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}"
TOKEN = rf"[\w--[{_UNSPACED}\u{{fe0f}}\u{{200d}}]]+|[!?\p{{Extended_Pictographic}}{_UNSPACED}]"
# In fewer rows than this, even a word that occurs once is a good part of what there is to learn from.
FEW_ROWS = 1000


@dataclass(frozen=True, eq=False)
class TextVectoriser:
    terms: str
    vocabulary: list[str]
    scaler: Scaler

    @classmethod
    def fit_transform(cls, texts: pl.Series, terms: str) -> tuple["TextVectoriser", sp.csr_array]:
        rows, tokens = _tokenise(texts)
        seen = tokens.unique().sort()
        counts = _count(rows, tokens, pl.Enum(seen), len(texts))
        kept = np.flatnonzero(
            np.bincount(counts.indices, minlength=len(seen)) >= (1 if len(texts) < FEW_ROWS else 2)
        )
        counts = counts[:, kept]
        scaler = Scaler.fit(counts, "tfidf")
        return cls(terms, seen.gather(kept).to_list(), scaler), scaler.transform(counts)

    def transform(self, texts: pl.Series) -> sp.csr_array:
        return self.scaler.transform(_count(*_tokenise(texts), self._index, len(texts)))

    @cached_property
    def _index(self) -> pl.Enum:
        return pl.Enum(self.vocabulary)


def _tokenise(texts: pl.Series) -> tuple[np.ndarray, pl.Series]:
    lists = texts.fill_null("").str.normalize("NFKC").str.to_lowercase().str.extract_all(TOKEN)
    return np.repeat(np.arange(len(texts)), lists.list.len().to_numpy()), lists.explode(empty_as_null=False)


def _count(rows: np.ndarray, tokens: pl.Series, index: pl.Enum, height: int) -> sp.csr_array:
    found = tokens.cast(index, strict=False).to_physical().cast(pl.Int32).fill_null(-1).to_numpy()
    known = found >= 0
    ones = np.ones(known.sum(), np.float32)
    return canonical(
        from_rows(np.bincount(rows[known], minlength=height), found[known], ones, len(index.categories))
    )
