"""`tune:` in the config, against a cross-validation that is done by hand."""

import numpy as np
import pytest
from samples import split
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score
from sklearn.multioutput import ClassifierChain, MultiOutputClassifier
from sklearn.neighbors import KNeighborsClassifier
from sklearn.tree import DecisionTreeClassifier

import labelgrove as lg
from labelgrove.errors import ConfigError
from labelgrove.numeric.arrays import as_features, as_labels
from labelgrove.schedule.loading import load_config
from labelgrove.split.rows import Rows, Ties
from labelgrove.stages.steps import InMemory

X, Y, X_NEW, _ = split(n_train=120, n_test=30, n_labels=5, shares=(0.4, 0.2))
# With as many groups as inner folds, each fold is one group.
GROUPS = np.arange(len(X)) % 3
KNN = {"method": "sklearn.neighbors.KNeighborsClassifier"}
CHAIN = {
    "method": "sklearn.multioutput.ClassifierChain",
    "params": {"estimator": {"class": "sklearn.linear_model.LogisticRegression"}},
}


def tuned(entry):
    config = load_config({}, {"datasets": [{"name": "a", "path": "a.csv"}], "methods": [entry]})
    rows = Rows.of(as_features(X), as_labels(Y), Ties(np.arange(len(X)), GROUPS))
    return config.methods[0].settings.model_steps(InMemory(), rows)


def held_out(answer):
    """answer(X, Y, X_held), for each group from the other two."""
    result = np.empty(Y.shape)
    for held in (group == GROUPS for group in range(3)):
        result[held] = answer(X[~held], Y[~held], X[held])
    return result


def predicted(model):
    return model.predict(as_features(X_NEW)).toarray() > 0


@pytest.mark.parametrize(
    ("entry", "name", "values", "direct"),
    [
        ({"method": "br"}, "C", [1e-3, 1, 0.01], lambda C: lg.BinaryRelevance(C=C)),
        ({"method": "br"}, "threshold", [0.9, 0.45], lambda t: lg.BinaryRelevance(threshold=t)),
        ({"method": "lp", "metric": "macro_f1"}, "C", [1e-3, 1], lambda C: lg.LabelPowerset(C=C)),
        ({"method": "rakel"}, "labelset_size", [4, 2], lambda size: lg.RAkEL(labelset_size=size)),
        ({"method": "frakel", "beta": 0.3}, "alpha", [1e4, 1], lambda a: lg.FastRAkEL(beta=0.3, alpha=a)),
        ({"method": "homer", "threshold": 0.5}, "k", [2, 4], lambda k: lg.HOMER(k=k, threshold=0.5)),
        (
            {"method": "br", "learner": "sklearn.linear_model.LogisticRegression"},
            "C",
            [0.01, 10],
            lambda C: MultiOutputClassifier(LogisticRegression(C=C)),
        ),
        (
            {"method": "br", "learner": "sklearn.tree.DecisionTreeClassifier"},
            "max_depth",
            [1, 30],
            lambda depth: MultiOutputClassifier(DecisionTreeClassifier(max_depth=depth, random_state=0)),
        ),
        (KNN, "n_neighbors", [41, 3, 15], KNeighborsClassifier),
        (KNN, "params.metric", ["manhattan", "cosine"], lambda metric: KNeighborsClassifier(metric=metric)),
        (CHAIN, "estimator__C", [0.01, 10], lambda C: ClassifierChain(LogisticRegression(C=C))),
    ],
)
def test_the_best_on_held_out_rows_is_fitted_on_all(entry, name, values, direct):
    model = tuned(entry | {"tune": {name: values}})
    average = entry.get("metric", "micro_f1").removesuffix("_f1")
    expected = [
        f1_score(Y, held_out(lambda x, y, new, v=value: direct(v).fit(x, y).predict(new)), average=average)
        for value in values
    ]
    best, candidates = np.argmax(expected), model.choices.candidates
    assert len(set(expected)) == len(values)
    assert [one.candidate for one in candidates] == [f"{name}={value}" for value in values]
    assert [one.score for one in candidates] == pytest.approx(expected)
    assert [one.chosen for one in candidates] == [value == values[best] for value in values]
    np.testing.assert_array_equal(predicted(model), direct(values[best]).fit(X, Y).predict(X_NEW))


def test_each_setting_is_scored_at_its_own_best_threshold():
    def best_f1(k):
        shares = held_out(lambda x, y, new: y[KNeighborsClassifier(k).fit(x, y).kneighbors(new)[1]].mean(1))
        return max(f1_score(Y, shares >= cut, average="micro") for cut in np.arange(0.5, k) / k)

    model = tuned(KNN | {"threshold": "global", "tune": {"n_neighbors": [2, 10]}})
    assert [one.score for one in model.choices.candidates] == pytest.approx([best_f1(2), best_f1(10)])
    assert best_f1(10) > best_f1(2)
    untuned = tuned(KNN | {"threshold": "global", "params": {"n_neighbors": 10}})
    np.testing.assert_array_equal(predicted(model), predicted(untuned))


def test_a_ranking_metric_scores_rankings():
    def precision(C):
        scores = held_out(lambda x, y, new: lg.BinaryRelevance(C=C).fit(x, y).decision_function(new))
        return Y[np.arange(len(Y)), scores.argmax(axis=1)].mean()

    model = tuned({"method": "br", "metric": "precision_at_k", "top_k": 1, "tune": {"C": [1e-3, 1]}})
    assert [one.score for one in model.choices.candidates] == pytest.approx([precision(1e-3), precision(1)])


def test_a_tie_goes_to_the_first():
    model = tuned(KNN | {"tune": {"leaf_size": [20, 10]}})
    assert [one.chosen for one in model.choices.candidates] == [True, False]
    assert model.scorer.estimator.leaf_size == 20


def test_auto_keeps_its_own_candidates_after_those_of_tune():
    model, untuned = tuned({"method": "auto", "tune": {"at_least_one": [True]}}), tuned({"method": "auto"})
    first, *others = model.choices.candidates
    assert (first.choice, first.candidate) == ("tune", "at_least_one=True")
    assert {one.choice for one in others} == {one.choice for one in untuned.choices.candidates} == {"model"}
    assert predicted(model).any(axis=1).all() and not predicted(untuned).any(axis=1).all()


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ({"method": "br", "tune": {"C": 1}}, "a list of values"),
        ({"method": "br", "tune": {"c": [1]}}, "unknown key 'c'"),
        ({"method": "br", "tune": {"C": [1, -1]}}, "C is -1"),
        ({"method": "br", "tune": {"C": [1]}, "sweep": {"C": [2]}}, "both `sweep` and `tune`"),
        (KNN | {"tune": {"metric": ["cosine"]}}, "cannot be tuned itself"),
        (KNN | {"tune": {"neighbours": [1]}}, "does not take these parameters"),
    ],
)
def test_a_mistake_is_named(entry, message):
    with pytest.raises(ConfigError, match=message):
        tuned(entry)
