"""Texts as runs of four characters, in which a word is found whatever its ending or the compound it is in."""

import re
from typing import NamedTuple
from unicodedata import normalize

import numpy as np

from labelgrove.features.tokens import SPACE, ByCharacter, tokenise
from labelgrove.numeric.arrays import join_pointers
from labelgrove.numeric.compilation import compiled

MOST_CHARACTERS = 20_000  # that are read of a text
_DROPPED = 1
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
    pieces = tokenise([text[:MOST_CHARACTERS] for text in texts])
    ptr, keys, at_edge = zip(*(_runs(ptr, _plain(characters)) for ptr, characters in pieces), strict=True)
    return Runs(join_pointers(ptr), np.concatenate(keys), np.concatenate(at_edge))


@ByCharacter
def _plain(characters: list[str]) -> list[int]:
    bare = (normalize("NFC", re.sub("[\u0300-\u036f!?]", "", normalize("NFD", one))) for one in characters)
    return [ord(one[0].replace("_", " ")) if one else _DROPPED for one in bare]


@compiled
def _runs(text_ptr: np.ndarray, characters: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    keys, at_edge = np.empty(2 * len(characters), np.uint64), np.empty(2 * len(characters), np.bool_)
    ptr, shift, count = np.zeros(len(text_ptr), np.int64), np.uint64(16), 0
    for text in range(len(text_ptr) - 1):
        run, length, since_space = np.uint64(SPACE << 16 | SPACE), 2, 0
        for character in characters[text_ptr[text] : text_ptr[text + 1]]:
            for _ in range(2 * (since_space > 0) if character == SPACE else int(character != _DROPPED)):
                run, length = run << shift ^ np.uint64(character), length + 1
                since_space = 0 if character == SPACE else since_space + 1
                if length >= 4:
                    keys[count], at_edge[count] = run * _MIXER, since_space < 4
                    count += 1
        ptr[text + 1] = count
    return ptr, keys[:count], at_edge[:count]
