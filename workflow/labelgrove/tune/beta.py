"""Fast RAkEL's beta, by cross-validation inside the training rows."""

import operator
from collections.abc import Sequence
from functools import partial, reduce

import numpy as np
import scipy.sparse as sp

from labelgrove.combine.model import Candidate, Choices, by_chunk
from labelgrove.combine.voting import Ensemble
from labelgrove.tune.objective import Counts, middle_of_best

BETAS = (*(step / 40 for step in range(1, 8)), *(step / 20 for step in range(4, 13)), 0.7, 0.8)


def choose_beta(
    folds: Sequence[tuple[Ensemble, sp.csr_array, sp.csr_array]], metric: str, threshold: float, threads: int
) -> Choices:
    """Each fold is a scorer, with the features and the labels of the rows that its router did not see."""

    def outcomes(voting: Ensemble, Y: sp.csr_array, chunk: sp.csr_array, rows: slice) -> list[Counts]:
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
    tried = [Candidate("beta", str(b), metric, float(scores[i]), i == best) for i, b in enumerate(BETAS)]
    return Choices(BETAS[best], candidates=tried)
