import numpy as np
import pytest
import scipy.sparse as sp
from samples import split
from sklearn.base import clone
from sklearn.tree import DecisionTreeClassifier

import labelgrove as lg

X, Y, TEST, _ = split(30, 10, n_features=6, n_labels=6, shares=(0.5, 0.2))
MODELS = {
    "br": lg.BinaryRelevance(),
    "br tuned": lg.BinaryRelevance(learner="logistic", threshold="per_label", calibrate=True, inner_folds=2),
    "lp": lg.LabelPowerset(),
    "rakel": lg.RAkEL(),
    "rakel disjoint": lg.RAkEL(disjoint=True, learner="naive_bayes"),
    "frakel": lg.FastRAkEL(inner_folds=2),
    "frakel tree": lg.FastRAkEL(beta=0.5, router="tree", labelset_size=1),
    "frakel foreign": lg.FastRAkEL(
        beta=0.5, router="logistic", learner=DecisionTreeClassifier(), disjoint=True
    ),
    "homer": lg.HOMER(k=2),
    "homer lp": lg.HOMER(k=2, node_method="lp", learner="naive_bayes"),
    "homer foreign": lg.HOMER(k=2, learner=DecisionTreeClassifier()),
}


@pytest.fixture(params=MODELS.values(), ids=MODELS)
def fit_predict(request):
    """Predict the test rows, after checking that their rankings are well formed."""

    def run(X, Y, test=TEST):
        model = clone(request.param).fit(X, Y)
        labels, scores = model.predict_top(test, 9)
        assert np.array_equal(np.sort(labels), np.tile(np.arange(Y.shape[1]), (test.shape[0], 1)))
        assert ((scores >= 0) & (scores <= 1)).all()
        return model.predict(test)

    return run


def test_labels_without_rows_are_never_predicted(fit_predict):
    predicted = fit_predict(X, Y * [1, 0, 0, 0, 0, 0], X)
    assert predicted[:, 0].any() and not predicted[:, 1:].any()


def test_a_label_on_every_row_is_always_predicted(fit_predict):
    assert fit_predict(X, Y | [0, 0, 1, 0, 0, 0])[:, 2].all()


@pytest.mark.parametrize("value", [0, 1])
def test_all_labels_constant(fit_predict, value):
    assert (fit_predict(X, np.full_like(Y, value)) == value).all()


def test_without_any_feature_value_the_usual_labels_are_predicted(fit_predict):
    usual = np.array([1, 0, 0, 1, 0, 0])
    labels = np.vstack([Y[:3], np.tile(usual, (27, 1))])
    assert (fit_predict(sp.csr_array(X.shape), labels) == usual).all()


@pytest.mark.parametrize("n_labels", [1, 2])
def test_fewer_labels_than_a_labelset_and_rows_with_no_label_or_feature(fit_predict, n_labels):
    features = np.tile(np.eye(n_labels + 1, n_labels), (20, 1))
    assert np.array_equal(fit_predict(features, features, features), features)


@pytest.mark.parametrize("n_rows", [1, 2])
def test_copies_of_a_single_row(fit_predict, n_rows):
    row = [1, 0, 1, 0, 0, 1]
    assert fit_predict(X[[0] * n_rows], np.array([row] * n_rows), X[:1]).tolist() == [row]


def test_no_rows_to_predict(fit_predict):
    assert fit_predict(X, Y, TEST[:0]).shape == (0, 6)


@pytest.mark.parametrize("method", [lg.RAkEL, lg.FastRAkEL])
def test_more_models_than_labelsets(method):
    with pytest.warns(UserWarning, match="only 20 labelsets"):
        found = method(n_models=500, inner_folds=2).fit(X, Y).predict(TEST)
    assert np.array_equal(found, method(n_models=20, inner_folds=2).fit(X, Y).predict(TEST))


def test_a_labelset_of_all_labels_is_the_label_powerset():
    expected = lg.LabelPowerset().fit(X, Y).predict(TEST)
    assert np.array_equal(lg.RAkEL(labelset_size=50).fit(X, Y).predict(TEST), expected)
