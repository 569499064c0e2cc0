"""HOMER's default threshold, against one from cross-validation."""

import numpy as np
import pytest

import labelgrove as lg
from labelgrove.features.scaling import Scaler
from labelgrove.ingest.synthetic import generate


@pytest.fixture(scope="module")
def words():
    X, Y = generate(3000, 400, 3000, seed=3)
    X = Scaler.fit(X, "tfidf").transform(X)
    return X[:1000], Y[:1000], X[1000:], Y[1000:]


@pytest.mark.parametrize(
    ("copies", "options"), [(1, {}), (2, {}), (1, {"learner": "logistic"})], ids=["svm", "twice", "one fold"]
)
def test_the_default_is_near_a_cross_validated_threshold_and_far_above_one_half(words, copies, options):
    X, Y, *test = words
    rows = np.tile(np.arange(1000), copies)
    fixed, default, tuned = (
        lg.HOMER(threshold=threshold, **options).fit(X[rows], Y[rows]).score(*test)
        for threshold in (0.5, "auto", "global")
    )
    assert default > tuned - 0.02 > fixed
    assert lg.HOMER().threshold == "auto"


def test_it_changes_no_ranking(words):
    X, Y, X_test, _ = words
    default, fixed = (
        lg.HOMER(**options).fit(X, Y).predict_top(X_test) for options in ({}, {"threshold": 0.5})
    )
    assert np.array_equal(default[0], fixed[0])
