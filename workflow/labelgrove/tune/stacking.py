"""The weights of an average: a logistic regression on its held-out evidence."""

import numpy as np

from labelgrove.combine.evidence import Evidence
from labelgrove.combine.scores import sigmoid

_PENALTY = 10.0
_MOST_PAIRS = 300_000  # past this many, only a sample of the wrong ones is used
_BORROWED_TAGS = 50
ENOUGH_NEW_LABELS = 100  # held-out tags whose label no other row has


def fit_weights(evidence: Evidence) -> np.ndarray:
    """The penalty pulls towards equal weights, so with few rows the result is near a plain average."""
    truth = evidence.truth
    n_learners = len(evidence.rankings) - len(evidence.witnesses)
    plain = (np.arange(evidence.columns.shape[-1]) < n_learners) / n_learners
    return _logistic(
        evidence.columns.reshape(-1, len(plain)), truth.ravel(), plain, np.ones(truth.size), _PENALTY
    )


def fit_text_weights(evidence: Evidence) -> np.ndarray | None:
    """The weights for a label that no training row has, where too few held-out tags show how to treat one.

    Such a label is taken to behave like the others, judged by their texts alone. But those count as only a
    few tags, so held-out rows can contradict that, for instance by mentioning the label without having it.
    """
    truth, new = evidence.truth, evidence.frequency == 0
    if not evidence.witnesses or evidence.label_rows.all() or truth[new].sum() >= ENOUGH_NEW_LABELS:
        return None
    A = evidence.text_columns.reshape(truth.size, -1)
    count = np.where(new, 1, min(1, _BORROWED_TAGS / max(truth[~new].sum(), 1)))
    return _logistic(A, truth.ravel(), np.zeros(A.shape[1]), count.ravel(), _PENALTY / 10)


def _logistic(
    A: np.ndarray, y: np.ndarray, prior: np.ndarray, count: np.ndarray, penalty: float
) -> np.ndarray:
    """Newton's method, with a penalty on the distance from `prior`. Each pair has the weight in `count`."""
    if (every := len(y) // _MOST_PAIRS + 1) > 1:
        kept = y | (np.random.default_rng(0).random(len(y)) * every < 1)
        A, y, count = A[kept], y[kept], count[kept] * np.where(y[kept], 1.0, every)

    def loss(weights: np.ndarray) -> float:
        margins = A @ weights
        return (
            count @ np.logaddexp(0, margins)
            - margins @ (count * y)
            + penalty / 2 * np.square(weights - prior).sum()
        )

    weights, value = prior, loss(prior)
    for _ in range(20):
        share = sigmoid(A @ weights)
        hessian = (A.T * (count * share * (1 - share))) @ A + penalty * np.eye(len(prior))
        step = np.linalg.solve(hessian, A.T @ (count * (y - share)) - penalty * (weights - prior))
        while (lower := loss(weights + step)) > value and np.abs(step).max() > 1e-6:
            step /= 2
        weights, gain, value = weights + step, value - lower, lower
        if gain < 1e-5 * value:
            break
    return weights
