"""The reranker: a small network that learns from held-out evidence how likely each candidate label is."""

import numpy as np

from labelgrove.numeric.threads import map_threads
from labelgrove.train.network import Network

FEWEST_TAGS = 2000  # among the held-out candidates; with fewer, the weighted average is used
HIDDEN, EPOCHS, RATE, BATCH = 64, 8, 0.005, 256
WRONG_PER_RIGHT = 8  # how many wrong candidates an epoch draws for each right one


def fit_reranker(
    details: np.ndarray, truth: np.ndarray, seed: int, threads: int = 1
) -> tuple[Network, np.ndarray]:
    """The reranker, and log-odds for these rows that do not flatter it.

    One network is fitted on each half of the rows, and scores the other half. The reranker is their mean.
    """
    halves = [slice(0, None, 2), slice(1, None, 2)]
    networks = map_threads(
        lambda half: _fit(details[half], truth[half], np.random.default_rng([seed, half.start])),
        halves,
        threads,
    )
    log_odds = np.empty(truth.shape)
    for network, other in zip(networks, halves[::-1], strict=True):
        log_odds[other] = network.log_odds(details[other])[..., 0]
    first, first_bias, second, second_bias = zip(
        *(vars(network).values() for network in networks), strict=True
    )
    mean = Network(
        np.hstack(first), np.hstack(first_bias), np.vstack(second) / 2, np.mean(second_bias, axis=0)
    )
    return mean, log_odds


def _fit(details: np.ndarray, truth: np.ndarray, random: np.random.Generator) -> Network:
    A, y = details.reshape(-1, details.shape[-1]), truth.ravel()
    mean, spread = A.mean(axis=0, dtype=float), A.std(axis=0, dtype=float) + 1e-2
    A = ((A - mean) / spread).astype(np.float32)
    drawn = min(1.0, WRONG_PER_RIGHT * (y.sum() + 1) / len(y))

    def epoch() -> tuple[np.ndarray, np.ndarray]:
        pairs = random.permutation(np.flatnonzero(y | (random.random(len(y)) < drawn)))
        return A[pairs], y[pairs, None]

    network = Network.start(
        A.shape[1], A.shape[1] ** -0.5, HIDDEN, np.array([1 / (1 + WRONG_PER_RIGHT)]), random
    )
    network.descend((epoch() for _ in range(EPOCHS)), EPOCHS, RATE, BATCH, 1.0, random)
    # Undo the standardising, and the drawing of fewer wrong candidates than there are.
    first = network.first / spread[:, None]
    arrays = first, network.first_bias - mean @ first, network.second, network.second_bias + np.log(drawn)
    return Network(*(array.astype(np.float32) for array in arrays))
