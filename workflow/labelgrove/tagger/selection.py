"""Decide which tags each row gets, and which of them a person should look at first."""

from typing import Any, NamedTuple

import numpy as np

from labelgrove.combine.model import Model, passes, rank
from labelgrove.errors import ModelError


class Tags(NamedTuple):
    """One entry for each tag, by row. Within a row the accepted ones come first, each kind best first."""

    rows: np.ndarray
    labels: np.ndarray
    scores: np.ndarray
    accepted: np.ndarray  # the others are for review

    def ordered(self) -> "Tags":
        order = np.lexsort((-self.scores, ~self.accepted, self.rows))
        return Tags(*(column[order] for column in self))


def usual_tags(model: Model, X: Any, top_k: int | None, threads: int) -> Tags:
    """Each row's best `top_k` labels, or else those that pass the model's thresholds."""
    rows, labels, scores = (
        model.predicted(X, threads) if top_k is None else model.top(X, top_k, threads).flat()
    )
    return Tags(rows, labels, scores, np.ones(len(rows), bool)).ordered()


def precise_tags(
    model: Model, X: Any, top_k: int | None, cutoffs: np.ndarray, blank: np.ndarray, threads: int
) -> Tags:
    """Accept the tags above their `cutoffs`, and leave the rest of the usual tags for review.

    A `blank` row has nothing that the model knows. It gets no accepted tag, and at least one for review.
    """
    ranking = rank(model.scorer, X, min(max(model.depth, top_k or 0), model.n_labels), threads)
    ranking = ranking.take(np.arange(X.shape[0]), top_k)
    accepted = passes(ranking, cutoffs, False) & ~blank[:, None]
    # The usual tags are the best `top_k`, or else those above the tuned thresholds or the fixed one.
    thresholds = model.choices.thresholds
    if top_k or thresholds is None:
        thresholds = np.full(model.n_labels, -np.inf if top_k else model.threshold)
    shown = accepted | passes(ranking, thresholds, model.at_least_one)
    shown[:, 0] |= blank
    rows, labels, scores = ranking.flat().where(shown.ravel())
    return Tags(rows, labels, model.calibrated(scores), accepted[shown]).ordered()


def cutoffs_for(model: Model, precision: float) -> np.ndarray:
    if model.choices.cutoffs is None:
        raise ModelError(
            "This model has no held-out figures, which `min_precision` needs. Fit it again with `auto`, or "
            "give its method `threshold: global` or `calibrate: true`."
        )
    return model.choices.cutoffs.thresholds(precision, model.n_labels)
