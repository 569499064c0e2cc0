"""Find the words, word pairs and character runs of tokenised texts, and number them by a hash of each."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from labelgrove.features.tokens import SPACE, Spelled
from labelgrove.numeric.compilation import compiled

RUN_LENGTH = 4


class Terms(NamedTuple):
    """Each occurrence of a term: its text, where in the characters it starts and stops, and its hash."""

    texts: np.ndarray
    starts: np.ndarray
    stops: np.ndarray
    keys: np.ndarray

    @classmethod
    def of(cls, tokens: Spelled, kind: str) -> "Terms":
        texts, starts, stops = _find(*tokens, {"words": 1, "pairs": 2, "characters": 0}[kind])
        return cls(texts, starts, stops, _hash(tokens.characters, starts, stops))


class Numbering:
    """A hash table that numbers terms as they come. In practice, no two share a 64-bit hash."""

    def __init__(self, terms: Sequence[str] = ()) -> None:
        ptr, characters = Spelled.of(terms)
        self._slots, self._keys, self.count = np.zeros(0, np.int32), np.zeros(0, np.uint64), 0
        self.add(_hash(characters, ptr[:-1], ptr[1:]))

    def find(self, keys: np.ndarray) -> np.ndarray:
        """The number of each term, or -1."""
        return _number(keys, self._slots, self._keys, self.count, False)[0]

    def add(self, keys: np.ndarray) -> np.ndarray:
        """The number of each term. A new one gets the next."""
        if self.count + len(keys) >= len(self._keys):
            size, known = 2 ** (self.count + len(keys)).bit_length(), self._keys[: self.count]
            self._slots, self._keys = np.full(2 * size, -1, np.int32), np.empty(size, np.uint64)
            _number(known, self._slots, self._keys, 0, True)
        numbers, self.count = _number(keys, self._slots, self._keys, self.count, True)
        return numbers


@compiled
def _find(ptr: np.ndarray, characters: np.ndarray, words: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """A term is so many `words`, or with 0 a run of characters.

    A run may include the spaces around its token. A token that is too short is one run.
    """
    spaces, found = np.empty(len(characters), np.int64), np.empty((3, len(characters)), np.int64)
    count = 0
    for text in range(len(ptr) - 1):
        n_spaces, first = 0, count
        for at in range(ptr[text], ptr[text + 1]):
            spaces[n_spaces] = at
            n_spaces += characters[at] == SPACE
        for token in range(n_spaces - max(words, 1)):
            before, after = spaces[token], spaces[token + max(words, 1)]
            if words:
                found[1, count], found[2, count] = before + 1, after
                count += 1
            else:
                for start in range(before, max(before, after + 1 - RUN_LENGTH) + 1):
                    found[1, count], found[2, count] = start, min(start + RUN_LENGTH, after + 1)
                    count += 1
        for term in range(first, count):
            found[0, term] = text
    return found[0, :count], found[1, :count], found[2, :count]


@compiled
def _hash(characters: np.ndarray, starts: np.ndarray, stops: np.ndarray) -> np.ndarray:
    keys = np.empty(len(starts), np.uint64)
    for term in range(len(starts)):
        key = np.uint64(0xCBF29CE484222325)
        for at in range(np.uint64(starts[term]), np.uint64(stops[term])):
            key = (key ^ characters[at]) * np.uint64(0x9E3779B97F4A7C15)
            key ^= key >> np.uint64(32)
        keys[term] = key
    return keys


@compiled
def _number(
    keys: np.ndarray, slots: np.ndarray, known: np.ndarray, count: int, add: bool
) -> tuple[np.ndarray, int]:
    """`slots` holds numbers, or -1 where it is free. The first `count` of `known` are their keys."""
    numbers, mask = np.empty(len(keys), np.int32), np.uint64(len(slots) - 1)
    for i, key in enumerate(keys):
        slot = key >> np.uint64(32) & mask
        while slots[slot] >= 0 and known[slots[slot]] != key:
            slot = (slot + np.uint64(1)) & mask
        if add and slots[slot] < 0:
            slots[slot], known[count] = count, key
            count += 1
        numbers[i] = slots[slot]
    return numbers, count
