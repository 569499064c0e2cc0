"""Count the words, word pairs and character runs of texts."""

from dataclasses import dataclass

import numpy as np
import polars as pl
import scipy.sparse as sp

from labelgrove.ingest.cells import UNSPACED
from labelgrove.numeric.arrays import canonical, from_rows

# A word, or one emoji, ! or ?. Scripts without spaces give a token for each character.
TOKEN = rf"[\w--[{UNSPACED}\u{{fe0f}}\u{{200d}}]]+|[!?\p{{Extended_Pictographic}}{UNSPACED}]"
RUN_LENGTH = 4
# Texts are split this many at a time, since a token takes four times the memory of its number.
SLICE_ROWS = 20_000


@dataclass(frozen=True)
class Tokens:
    """The tokens of all texts in order, as positions in `spellings`. Text i has `counts[i]` of them."""

    codes: np.ndarray
    counts: np.ndarray
    spellings: pl.Series


def tokenise(texts: pl.Series) -> Tokens:
    # Normalising and matching are slow, so they see each distinct space-separated chunk only once.
    chunks = _encode(texts.fill_null(""), " ")
    words = chunks.spellings.str.normalize("NFKC").str.to_lowercase().str.extract_all(TOKEN)
    within = _encode(words, None)
    lengths = within.counts[chunks.codes]
    codes = within.codes[np.repeat(_starts(within.counts)[chunks.codes], lengths) + _offsets(lengths)]
    # Even an empty text has one chunk, as reduceat requires.
    counts = np.add.reduceat(lengths, _starts(chunks.counts)) if len(texts) else chunks.counts
    return Tokens(codes, counts, within.spellings)


def count_terms(tokens: Tokens, kind: str) -> tuple[sp.csr_array, pl.Series]:
    """A texts x terms matrix of counts, and the terms. `kind` is words, pairs or characters."""
    if kind == "pairs":
        return _count_pairs(tokens)
    if kind == "words":
        return _count(tokens), tokens.spellings
    padded = " " + tokens.spellings + " "
    counts = np.maximum(padded.str.len_chars().to_numpy().astype(np.int64) - RUN_LENGTH + 1, 1)
    pieces = padded.gather(np.repeat(np.arange(len(padded)), counts))
    runs = _encode(pieces.str.slice(pl.Series(_offsets(counts)), RUN_LENGTH).implode(), None)
    return canonical(_count(tokens) @ _count(Tokens(runs.codes, counts, runs.spellings))), runs.spellings


def _count_pairs(tokens: Tokens) -> tuple[sp.csr_array, pl.Series]:
    second = np.flatnonzero(_offsets(tokens.counts) > 0)
    width = max(len(tokens.spellings), 1)
    keys = tokens.codes[second - 1].astype(np.int64) * width + tokens.codes[second]
    pairs, codes = np.unique(keys, return_inverse=True)
    spellings = tokens.spellings.gather(pairs // width) + " " + tokens.spellings.gather(pairs % width)
    return _count(Tokens(codes, np.maximum(tokens.counts - 1, 0), spellings)), spellings


def _count(tokens: Tokens) -> sp.csr_array:
    ones = np.ones(len(tokens.codes), np.float32)
    counts = from_rows(tokens.counts, tokens.codes.astype(np.int32), ones, len(tokens.spellings))
    counts.sum_duplicates()
    return counts


def _encode(column: pl.Series, separator: str | None) -> Tokens:
    """The items of a column of lists, or of texts that `separator` splits into lists."""
    dtype = pl.Categorical(pl.Categories.random())
    items, counts = [pl.Series(dtype=dtype)], [np.zeros(0, np.int32)]
    for start in range(0, len(column), SLICE_ROWS):
        lists = column.slice(start, SLICE_ROWS)
        lists = lists.str.split(separator) if separator else lists
        items.append(lists.explode(empty_as_null=False).cast(dtype))
        counts.append(lists.list.len().to_numpy().astype(np.int32))
    coded = pl.concat(items)
    codes = coded.to_physical().to_numpy()
    # Each code's spelling is read from one of the positions where it occurs.
    position = np.zeros(int(codes.max()) + 1 if len(codes) else 0, np.int64)
    position[codes] = np.arange(len(codes))
    return Tokens(codes, np.concatenate(counts), coded.gather(position).cast(pl.String))


def _starts(counts: np.ndarray) -> np.ndarray:
    return np.cumsum(counts) - counts


def _offsets(counts: np.ndarray) -> np.ndarray:
    """0, 1, ..., count - 1 for each count in turn."""
    return np.arange(counts.sum()) - np.repeat(_starts(counts), counts)
