"""The Friedman test and Nemenyi's critical difference, for comparing methods over data sets."""

from typing import NamedTuple

import numpy as np

ALPHA = 0.05


class Friedman(NamedTuple):
    mean_ranks: np.ndarray
    statistic: float
    p_value: float
    critical_difference: float


def friedman(scores: np.ndarray) -> Friedman:
    """`scores` is data sets x methods, and higher is better. Rank 1 is the best; ties share their ranks."""
    # Imported here because most reports have too few data sets to pay for it.
    from scipy.special import chdtrc

    n, k = scores.shape
    own, other = scores[:, :, None], scores[:, None, :]
    ranks = (other > own).sum(axis=2) + ((other == own).sum(axis=2) + 1) / 2
    centred = ranks - (k + 1) / 2
    # Dividing by the ranks' observed variance corrects for ties.
    variance = (centred**2).sum()
    statistic = (k - 1) * (centred.sum(axis=0) ** 2).sum() / variance if variance else 0.0
    difference = _range_quantile(k) * np.sqrt(k * (k + 1) / (12 * n))
    return Friedman(ranks.mean(axis=0), float(statistic), float(chdtrc(k - 1, statistic)), float(difference))


def _range_quantile(k: int) -> float:
    """The 1 − α quantile of the range of k standard normals. scipy.stats has it, but imports slowly."""
    from scipy.special import ndtr

    z, widths = np.linspace(-8, 8, 161), np.linspace(2, 9, 701)
    within = (ndtr(z) - ndtr(z - widths[:, None])) ** (k - 1)
    probability = k * np.trapezoid(within * np.exp(-(z**2) / 2) / np.sqrt(2 * np.pi), z)
    return float(np.interp(1 - ALPHA, probability, widths))


def cliques(sorted_ranks: list[float], critical_difference: float) -> list[tuple[int, int]]:
    """The first and last place of each longest run of methods that the test cannot tell apart."""
    runs: list[tuple[int, int]] = []
    for first, rank in enumerate(sorted_ranks):
        last = sum(other - rank < critical_difference for other in sorted_ranks) - 1
        if last > first and (not runs or last > runs[-1][1]):
            runs.append((first, last))
    return runs
