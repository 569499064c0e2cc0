"""Fast RAkEL's beta, by cross-validation inside the training rows."""

import operator
from collections.abc import Sequence
from functools import partial, reduce

import numpy as np
import scipy.sparse as sp

from labelgrove.combine.model import Candidate, by_chunk
from labelgrove.combine.voting import Voting
from labelgrove.tune.objective import Counts, middle_of_best

BETAS = (
    0.025,
    0.05,
    0.075,
    0.1,
    0.125,
    0.15,
    0.175,
    0.2,
    0.25,
    0.3,
    0.35,
    0.4,
    0.45,
    0.5,
    0.55,
    0.6,
    0.7,
    0.8,
)


def choose_beta(
    folds: Sequence[tuple[Voting, sp.csr_array, sp.csr_array]], metric: str, threshold: float, threads: int
) -> tuple[float, list[Candidate]]:
    """Each fold is a model and the features and labels of the rows that it did not see."""

    def outcomes(voting: Voting, Y: sp.csr_array, chunk: sp.csr_array, rows: slice) -> list[Counts]:
        truth = Y[rows]
        return [
            Counts.of(found.rows, found.columns, truth) for found in voting.above_for(chunk, threshold, BETAS)
        ]

    pieces = [
        piece
        for voting, X, Y in folds
        for piece in by_chunk(voting, partial(outcomes, voting, Y), X, threads)
    ]
    scores = np.array([reduce(operator.add, counts).score(metric) for counts in zip(*pieces, strict=True)])
    best = middle_of_best(scores)
    return BETAS[best], [
        Candidate("beta", str(b), metric, float(scores[i]), i == best) for i, b in enumerate(BETAS)
    ]
