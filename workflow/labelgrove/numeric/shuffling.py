"""A shuffle for compiled functions, which gives the same order on every machine."""

import numpy as np

from labelgrove.numeric.compilation import compiled


@compiled
def shuffle(items: np.ndarray, state: int) -> int:
    """Shuffle in place, and return the generator's next state."""
    for i in range(len(items) - 1, 0, -1):
        state = state * 6364136223846793005 + 1442695040888963407
        j = (state >> 32 & 0xFFFFFFFF) * (i + 1) >> 32
        items[i], items[j] = items[j], items[i]
    return state
