"""The Friedman test and Nemenyi's critical difference, for comparing methods over data sets."""

from typing import NamedTuple

import numpy as np

ALPHA = 0.05


class Friedman(NamedTuple):
    mean_ranks: np.ndarray
    statistic: float
    p_value: float
    critical_difference: float


def ranks_of(scores: np.ndarray) -> np.ndarray:
    """`scores` is data sets x methods, and higher is better. Rank 1 is the best; ties share their ranks."""
    from scipy import stats  # it is slow to import, and a report on one data set does not need it

    return stats.rankdata(-scores, axis=1)


def friedman(scores: np.ndarray) -> Friedman:
    """Unlike scipy's `friedmanchisquare`, this also takes two methods, and methods that always tie."""
    from scipy import stats

    (n, k), ranks = scores.shape, ranks_of(scores)
    centred = ranks - (k + 1) / 2
    # Dividing by the ranks' observed variance corrects for ties.
    variance = (centred**2).sum()
    statistic = float((k - 1) * (centred.sum(axis=0) ** 2).sum() / variance if variance else 0)
    difference = stats.studentized_range.ppf(1 - ALPHA, k, np.inf) * np.sqrt(k * (k + 1) / (12 * n))
    return Friedman(ranks.mean(axis=0), statistic, float(stats.chi2.sf(statistic, k - 1)), float(difference))


def cliques(sorted_ranks: list[float], critical_difference: float) -> list[tuple[int, int]]:
    """The first and last place of each longest run of methods that the test cannot tell apart."""
    runs: list[tuple[int, int]] = []
    for first, rank in enumerate(sorted_ranks):
        last = sum(other - rank < critical_difference for other in sorted_ranks) - 1
        if last > first and (not runs or last > runs[-1][1]):
            runs.append((first, last))
    return runs
