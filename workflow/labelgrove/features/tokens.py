"""Write texts as their tokens, in an array of characters that compiled code can read.

One text and a million take the same path, which starts no thread.
"""

import sys
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from labelgrove.ingest.cells import UNSPACED
from labelgrove.numeric.arrays import pointers
from labelgrove.numeric.compilation import compiled

# A token is a word, or one emoji, ! or ?. Scripts without spaces give a token for each character.
_IN_WORD = rf"[\w--[{UNSPACED}\u{{fe0f}}\u{{200d}}]]"
_ALONE = rf"[!?\p{{Extended_Pictographic}}{UNSPACED}]"
TOKEN = f"{_IN_WORD}+|{_ALONE}"
SPACE = 32
_BETWEEN, _LETTER, _TOKEN = 1, 2, 3
_ROWS_AT_ONCE, _CHARACTERS_AT_ONCE = 128, 2**17  # few enough for the arrays to stay in the CPU's cache


class Spelled(NamedTuple):
    """Text i is characters[ptr[i]:ptr[i + 1]]."""

    ptr: np.ndarray
    characters: np.ndarray  # code points

    @classmethod
    def of(cls, texts: Sequence[str]) -> "Spelled":
        characters = np.frombuffer(bytearray("".join(texts), "utf-32-le"), np.uint32)
        return cls(pointers(list(map(len, texts))), characters)


class ByCharacter:
    """A positive number for each character, which `describe` gives when the character is first seen."""

    def __init__(self, describe: Callable[[list[str]], Any]) -> None:
        self._describe, self._table = describe, np.zeros(sys.maxunicode + 1, np.uint32)

    def __call__(self, characters: np.ndarray) -> np.ndarray:
        while not (found := self._table.take(characters)).all():
            new = np.unique(characters[found == 0])
            self._table[new] = self._describe(list(map(chr, new)))
        return found


@ByCharacter
def _roles(characters: list[str]) -> np.ndarray:
    matches = [pl.Series(characters).str.contains(pattern).to_numpy() for pattern in (_IN_WORD, _ALONE)]
    return np.select(matches, [_LETTER, _TOKEN], _BETWEEN)


def tokenise(texts: Any) -> Iterator[Spelled]:
    """Some texts at a time, each as its tokens in lower case, with a space before, between and after them.

    There is always a piece, if only an empty one.
    """
    piece, size = list[str](), 0
    for start in range(0, len(texts), _ROWS_AT_ONCE):
        for text in texts[start : start + _ROWS_AT_ONCE] if len(texts) > _ROWS_AT_ONCE else texts:
            if size > _CHARACTERS_AT_ONCE:
                yield _tokens_of(piece)
                piece, size = [], 0
            piece.append(unicodedata.normalize("NFKC", text or "").lower())
            size += len(piece[-1]) + 1
    yield _tokens_of(piece)


def _tokens_of(texts: list[str]) -> Spelled:
    ptr, characters = Spelled.of(texts)
    return Spelled(*_separate(ptr, characters, _roles(characters)))


@compiled
def _separate(ptr: np.ndarray, characters: np.ndarray, roles: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    result, new_ptr, end = np.empty(2 * (len(characters) + len(ptr)), np.uint32), np.zeros_like(ptr), 0
    for text in range(len(ptr) - 1):
        before = _BETWEEN
        for at in range(ptr[text], ptr[text + 1]):
            # Both are always written, and kept by moving `end`, since a branch would often be mispredicted.
            role, result[end] = roles[at], SPACE
            end += (role == _TOKEN) | ((role == _LETTER) & (before != _LETTER))
            result[end], before = characters[at], role
            end += role != _BETWEEN
        result[end] = SPACE
        new_ptr[text + 1] = end = end + 1
    return new_ptr, result[:end]
