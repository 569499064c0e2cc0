"""`auto`: a short, deterministic search on held-out training rows, and an average of what it finds."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

import numpy as np
import scipy.sparse as sp

from labelgrove.combine.average import Average, evidence, reranked
from labelgrove.combine.model import Candidate, Choices, Model
from labelgrove.errors import DataError
from labelgrove.features.scaling import suitable_scalings
from labelgrove.methods import pipeline
from labelgrove.methods.search import Search, Tried, climb
from labelgrove.methods.settings import AutoSettings
from labelgrove.numeric.arrays import mostly_zero
from labelgrove.numeric.threads import serial_blas
from labelgrove.train.network import Network
from labelgrove.tune.calibration import calibrate
from labelgrove.tune.stacking import fit_weights

C_VALUES = (0.03, 0.1, 0.3, 1.0, 3.0, 10.0, 30.0)
FLAT_WORK = 1e10  # labels x non-zero features, past which binary relevance gives way to trees
KERNEL_WORK = 2e10  # rows x landmarks^2
NEIGHBOUR_WORK = 2e6  # multiplications to compare one row with all others
WORTH_KEEPING = 0.85  # of the best candidate's score


def fit(settings: AutoSettings, X: sp.csr_array, Y: sp.csr_array, threads: int = 1) -> Model:
    if X.shape[0] < 2:
        raise DataError("auto chooses on held-out rows, so it needs at least two rows.")
    with serial_blas():
        search = Search(settings, X, Y, threads)
        found = _explore(search, X, Y)
        members = [tried for tried in found if tried.score >= WORTH_KEEPING * _best(found).score]

        rankings = [member.ranking for member in members]
        calibrations = [calibrate(ranking, search.truth) for ranking in rankings]
        label_rows = np.bincount(Y.indices, minlength=Y.shape[1])
        labels, columns = evidence(rankings, calibrations, label_rows, search.truth)
        weights = fit_weights(labels, columns, search.truth, len(members))
        ranking = reranked(labels, columns, weights, search.depth)
        view = search.view(members[0].scaling)[0]
        average = Average(
            view, [member.refit() for member in members], calibrations, label_rows, weights, search.depth
        )

    score, thresholds = search.judge(ranking)
    name = (
        f"{'average' if len(members) > 1 else 'calibrated'}: {' + '.join(member.name for member in members)}"
    )
    candidates = [
        Candidate("model", tried.name, settings.metric, tried.score, False) for tried in search.tried
    ]
    candidates.append(Candidate("model", name, settings.metric, score, True))
    choices = Choices(
        thresholds=thresholds, calibration=calibrate(ranking, search.truth), candidates=candidates
    )
    return replace(pipeline.finish(settings, average, choices, X.shape[1], Y), depth=search.depth)


def _explore(search: Search, X: sp.csr_array, Y: sp.csr_array) -> list[Tried]:
    """The best of each family of models that suits the data's size."""
    (n_rows, n_features), n_labels = X.shape, Y.shape[1]
    flat = n_labels * X.nnz <= FLAT_WORK and n_labels <= 2000
    linear = cache(search.flat if flat else search.tree)

    start = 0.3 if flat else 1.0
    scaling = _best([linear(scaling, start) for scaling in suitable_scalings(X)]).scaling
    best = climb(lambda C: linear(scaling, C), C_VALUES, start)
    found = [best]
    if n_labels > 32:  # trees err differently from flat models, and from each other
        seeds = range(1) if flat else range(1, 3)
        found += [search.tree(scaling, max(best.penalty, 0.3), seed) for seed in seeds]

    landmarks = min(n_rows, int((KERNEL_WORK / n_rows) ** 0.5))
    wide = mostly_zero(X) and n_features > 4 * landmarks  # too wide for a sample of rows to span
    if flat and (landmarks == n_rows or (landmarks >= 300 and not wide)):
        found.append(search.kernel(scaling, landmarks))
    if flat and Network.suits(X, Y):
        found.append(search.network(scaling))
    if flat and wide:
        found.append(search.reweighted(scaling, max(best.penalty, 0.3)))
    if mostly_zero(X):
        found.append(search.profiles(scaling))
        work = np.square(np.bincount(X.indices), dtype=float).sum() / n_rows
        if search.settings.keep_rows and work <= NEIGHBOUR_WORK:
            found.append(search.neighbours(scaling))
    return found


def _best(candidates: Sequence[Tried]) -> Tried:
    return max(candidates, key=lambda tried: tried.score)
