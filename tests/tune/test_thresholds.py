import numpy as np
import pytest
from samples import METHODS, split
from sklearn.metrics import f1_score

import labelgrove as lg
from labelgrove.combine.scores import Ranking
from labelgrove.numeric.arrays import as_labels
from labelgrove.tune.objective import Counts
from labelgrove.tune.thresholds import tune_thresholds

AVERAGES = {"micro_f1": "micro", "macro_f1": "macro", "example_f1": "samples"}
every_metric = pytest.mark.parametrize("metric", AVERAGES)


def f1(Y, predicted, metric):
    return f1_score(Y, predicted, average=AVERAGES[metric], zero_division=0)


def scored_labels(n_rows=1500):
    rng = np.random.default_rng(0)
    probability = rng.random((n_rows, 6)) ** np.geomspace(2, 20, 6)
    return probability, rng.random(probability.shape) < probability


def tuned(scores, Y, metric, per_label=False, at_least_one=False):
    ranking = Ranking((-scores).argsort(axis=1).astype(np.int32), -np.sort(-scores))
    return tune_thresholds(ranking, as_labels(Y), metric, per_label, at_least_one)


@every_metric
def test_counts_add_up_to_scikit_learns_f1(metric):
    scores, Y = scored_labels(100)
    Y[:, 5] = scores[:, 5] = 0
    first, second = (
        Counts.of(*(scores[rows] > 0.3).nonzero(), as_labels(Y[rows])) for rows in (slice(30), slice(30, 100))
    )
    assert (first + second).score(metric) == pytest.approx(f1(Y, scores > 0.3, metric))


@every_metric
@pytest.mark.parametrize("at_least_one", [False, True])
def test_a_global_threshold_is_as_good_as_the_best_of_a_search(metric, at_least_one):
    scores, Y = scored_labels()
    forced = at_least_one & (scores == scores.max(axis=1, keepdims=True))
    thresholds = tuned(scores / 5, Y, metric, at_least_one=at_least_one)
    best = max(f1(Y, (scores > t) | forced, metric) for t in np.linspace(0.05, 0.8, 16))
    assert len(set(thresholds)) == 1
    assert f1(Y, (scores / 5 > thresholds) | forced, metric) > best - 0.005


@every_metric
def test_thresholds_per_label_make_up_for_scores_on_different_scales(metric):
    probability, Y = scored_labels()
    scores = probability * [1, 0.2, 1, 0.1, 0.5, 0.2]
    shared, own = (f1(Y, scores > tuned(scores, Y, metric, per_label), metric) for per_label in (False, True))
    assert own > shared + 0.01
    assert own > f1(Y, probability > tuned(probability, Y, metric), metric) - 0.03


def test_a_label_with_one_row_does_not_get_a_threshold_fitted_to_it():
    rng = np.random.default_rng(0)
    Y = np.eye(300, 40, dtype=bool)
    scores = np.where(Y, rng.uniform(0.6, 0.9, Y.shape), rng.uniform(0, 0.3, Y.shape))
    scores[:, 0] /= 10
    thresholds = tuned(scores, Y, "macro_f1", per_label=True)
    assert thresholds[0] == pytest.approx(np.median(thresholds), abs=0.01)
    assert thresholds[0] > scores[0, 0]


@pytest.mark.parametrize("threshold", ["global", "per_label"])
@pytest.mark.parametrize("method", METHODS)
def test_predictions_are_the_scores_above_the_tuned_thresholds(method, threshold):
    X, Y, test, _ = split()
    model = method(threshold=threshold, inner_folds=2).fit(X, Y)
    assert model.predict(test).any()
    assert np.array_equal(
        model.predict(test), model.decision_function(test) > model.model_.choices.thresholds
    )


@pytest.mark.parametrize("threshold", ["global", "per_label"])
def test_tuning_rescues_a_model_that_is_too_timid(threshold):
    X, Y, test, truth = split(400, 200, shares=(0.15, 0.1))
    fixed, found = (lg.BinaryRelevance(C=0.003, threshold=t).fit(X, Y) for t in (0.5, threshold))
    assert found.score(test, truth) > fixed.score(test, truth) + 0.3
