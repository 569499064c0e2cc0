import numpy as np
import pytest
import scipy.sparse as sp
from samples import METHODS, split

import labelgrove as lg
from labelgrove.combine.scores import Ranking
from labelgrove.numeric.arrays import as_labels
from labelgrove.tune.calibration import calibrate


def test_a_known_distortion_is_undone():
    rng = np.random.default_rng(0)
    probability = rng.random((4000, 5)) ** 2
    Y, scores = rng.random(probability.shape) < probability, probability**3
    ranking = Ranking((-scores).argsort(axis=1).astype(np.int32), -np.sort(-scores))
    knots, values = calibrate(ranking, as_labels(Y))
    assert (np.diff(knots) > 0).all() and (np.diff(values) > 0).all()
    assert np.abs(np.interp(scores, knots, values) - probability).mean() < 0.015


@pytest.mark.parametrize("method", METHODS)
def test_probabilities_match_how_often_the_label_is_true(method):
    X, Y, test, truth = split(800, 800, n_labels=5, noise=1)
    probability = method(calibrate=True).fit(X, Y).predict_proba(test).ravel()
    bins = (probability * 5).astype(int)
    assert np.abs(np.bincount(bins, probability - truth.ravel())).sum() / truth.size < 0.03
    assert probability.std() > 0.1


@pytest.mark.parametrize("form", [np.asarray, sp.csr_array])
def test_a_rows_probabilities_add_up_to_its_labels_when_there_are_hundreds(form):
    X, Y, test, truth = split(300, 100, n_labels=600, n_features=6, density=1, noise=0.2, shares=(0.03, 0.01))
    probability = lg.BinaryRelevance(calibrate=True, inner_folds=3).fit(X, form(Y)).predict_proba(test)
    assert probability.sum() == pytest.approx(truth.sum(), rel=0.3)


def test_calibration_keeps_the_ranking_and_the_predictions():
    X, Y, test, _ = split()
    plain, calibrated = (lg.RAkEL(calibrate=on).fit(X, Y) for on in (False, True))
    assert np.array_equal(plain.predict(test), calibrated.predict(test))
    assert np.array_equal(plain.predict_top(test)[0], calibrated.predict_top(test)[0])
    assert not hasattr(plain, "predict_proba")
