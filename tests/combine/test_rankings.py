from dataclasses import replace

import numpy as np
import pytest
from samples import METHODS, split

import labelgrove as lg
from labelgrove.combine.scores import Ranking, Scores


def test_a_ranking_keeps_each_rows_best_and_fills_up_with_unused_labels():
    rng = np.random.default_rng(0)
    values = rng.random((60, 9)) * (rng.random((60, 9)) < 0.4)
    rows, labels = rng.permutation(np.argwhere(values)).T.astype(np.int32, order="C")
    ranking = Ranking.of(Scores(rows, labels, values[rows, labels]), 60, 4).completed(0.0)
    assert np.array_equal(ranking.labels, (-values).argsort(axis=1, kind="stable")[:, :4])
    assert np.array_equal(ranking.scores, -np.sort(-values)[:, :4])


@pytest.mark.parametrize("method", METHODS)
def test_the_top_labels_are_the_largest_scores(method):
    X, Y, test, _ = split()
    model = method().fit(X, Y)
    labels, scores = model.predict_top(test, 100)
    assert np.array_equal(np.sort(labels), np.tile(np.arange(8), (len(test), 1)))
    assert (np.diff(scores) <= 0).all() and 0 <= scores.min() < scores.max() <= 1
    assert np.array_equal(np.take_along_axis(model.decision_function(test), labels, axis=1), scores)
    np.testing.assert_allclose(model.predict_top(test, 3)[1], scores[:, :3], atol=1e-4)


def test_labels_that_are_all_but_certain_are_still_ranked():
    X, Y, test, _ = split()
    model = lg.BinaryRelevance().fit(X, Y)
    assert np.array_equal(model.predict_top(1e6 * test, 3)[0], model.predict_top(1e12 * test, 3)[0])
    assert len(np.unique(model.predict_top(1e6 * test, 1)[0])) > 5


@pytest.mark.parametrize("threshold", [0.8, "global"])
@pytest.mark.parametrize("method", METHODS)
def test_at_least_one_gives_an_empty_row_its_best_label_and_changes_no_other(method, threshold):
    X, Y, test, _ = split()
    model = method(threshold=threshold, at_least_one=True, inner_folds=2).fit(X, Y)
    filled = model.predict(test)
    model.model_ = replace(model.model_, at_least_one=False)
    expected = model.predict(test)
    empty = np.flatnonzero(~expected.any(axis=1))
    assert set(filled[empty].sum(axis=1)) == {1}
    scores = model.decision_function(test)[empty]
    np.testing.assert_allclose(scores[filled[empty] == 1], scores.max(axis=1), atol=1e-4)
    assert np.array_equal(np.delete(filled, empty, axis=0), np.delete(expected, empty, axis=0))
