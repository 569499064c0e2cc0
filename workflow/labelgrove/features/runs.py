"""Texts as runs of four characters, in which a word is found whatever its ending or the compound it is in."""

from typing import NamedTuple

import numpy as np
import polars as pl

from labelgrove.features.terms import tokenise
from labelgrove.numeric.arrays import pointers
from labelgrove.numeric.compilation import compiled

_SPACE = np.uint64(32)
_MIXER = np.uint64(0x9E3779B97F4A7C15)  # it is odd, so that different runs keep different keys


class Runs(NamedTuple):
    """Text i has the runs keys[ptr[i]:ptr[i + 1]], in their order."""

    ptr: np.ndarray
    keys: np.ndarray
    at_edge: np.ndarray  # does the run hold the start or the end of a word?


def runs_of(texts: list[str] | np.ndarray) -> Runs:
    """Case, accents and punctuation are dropped, and words are two spaces apart.

    So a run spans at most one character of each of two words. In a script without spaces every character
    is a word, and the runs are its single characters and their pairs.
    """
    tokens = tokenise(pl.Series(list(texts), dtype=pl.String))
    words = tokens.spellings.str.normalize("NFD").str.replace_all(r"[\u{300}-\u{36f}!?]", "")
    words = words.str.normalize("NFC").str.replace_all("_", "  ", literal=True)
    characters = np.frombuffer("".join(words.to_list()).encode("utf-32-le"), np.uint32)
    word_ptr = pointers(words.str.len_chars().to_numpy())
    return Runs(*_runs(pointers(tokens.counts), tokens.codes.astype(np.int32), word_ptr, characters.copy()))


@compiled
def _runs(
    text_ptr: np.ndarray, words: np.ndarray, word_ptr: np.ndarray, characters: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    size = 0
    for word in words:
        size += word_ptr[word + 1] - word_ptr[word] + 2
    ptr, keys, at_edge = (
        np.zeros(len(text_ptr), np.int64),
        np.empty(size, np.uint64),
        np.empty(size, np.bool_),
    )
    shift, count = np.uint64(16), 0
    for text in range(len(text_ptr) - 1):
        run, length, since_space = _SPACE << shift | _SPACE, 2, 0
        for word in words[text_ptr[text] : text_ptr[text + 1]]:
            start, end = word_ptr[word], word_ptr[word + 1]
            for at in range(start, end + 2 * (end > start)):
                character = np.uint64(characters[at]) if at < end else _SPACE
                run, length = run << shift ^ character, length + 1
                since_space = 0 if character == _SPACE else since_space + 1
                if length >= 4:
                    keys[count], at_edge[count] = run * _MIXER, since_space < 4
                    count += 1
        ptr[text + 1] = count
    return ptr, keys[:count], at_edge[:count]
