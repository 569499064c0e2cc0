"""`method: some.module.Class`, against the same estimators used directly; and ML-kNN against plain loops."""

from pathlib import Path

import numpy as np
import pytest
import scipy.sparse as sp
import yaml
from samples import split
from scipy.special import expit
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.multioutput import ClassifierChain
from sklearn.neighbors import KNeighborsClassifier

from labelgrove.errors import ConfigError
from labelgrove.methods.outside import OutsideMethod
from labelgrove.numeric.arrays import as_features, as_labels
from labelgrove.schedule.config_file import read_yaml
from labelgrove.schedule.loading import load_config
from labelgrove.schedule.provenance import resolved
from labelgrove.split.rows import Rows
from labelgrove.stages.steps import InMemory
from labelgrove.train.outside_classes import build

STUDIES = Path(__file__).parents[2] / "workflow/studies"
X, Y, X_NEW, _ = split(n_train=80, n_test=20, n_labels=4, shares=(0.4, 0.2))
LOGISTIC = {"class": "sklearn.linear_model.LogisticRegression", "params": {"solver": "liblinear"}}


class Plain:
    """Least squares with no base class, whose `fit` returns nothing."""

    def __init__(self, random_state=None):
        self.random_state = random_state

    def fit(self, X, Y):
        self.given = type(X)
        self.weights = np.linalg.lstsq(sp.csr_array(X).toarray(), 2 * Y - 1)[0]

    def decision_function(self, X):
        assert type(X) is self.given
        return X @ self.weights


class OnlyMixin(ClassifierMixin, Plain):
    pass


class DenseOnly(Plain, BaseEstimator):
    pass


class TakesSparse(DenseOnly):
    def __sklearn_tags__(self):
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags


class Answers(Plain):
    def __init__(self, answer):
        self.answer = answer

    def predict_proba(self, X):
        return self.answer


@pytest.fixture(autouse=True)
def importable(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parent)
    monkeypatch.syspath_prepend(STUDIES)


def fit(path, params=None, X=X, Y=Y, **settings):
    path = path if "." in path else f"test_outside_estimators.{path}"
    method = OutsideMethod(method=path, params=params, random_state=7, **settings)
    method.check()
    return method.model_steps(InMemory(), Rows.of(as_features(X), as_labels(Y)))


def predicted(model):
    return model.predict(as_features(X_NEW)).toarray() > 0


def scores(model):
    return model.scores(as_features(X_NEW), model.n_labels).toarray()


@pytest.mark.parametrize(
    ("path", "params", "direct"),
    [
        (
            "sklearn.ensemble.RandomForestClassifier",
            {"n_estimators": 6},
            RandomForestClassifier(6, random_state=7),
        ),
        ("sklearn.neighbors.KNeighborsClassifier", {"n_neighbors": 4}, KNeighborsClassifier(4)),
        (
            "sklearn.multioutput.ClassifierChain",
            {"estimator": LOGISTIC, "estimator__C": 5, "order": "random"},
            ClassifierChain(LogisticRegression(solver="liblinear", C=5), order="random", random_state=7),
        ),
    ],
)
def test_an_estimator_gives_what_it_gives_when_used_directly(path, params, direct):
    expected = direct.fit(X, Y).predict_proba(X_NEW)
    if isinstance(expected, list):
        expected = np.column_stack([columns[:, 1] for columns in expected])
    model = fit(path, params)
    np.testing.assert_allclose(scores(model), expected, atol=1e-6)
    np.testing.assert_array_equal(predicted(model), direct.predict(X_NEW))
    np.testing.assert_array_equal(predicted(fit(path, params, threshold=0.3)), expected > 0.3)


@pytest.mark.parametrize(
    ("name", "shift", "given"),
    [
        ("Plain", 0, np.ndarray),
        ("OnlyMixin", 0, np.ndarray),
        ("DenseOnly", 0, np.ndarray),
        ("TakesSparse", 0, sp.csr_array),
        ("TakesSparse", 1, np.ndarray),  # no value is zero
    ],
)
def test_an_estimator_gets_the_form_that_it_takes_and_a_seed(name, shift, given):
    model = fit(name, X=X + shift)
    assert (model.scorer.estimator.given, model.scorer.estimator.random_state) == (given, 7)
    margins = X_NEW @ np.linalg.lstsq(X + shift, 2 * Y - 1)[0]
    np.testing.assert_allclose(scores(model), expit(margins), atol=1e-5)
    np.testing.assert_array_equal(predicted(model), margins > 0)


def test_a_forest_takes_a_matrix_with_wide_indices():
    wide = sp.csr_array(X)
    wide.indices, wide.indptr = wide.indices.astype(np.int64), wide.indptr.astype(np.int64)
    forest = "sklearn.ensemble.RandomForestClassifier", {"n_estimators": 2}
    np.testing.assert_array_equal(scores(fit(*forest, X=wide)), scores(fit(*forest)))


@pytest.mark.parametrize("n_learned", [0, 1, 2])
def test_labels_of_no_row_and_of_every_row_are_answered_without_the_estimator(n_learned):
    labels = np.column_stack([np.zeros(len(Y), int), Y[:, :n_learned], np.ones(len(Y), int)])
    found = scores(fit("sklearn.multioutput.ClassifierChain", {"estimator": LOGISTIC}, Y=labels))
    assert (found[:, 0] == 0).all() and (found[:, -1] == 1).all()
    if n_learned:
        direct = LogisticRegression(solver="liblinear").fit(X, Y[:, 0])
        np.testing.assert_allclose(found[:, 1], direct.predict_proba(X_NEW)[:, 1], atol=1e-6)


def test_estimators_nest_in_lists_and_keep_a_seed_of_their_own():
    svd = {"class": "sklearn.decomposition.TruncatedSVD", "params": {"random_state": 1}}
    params = {"steps": [["svd", svd], ["last", LOGISTIC]], "last__class_weight": {0: 1, 1: 50}}
    built = build("sklearn.pipeline.Pipeline", params, 7)
    assert (built["svd"].random_state, built["last"].random_state) == (1, 7)
    assert built["last"].class_weight == {0: 1, 1: 50}


@pytest.mark.parametrize(
    ("path", "params", "message"),
    [
        ("no_such_module.Class", None, "cannot be imported"),
        ("mlknn.MLkNN", {"kk": 1}, "does not take these parameters.*kk"),
        ("mlknn.MLkNN", {"smoothing": 0}, r"mlknn.py, line \d+: smoothing must be positive"),
        ("sklearn.preprocessing.StandardScaler", None, "needs fit"),
        ("sklearn.linear_model.LogisticRegression", None, "`learner` of `method: br`"),
        ("sklearn.multioutput.ClassifierChain", {"estimator": LOGISTIC | {"C": 1}}, "put C under `params`"),
        ("sklearn.neighbors.KNeighborsClassifier", {"n_neighbors": 99}, "predict_proba stopped at"),
        ("Answers", {"answer": np.zeros((20, 3))}, r"4 labels. It gave the shape \(20, 3\)"),
        ("Answers", {"answer": np.full((20, 4), -np.inf)}, "80 values are not finite"),
    ],
)
def test_a_mistake_is_named(path, params, message):
    with pytest.raises(ConfigError, match=message):
        scores(fit(path, params))


def slow_mlknn(X, Y, X_new, k, s):
    def count(x, label, itself=None):
        others = sorted((i for i in range(len(X)) if i != itself), key=lambda i: np.linalg.norm(X[i] - x))
        return sum(Y[i, label] for i in others[:k])

    result = np.empty((len(X_new), Y.shape[1]))
    for label in range(Y.shape[1]):
        counts = {0: [], 1: []}
        for i, x in enumerate(X):
            counts[Y[i, label]].append(count(x, label, i))
        prior = (s + Y[:, label].sum()) / (2 * s + len(X))
        for row, x in enumerate(X_new):
            c = count(x, label)
            yes = prior * (s + counts[1].count(c)) / (s * (k + 1) + len(counts[1]))
            no = (1 - prior) * (s + counts[0].count(c)) / (s * (k + 1) + len(counts[0]))
            result[row, label] = yes / (yes + no)
    return result


@pytest.mark.parametrize(("k", "smoothing", "form"), [(1, 1.0, np.asarray), (6, 0.5, sp.csr_array)])
def test_mlknn_equals_plain_loops(k, smoothing, form):
    # Some rows occur twice: each copy is a neighbour of the other, and neither of itself.
    rows = np.r_[:40, :5]
    expected = slow_mlknn(X[rows], Y[rows], X_NEW, k, smoothing)
    estimator = build("mlknn.MLkNN", {"k": k, "smoothing": smoothing}, 0).fit(form(X[rows]), form(Y[rows]))
    np.testing.assert_allclose(estimator.predict_proba(form(X_NEW)), expected)
    np.testing.assert_array_equal(estimator.predict(form(X_NEW)), expected > 0.5)


def test_the_field_study_has_the_sets_of_the_accuracy_study_and_can_be_run_again():
    field, accuracy = (read_yaml(STUDIES / f"{name}.yaml") for name in ("field", "accuracy"))
    assert (field["datasets"], field["download"]) == (accuracy["datasets"], accuracy["download"])
    once = resolved(load_config(field, accuracy))
    assert len(once["methods"]) == 9
    assert resolved(load_config(once, accuracy)) == once


def test_a_number_that_yaml_reads_as_text_reaches_the_estimator_as_a_number():
    estimator = build(
        "sklearn.linear_model.LogisticRegression", yaml.safe_load("{C: 1e-2, solver: lbfgs}"), 0
    )
    assert (estimator.C, estimator.solver) == (0.01, "lbfgs")
