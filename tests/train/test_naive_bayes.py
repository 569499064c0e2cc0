import numpy as np
import pytest
from samples import split
from scipy.special import expit
from sklearn.naive_bayes import BernoulliNB, GaussianNB

import labelgrove as lg


def joint_log_likelihood(X, y, test, n_binary):
    """Bernoulli on the first columns and Gaussian on the rest, with the prior counted once."""
    prior = np.log(np.bincount(y) / len(y))
    parts = (BernoulliNB(), slice(n_binary)), (GaussianNB(), slice(n_binary, None))
    return prior + sum(
        model.fit(X[:, columns], y).predict_joint_log_proba(test[:, columns]) - prior
        for model, columns in parts
        if X[:, columns].size
    )


@pytest.fixture(params=[(12, 0), (0, 0), (5, 0), (0, 1000)], ids=["binary", "numeric", "mixed", "offset"])
def data(request):
    n_binary, offset = request.param
    X, Y, test, _ = split(300, n_features=12, n_labels=3, density=1, shares=(0.5, 0.3))
    for part in X, test:
        part[:] = (part + offset).astype(np.float32)
        part[:, :n_binary] = part[:, :n_binary] > 0.5
    return X, Y, test, n_binary


def test_probabilities_are_scikit_learns(data):
    X, Y, test, n_binary = data
    expected = np.hstack([expit(np.diff(joint_log_likelihood(X, y, test, n_binary))) for y in Y.T])
    found = lg.BinaryRelevance(learner="naive_bayes").fit(X, Y).decision_function(test)
    np.testing.assert_allclose(found, expected, atol=1e-4)


def test_a_powerset_picks_scikit_learns_class(data):
    X, Y, test, n_binary = data
    classes, y = np.unique(Y, axis=0, return_inverse=True)
    expected = classes[joint_log_likelihood(X, y, test, n_binary).argmax(axis=1)]
    assert np.array_equal(lg.LabelPowerset(learner="naive_bayes").fit(X, Y).predict(test), expected)


def test_hundreds_of_classes_with_one_row_each():
    X, Y, test, _ = split(400, n_features=30, n_labels=14, density=1, shares=(0.5, 0.4))
    classes, y = np.unique(Y, axis=0, return_inverse=True)
    found = lg.LabelPowerset(learner="naive_bayes").fit(X > 0, Y).predict(test > 0)
    likelihood = joint_log_likelihood(X > 0, y, test > 0, 30)
    chosen = (found[:, None] == classes).all(axis=2)
    assert len(classes) > 300
    np.testing.assert_allclose(likelihood[chosen], likelihood.max(axis=1), atol=1e-4)


def test_a_label_never_seen_ranks_below_a_label_seen_once():
    X, Y, test, _ = split(n_labels=3, density=1)
    Y[:, 1:] = 0
    Y[0, 2] = 1
    labels, _ = lg.BinaryRelevance(learner="naive_bayes").fit(X, Y).predict_top(test, 3)
    assert (labels[:, -1] == 1).all()
