import numpy as np
import pytest
from samples import split
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression, Ridge, RidgeClassifier
from sklearn.multiclass import OutputCodeClassifier
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.tree import ExtraTreeClassifier

import labelgrove as lg

LEARNERS = {
    "probabilities": LogisticRegression(solver="newton-cholesky", tol=1e-8),
    "margins": RidgeClassifier(tol=1e-10),
    "dense only": GaussianNB(),
    "pipeline": make_pipeline(StandardScaler(), RidgeClassifier()),
}
every_learner = pytest.mark.parametrize("learner", LEARNERS.values(), ids=LEARNERS)


@every_learner
def test_binary_relevance_is_a_loop_over_labels(learner):
    X, Y, test, _ = split(n_labels=4)
    expected = np.column_stack([clone(learner).fit(X, y).predict(test) for y in Y.T])
    assert np.array_equal(lg.BinaryRelevance(learner=learner).fit(X, Y).predict(test), expected)


@every_learner
@pytest.mark.parametrize("n_labels", [1, 3])
def test_label_powerset_is_one_multiclass_model(learner, n_labels):
    X, Y, test, _ = split(n_labels=n_labels, shares=(0.5, 0.3))
    classes, y = np.unique(Y, axis=0, return_inverse=True)
    expected = classes[clone(learner).fit(X, y).predict(test)]
    assert np.array_equal(lg.LabelPowerset(learner=learner).fit(X, Y).predict(test), expected)


def test_a_learner_named_by_its_path_gives_its_own_probabilities():
    X, Y, test, _ = split(n_labels=3, density=1)
    model = lg.BinaryRelevance(learner="sklearn.naive_bayes.GaussianNB", learner_params={"var_smoothing": 1})
    expected = [GaussianNB(var_smoothing=1).fit(X, y).predict_proba(test)[:, 1] for y in Y.T]
    np.testing.assert_allclose(model.fit(X, Y).decision_function(test).T, expected, atol=1e-5)


def test_a_learner_that_only_predicts():
    X, Y, test, _ = split(n_labels=3, density=1)
    learner = OutputCodeClassifier(GaussianNB(), code_size=4, random_state=0)
    expected = np.column_stack([clone(learner).fit(X, y).predict(test) for y in Y.T])
    assert np.array_equal(lg.BinaryRelevance(learner=learner).fit(X, Y).predict(test), expected)


@pytest.mark.parametrize("density", [0.3, 0.7])
def test_rows_may_be_sparser_or_denser_than_the_training_rows(density):
    X, Y, *_ = split(n_labels=2, density=density)
    test = split(density=1 - density)[2]
    expected = np.column_stack([SVC().fit(X, y).predict(test) for y in Y.T])
    assert np.array_equal(lg.BinaryRelevance(learner=SVC()).fit(X, Y).predict(test), expected)


def test_a_unit_may_have_fewer_rows_than_the_learner_has_neighbours():
    X, Y, test, _ = split(n_labels=4)
    Y[:, 2:] = np.eye(len(Y), 2)
    model = lg.HOMER(learner=KNeighborsClassifier(), hierarchy={2: "rare", 3: "rare"}).fit(X, Y)
    assert np.isfinite(model.predict_top(test, 4)[1]).all()


def test_a_random_learner_takes_the_models_seed_and_is_left_unchanged():
    X, Y, test, _ = split()
    learner = ExtraTreeClassifier()
    a, b, c = (lg.BinaryRelevance(learner=learner, random_state=i).fit(X, Y).predict(test) for i in (1, 1, 2))
    assert np.array_equal(a, b) and not np.array_equal(a, c)
    assert learner.random_state is None and not hasattr(learner, "tree_")


@pytest.mark.parametrize("learner", [Ridge(), StandardScaler()], ids=["regressor", "transformer"])
def test_a_powerset_refuses_a_learner_that_does_not_classify(learner):
    X, Y, *_ = split()
    with pytest.raises(lg.ConfigError, match="classifier"):
        lg.RAkEL(learner=learner).fit(X, Y)


@pytest.mark.parametrize("n_labels", [2, 5])
def test_a_powerset_over_a_pairwise_svc_predicts_what_that_svc_does(n_labels):
    X, Y, test, _ = split(n_labels=n_labels, n_test=200)
    Y[:, 1] &= 1 - Y[:, 0]  # two labels then make three classes, and as many pairs
    classes, y = np.unique(Y, axis=0, return_inverse=True)
    svc = SVC(decision_function_shape="ovo")
    model = lg.LabelPowerset(learner=svc).fit(X, Y)
    assert (model.predict(test) == classes[svc.fit(X, y).predict(test)]).all(axis=1).mean() > 0.98


def test_learner_params_can_nest_an_estimator():
    X, Y, test, _ = split(n_labels=3)
    inner = {"class": "sklearn.tree.ExtraTreeClassifier", "params": {"max_depth": 2}}
    model = lg.BinaryRelevance(
        learner="sklearn.multiclass.OneVsRestClassifier", learner_params={"estimator": inner}, random_state=4
    )
    trees = [ExtraTreeClassifier(max_depth=2, random_state=4).fit(X, y) for y in Y.T]
    assert np.array_equal(
        model.fit(X, Y).predict(test), np.column_stack([tree.predict(test) for tree in trees])
    )


def test_an_estimator_among_the_learner_params_is_not_changed():
    inner, (X, Y, _, _) = ExtraTreeClassifier(), split(n_labels=2)
    lg.BinaryRelevance(
        learner="sklearn.multiclass.OneVsRestClassifier", learner_params={"estimator": inner}
    ).fit(X, Y)
    assert inner.random_state is None
