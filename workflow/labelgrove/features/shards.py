"""Cut texts into the shards that are encoded one by one, and find each text's vector again."""

import hashlib
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from labelgrove.features.encoder import Texts, beginnings

SHARD_TOKENS = 400_000  # A shard's average size, which takes a small encoder a few minutes on one core.


class Encoded(NamedTuple):
    keys: np.ndarray  # see `keys_of`
    vectors: np.ndarray


def keys_of(texts: Sequence[str]) -> np.ndarray:
    return np.array([hashlib.blake2b(text.encode(), digest_size=16).digest() for text in texts], "S16")


def tokens_in(texts: Sequence[str], tokens: int) -> np.ndarray:
    """Guess each text's number of tokens from its bytes, up to `tokens`, so that no tokeniser is needed."""
    return np.minimum([2 + len(text.encode()) // 4 for text in texts], tokens)


def cut_shards(texts: Sequence[str], tokens: int) -> list[list[str]]:
    """Cut the distinct texts into shards, keeping their order.

    A text's own hash decides whether a shard ends with it. So adding or editing a few rows changes only
    the shards that they are in, and the others are not encoded again.
    """
    distinct = list(dict.fromkeys(beginnings(texts, tokens)))
    chances = keys_of(distinct).view("<u8")[::2] / 2.0**64
    shards: list[list[str]] = [[]]
    size = 0
    for text, length, chance in zip(distinct, tokens_in(distinct, tokens), chances, strict=True):
        shards[-1].append(text)
        size += length
        if size > 2 * SHARD_TOKENS or (size > SHARD_TOKENS / 2 and chance < 2 * length / SHARD_TOKENS):
            shards.append([])
            size = 0
    return [shard for shard in shards if shard]


def vectors_of(texts: Texts, tokens: int, shards: Sequence[Encoded]) -> np.ndarray:
    """texts x dimensions. Every text must be in one of the shards."""
    keys, vectors = map(np.concatenate, zip(*shards, strict=True))
    order, wanted = np.argsort(keys), keys_of(beginnings(texts, tokens))
    places = order.take(np.searchsorted(keys[order], wanted), mode="clip")
    if (keys[places] != wanted).any():
        raise KeyError("A text was not encoded.")
    return vectors[places]
