from dataclasses import replace

import numpy as np
import pytest
from samples import METHODS, split
from sklearn.metrics import label_ranking_loss

import labelgrove as lg
from labelgrove.combine import beam
from labelgrove.combine import scores as rankings
from labelgrove.combine.scores import Ranking, Scores


@pytest.mark.parametrize("long_ranking", [0, 128], ids=["by sorting", "by insertion"])
def test_a_ranking_keeps_each_rows_best_and_fills_up_with_unused_labels(monkeypatch, long_ranking):
    monkeypatch.setattr(rankings, "LONG_RANKING", long_ranking)
    rng = np.random.default_rng(0)
    values = rng.random((60, 9)) * (rng.random((60, 9)) < 0.4)
    rows, labels = rng.permutation(np.argwhere(values)).T.astype(np.int32, order="C")
    ranking = Ranking.of(Scores(rows, labels, values[rows, labels]), 60, 4).completed(0.0)
    assert np.array_equal(ranking.labels, (-values).argsort(axis=1, kind="stable")[:, :4])
    assert np.array_equal(ranking.scores, -np.sort(-values)[:, :4])
    assert np.array_equal(Ranking.of_dense(values, 4), ranking)


@pytest.mark.parametrize("k", [3, 40])
def test_a_tree_ranks_the_same_by_sorting_and_by_insertion(monkeypatch, k):
    X, Y, test, _ = split(n_labels=40)
    model = lg.HOMER(k=3, beam_width=2).fit(X, Y)
    inserted = model.predict_top(test, k)
    monkeypatch.setattr(beam, "LONG_RANKING", 0)
    np.testing.assert_allclose(model.predict_top(test, k), inserted)


MANY = split(120, 40, n_labels=150, n_features=6, density=1, noise=1, shares=(0.12, 0.06))


@pytest.mark.parametrize(
    "model",
    [
        lg.AutoClassifier(),
        lg.BinaryRelevance(calibrate=True, inner_folds=2),
        lg.HOMER(calibrate=True, inner_folds=2),
        lg.FastRAkEL(beta=0.3),
        lg.FastRAkEL(beta=0.3, router="tree"),
    ],
    ids=repr,
)
def test_labels_far_down_a_ranking_keep_their_order(model):
    X, Y, test, truth = MANY
    scores = model.fit(X, Y).decision_function(test)
    labels, ranked = model.predict_top(test, 150)
    assert np.array_equal(np.take_along_axis(scores, labels, axis=1), ranked)
    assert (np.diff(ranked) <= 0).all() and (np.diff(ranked) < 0).mean() > 0.9
    tied_past_64 = np.where(scores < ranked[:, 63:64], 0, scores)
    assert label_ranking_loss(truth, scores) < label_ranking_loss(truth, tied_past_64)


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
