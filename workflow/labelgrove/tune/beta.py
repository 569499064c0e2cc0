"""Fast RAkEL's beta, by cross-validation inside the training rows."""

import operator
from collections.abc import Sequence
from functools import partial, reduce

import numpy as np
import scipy.sparse as sp

from labelgrove.combine.model import Candidate, Choices, by_chunk
from labelgrove.combine.scores import Scores
from labelgrove.combine.voting import Ensemble
from labelgrove.tune.objective import Counts, middle_of_best

BETAS = (*(step / 40 for step in range(1, 8)), *(step / 20 for step in range(4, 13)), 0.7, 0.8)


Folds = Sequence[tuple[Ensemble, sp.csr_array, sp.csr_array]]


def choose_beta(folds: Folds, metric: str, threshold: float, threads: int) -> Choices:
    """Each fold is a scorer, with the features and the labels of the rows that its router did not see."""
    scores = _scores(folds, BETAS, metric, threshold, threads)
    best = middle_of_best(scores)
    tried = [Candidate("beta", str(b), metric, float(scores[i]), i == best) for i, b in enumerate(BETAS)]
    return Choices(BETAS[best], candidates=tried)


def estimate_beta(folds: Folds, metric: str, threshold: float, threads: int) -> float:
    """As `choose_beta`, for members that have seen some of those rows.

    That favours a low beta, so the highest beta that comes within 1% of the best score is taken.
    """
    # The lowest betas select so many members that they are tried only if the choice falls next to them.
    for betas in BETAS[2:], BETAS:
        scores = _scores(folds, betas, metric, threshold, threads)
        if chosen := np.flatnonzero(scores >= 0.99 * scores.max())[-1]:
            break
    return betas[chosen]


def _scores(folds: Folds, betas: Sequence[float], metric: str, threshold: float, threads: int) -> np.ndarray:
    def predictions(voting: Ensemble, chunk: sp.csr_array, rows: slice) -> list[Scores]:
        found = voting.above_for(chunk, threshold, betas)
        return [one._replace(rows=one.rows + (rows.start or 0)) for one in found]

    def outcomes(voting: Ensemble, X: sp.csr_array, Y: sp.csr_array) -> list[Counts]:
        chunks = by_chunk(voting, partial(predictions, voting), X, threads)
        return [Counts.of(*Scores.join(parts)[:2], Y) for parts in zip(*chunks, strict=True)]

    by_beta = zip(*(outcomes(*fold) for fold in folds), strict=True)
    return np.array([reduce(operator.add, counts).score(metric) for counts in by_beta])
