"""Bad input, bad parameters and requests past the limits stop with a message that names the fault."""

import numpy as np
import pytest
import scipy.sparse as sp
from samples import sample

import labelgrove as lg
from labelgrove.train import units
from labelgrove.train.limits import MAX_CLASSES, MAX_MODELS

X, Y = sample(30, n_features=5, n_labels=4)


def with_value(matrix, value):
    matrix = matrix.astype(float)
    matrix[3, 2] = value
    return matrix


@pytest.mark.parametrize(
    ("features", "labels", "message"),
    [
        (with_value(X, np.nan), Y, "Column 2 of X"),
        (sp.csc_array(with_value(X, np.inf)), Y, "Column 2 of X"),
        (with_value(X, 1e39), Y, "Column 2 of X"),
        (X[:, 0], Y, "2D"),
        (np.full(X.shape, "word"), Y, "string"),
        (X, with_value(Y, -1), "column 2 has -1"),
        (X, with_value(Y, np.nan), "column 2 has nan"),
        (X, Y[:, 0], "Y must be a matrix"),
        (X, None, "Y must be"),
        (X, [["a", "b"]] * 30, "MultiLabelBinarizer"),
        (X, [["a", "b"], ["a"]] * 15, "MultiLabelBinarizer"),
        (X, Y[1:], "same rows"),
        (X[:0], Y[:0], "at least one"),
        (X, Y[:, :0], "a label"),
    ],
)
def test_bad_training_data(features, labels, message):
    with pytest.raises(ValueError, match=message):
        lg.BinaryRelevance().fit(features, labels)


@pytest.mark.parametrize(
    ("features", "message"),
    [(X[:, 1:], "4 features"), (sp.csr_array((2, 6)), "6 features"), (with_value(X, np.nan), "NaN")],
)
def test_bad_rows_to_predict(features, message):
    with pytest.raises(ValueError, match=message):
        lg.BinaryRelevance().fit(X, Y).predict(features)


@pytest.mark.parametrize("truth", [np.vstack([Y, Y]), np.hstack([Y, Y])], ids=["rows", "labels"])
def test_scoring_against_labels_of_another_shape(truth):
    with pytest.raises(lg.DataError):
        lg.BinaryRelevance().fit(X, Y).score(X, truth)


@pytest.mark.parametrize("k", [0, -1, 2.5])
def test_bad_k_for_predict_top(k):
    with pytest.raises(lg.ConfigError, match="k must"):
        lg.BinaryRelevance().fit(X, Y).predict_top(X, k)


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (lg.BinaryRelevance(C=0), "C is 0"),
        (lg.BinaryRelevance(C=float("nan")), "C is nan"),
        (lg.BinaryRelevance(threshold=1), "threshold is 1"),
        (lg.BinaryRelevance(threshold="best"), "threshold is 'best'.*per_label"),
        (lg.BinaryRelevance(metric="f1"), "metric is 'f1'.*micro_f1"),
        (lg.BinaryRelevance(random_state=-1), "random_state is -1"),
        (lg.BinaryRelevance(learner="svn"), "'svn'.*svm"),
        (lg.BinaryRelevance(learner="sklearn.tree.Oak"), "sklearn.tree.Oak"),
        (lg.BinaryRelevance(learner=3), "Learner 3"),
        (lg.BinaryRelevance(learner_params={"gamma": 1}), "gamma"),
        (lg.BinaryRelevance(learner="sklearn.svm.SVC", learner_params={"gama": 1}), "gama"),
        (lg.RAkEL(labelset_size=0), "labelset_size is 0"),
        (lg.RAkEL(n_models=2.5), "n_models is 2.5"),
        (lg.RAkEL(n_models=MAX_MODELS + 1), "n_models is"),
        (lg.FastRAkEL(beta=2), "beta is 2"),
        (lg.FastRAkEL(alpha=0), "alpha is 0"),
        (lg.FastRAkEL(inner_folds=1), "inner_folds is 1"),
        (lg.FastRAkEL(vote_over="some"), "vote_over is 'some'"),
        (lg.FastRAkEL(router="rigde"), "ridge.*'rigde'"),
        (lg.HOMER(k=1), "k is 1"),
        (lg.HOMER(clustering="given"), "needs a hierarchy"),
    ],
    ids=lambda value: value if isinstance(value, str) else type(value).__name__,
)
def test_bad_parameters(model, message):
    with pytest.raises(lg.ConfigError, match=message):
        model.fit(X, Y)


@pytest.fixture
def no_training(monkeypatch):
    monkeypatch.setattr(units, "train_units", lambda *_: pytest.fail("training began"))


def test_too_many_classes(no_training):
    n_rows = MAX_CLASSES + 1
    labels = np.arange(n_rows)[:, None] >> np.arange(20) & 1
    with pytest.raises(lg.TooLargeError, match=f"{n_rows:,} classes.*homer"):
        lg.LabelPowerset().fit(sp.csr_array((n_rows, 1)), labels)


@pytest.mark.parametrize(
    ("model", "alternative"),
    [
        (lg.BinaryRelevance(learner="naive_bayes"), "svm"),
        (lg.HOMER(prune=0, clustering="random"), "prune"),
        (lg.FastRAkEL(router="ridge"), "router: auto"),
    ],
    ids=["naive Bayes", "unpruned", "ridge"],
)
def test_too_much_memory(no_training, model, alternative):
    with pytest.raises(lg.TooLargeError, match=f"GiB.*{alternative}"):
        model.fit(sp.eye_array(1000, 10**7), sp.eye_array(1000))


def test_more_columns_than_an_index_can_hold():
    with pytest.raises(lg.TooLargeError, match="limit"):
        lg.BinaryRelevance().fit(sp.csr_array((30, 2**31)), Y)
