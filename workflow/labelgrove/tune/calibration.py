"""Turn scores into probabilities, by isotonic regression on held-out rankings."""

import numpy as np
import scipy.sparse as sp

from labelgrove.combine.scores import Ranking
from labelgrove.tune.objective import is_true

_BINS = 200
_SMALLEST_BIN = 30


def calibrate(ranking: Ranking, Y: sp.csr_array) -> np.ndarray:
    """2 x knots: ascending scores and their probabilities, to interpolate between."""
    from scipy.optimize import isotonic_regression

    rows, labels, scores = ranking.flat()
    # The few high scores matter most, so the bins are narrow at the top and widen towards zero.
    ranks = np.geomspace(1, 1 + len(scores) / _SMALLEST_BIN, _BINS).astype(int) * _SMALLEST_BIN
    edges = np.unique(np.sort(scores)[-ranks[ranks < len(scores)]])
    bins = np.searchsorted(edges, scores, side="right")
    size, hits, total = (np.bincount(bins, weights) for weights in (None, is_true(rows, labels, Y), scores))
    size, hits, total = size[size > 0], hits[size > 0], total[size > 0]

    fit = isotonic_regression(hits / size, weights=size)
    starts = fit.blocks[:-1]
    return _rising(np.add.reduceat(total, starts) / fit.weights, fit.x[starts])


def _rising(knots: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """Extend a calibration to all scores from 0 to 1. It rises strictly, so it keeps a ranking's order.

    Under the lowest knot, where most of a long ranking lies, it falls a little for each power of ten.
    """
    shares = 1e-7 + shares * (1 - 1e-6)
    if knots[0] > 0:
        powers = np.arange(40, 0, -1)
        knots = np.concatenate([[0], knots[0] * 10.0**-powers, knots])
        shares = np.concatenate([[0], shares[0] * (1 - powers / 50), shares])
    if knots[-1] < 1:
        knots, shares = np.append(knots, 1), np.append(shares, shares[-1] + 5e-7)
    return np.array([knots, shares])


def reliability(probabilities: Ranking, Y: sp.csr_array, n_bins: int = 20) -> dict[str, np.ndarray]:
    """For each bin of probability: its number of pairs, their mean probability, and how many are true."""
    rows, labels, values = probabilities.flat()
    bins = np.minimum(values * n_bins, n_bins - 1).astype(int)
    used, pairs = np.unique(bins, return_counts=True)
    total, hits = (np.bincount(bins, weights)[used] for weights in (values, is_true(rows, labels, Y)))
    return {"bin": used, "pairs": pairs, "probability": total / pairs, "hits": hits}
