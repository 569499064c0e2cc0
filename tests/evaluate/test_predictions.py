"""A trial's tables hold what the estimators give, from as few passes over the test rows as can be."""

from dataclasses import replace

import numpy as np
import pytest
import scipy.sparse as sp
from samples import split

import labelgrove as lg
from labelgrove.evaluate.predictions import predict_tables
from labelgrove.evaluate.truth import Truth
from labelgrove.numeric.arrays import as_features

X, Y, X_TEST, Y_TEST = split(n_labels=80, shares=(0.2, 0.03))
# The test rows are instances 1000 and up, and the model does not know the data set's label 0.
TRUTH = Truth(
    rows=np.arange(1000, 1050, dtype=np.int32),
    Y=sp.csr_array(np.column_stack([np.ones(50), Y_TEST]) > 0),
    known=np.arange(1, 81, dtype=np.int32),
    label_rows=np.append(0, Y.sum(axis=0)),
    n_train=len(Y),
    repeated=np.zeros(50, bool),
)
TUNED = {"threshold": "per_label", "calibrate": True, "at_least_one": True, "inner_folds": 2}


def matrix(table):
    return sp.csr_array((table["score"], (table["instance"] - 1000, table["label"])), (50, 81)).toarray()


@pytest.mark.parametrize(
    "estimator",
    [lg.BinaryRelevance(**TUNED), lg.HOMER(**TUNED), lg.HOMER(threshold=0.5), lg.FastRAkEL(beta=0.2)],
)
def test_tables_hold_the_models_predictions_and_scores(estimator):
    model, rows = estimator.fit(X, Y).model_, as_features(X_TEST)
    tables, _ = predict_tables(model, rows, TRUTH, 1)
    np.testing.assert_array_equal(matrix(tables["predictions"])[:, 1:], model.predict(rows).toarray())

    scores = model.scores(rows, 80).toarray()
    np.testing.assert_allclose(matrix(tables["true_scores"])[:, 1:], scores * Y_TEST, atol=1e-6)
    assert len(tables["true_scores"]["score"]) == TRUTH.Y.nnz
    assert not matrix(tables["true_scores"])[:, 0].any()
    top = {name: column.reshape(50, 10) for name, column in tables["rankings"].items()}
    assert (top["rank"] == np.arange(1, 11)).all()
    np.testing.assert_allclose(top["score"], -np.sort(-scores)[:, :10], atol=1e-6)
    np.testing.assert_allclose(top["score"], np.take_along_axis(scores, top["label"] - 1, 1), atol=1e-6)


@pytest.mark.parametrize(
    ("settings", "limit", "depths"),
    [
        (TUNED, 0, [64]),
        (TUNED, 10**6, [64, 80]),
        ({"threshold": 0.5}, 0, [64]),
        ({"threshold": 0.5}, 10**6, [80]),
    ],
)
def test_the_test_rows_are_ranked_once_beside_what_predicting_needs(monkeypatch, settings, limit, depths):
    model, asked = lg.BinaryRelevance(**settings).fit(X, Y).model_, []
    top = type(model.scorer).top
    monkeypatch.setattr(type(model.scorer), "top", lambda self, X, k: asked.append(k) or top(self, X, k))
    monkeypatch.setattr("labelgrove.evaluate.truth.MOST_SCORES", limit)
    # On this clock a ranking takes as many seconds as it has places.
    monkeypatch.setattr("labelgrove.numeric.clock.now", lambda: sum(asked))
    _, seconds = predict_tables(model, as_features(X_TEST), TRUTH, 1)
    assert asked == depths
    assert seconds == (64 if settings is TUNED else 0)


def test_reliability_counts_only_the_rows_that_training_did_not_have():
    model = lg.BinaryRelevance(**TUNED).fit(X, Y).model_
    new = replace(TRUTH, rows=TRUTH.rows[20:], Y=TRUTH.Y[20:], repeated=np.zeros(30, bool))
    expected, _ = predict_tables(model, as_features(X_TEST[20:]), new, 1)
    tables, _ = predict_tables(model, as_features(X_TEST), replace(TRUTH, repeated=np.arange(50) < 20), 1)
    np.testing.assert_equal(tables["reliability"], expected["reliability"])

    tables, _ = predict_tables(model, as_features(X_TEST), replace(TRUTH, repeated=np.ones(50, bool)), 1)
    assert "reliability" not in tables
