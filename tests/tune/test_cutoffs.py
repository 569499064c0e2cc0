"""The cut-offs are tried on simulated scores, for which any number of new rows can be drawn."""

import numpy as np
import pytest
from scipy.stats import binomtest

from labelgrove.combine.cutoffs import Cutoffs
from labelgrove.combine.scores import Ranking, sigmoid
from labelgrove.errors import ConfigError
from labelgrove.numeric.arrays import as_labels
from labelgrove.tune.cutoffs import find_cutoffs


def draw(n_rows, flattery, seed):
    """Scores and true labels. Each label's log-odds are too high by its `flattery`."""
    rng = np.random.default_rng(seed)
    log_odds = rng.normal(-4, 3.5, (n_rows, len(flattery)))
    return sigmoid(log_odds + flattery), rng.random(log_odds.shape) < sigmoid(log_odds)


def cutoffs_of(scores, Y):
    return find_cutoffs(Ranking.of_dense(scores, scores.shape[1]), as_labels(Y))


@pytest.mark.parametrize(("n_rows", "n_labels"), [(800, 10), (250, 80)])
def test_the_promise_holds_on_new_rows_and_costs_little_recall(n_rows, n_labels):
    flattery = np.linspace(-0.5, 0.5, n_labels)
    scores, Y = draw(400_000 // n_labels, flattery, seed=999)
    order = np.argsort(-scores.ravel())
    hits = Y.ravel()[order].cumsum()
    most_hits = hits[hits >= 0.9 * np.arange(1, len(hits) + 1)].max()
    accepted = [
        scores > cutoffs_of(*draw(n_rows, flattery, seed)).thresholds(0.9, n_labels) for seed in range(40)
    ]
    assert sum(Y[tags].mean() < 0.9 for tags in accepted) <= 4
    assert np.mean([Y[tags].sum() for tags in accepted]) > 0.75 * most_hits


def test_each_frequent_label_is_held_to_the_precision():
    flattery = np.array([-2, 0, 2.5])
    scores, Y = draw(100_000, flattery, seed=1)
    tags = scores > cutoffs_of(*draw(20_000, flattery, seed=0)).thresholds(0.9, 3)
    assert (tags & Y).sum(axis=0) / tags.sum(axis=0) == pytest.approx([0.91] * 3, abs=0.025)


def test_a_perfect_model_spends_no_errors():
    rng = np.random.default_rng(0)
    Y = rng.random((500, 5)) < 0.2
    scores = 0.7 * Y + 0.3 * rng.random(Y.shape)
    assert ((scores > cutoffs_of(scores, Y).thresholds(0.8, 5)) != Y).mean() < 0.01


def test_scores_that_mean_nothing_promise_nothing():
    rng = np.random.default_rng(0)
    cutoffs = cutoffs_of(rng.random((2000, 40)), rng.random((2000, 40)) < 0.3)
    with pytest.raises(ConfigError, match=r"0.5 is out of reach.* is 0\.[23]"):
        cutoffs.thresholds(0.5, 40)


@pytest.mark.parametrize(("hits", "tags"), [(9, 10), (40, 40), (930, 1000)])
def test_the_margin_is_wilsons_bound(hits, tags):
    bound = binomtest(hits, tags, alternative="greater").proportion_ci(method="wilson").low
    one = np.array([1.0]), np.array([tags]), np.array([hits])
    cutoffs = Cutoffs(np.zeros(0, int), np.array([np.inf]), np.zeros((1, 1), int), *one, tags)
    assert (cutoffs.level(bound - 1e-4), cutoffs.level(bound + 1e-4)) == (0, None)
