"""Small loops that several compiled functions share."""

import numpy as np

from labelgrove.numeric.compilation import compiled
from labelgrove.numeric.lanes import load, lowest_bit, nonzero, zeros

_AT_ONCE = 32
_LANES = (0,) * _AT_ONCE


@compiled
def shuffle(items: np.ndarray, state: int) -> int:
    """Shuffle in place, in the same way on every machine, and return the generator's next state."""
    for i in range(len(items) - 1, 0, -1):
        state = state * 6364136223846793005 + 1442695040888963407
        j = (state >> 32 & 0xFFFFFFFF) * (i + 1) >> 32
        items[i], items[j] = items[j], items[i]
    return state


@compiled
def counters(limit: int) -> np.ndarray:
    """A count for each number below `limit`. They are float32, so that `counted` can read them as lanes."""
    return np.zeros(limit + -limit % _AT_ONCE, np.float32)


@compiled
def counted(counts: np.ndarray, most: int) -> tuple[np.ndarray, np.ndarray]:
    """The numbers whose count is not zero, of which there are at `most` so many, and the place of each.

    The places of all other numbers are left undefined.
    """
    numbers, places, n = np.empty(min(most, len(counts)), np.int32), np.empty(len(counts), np.uint32), 0
    for line in range(len(counts) // _AT_ONCE):
        left = nonzero(load(counts, line, zeros(_LANES)))
        while left:
            number, left = line * _AT_ONCE + lowest_bit(left), left & left - 1
            numbers[n], places[number] = number, n
            n += 1
    return numbers[:n], places
