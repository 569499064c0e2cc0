import os
import pickle

import joblib
import numpy as np
import pandas as pd
import polars as pl
import pytest
import scipy.sparse as sp
from samples import METHODS, split
from sklearn import config_context
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import RidgeClassifier
from sklearn.metrics import average_precision_score, f1_score, get_scorer
from sklearn.model_selection import GridSearchCV, KFold, cross_val_predict, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import labelgrove as lg
from labelgrove.numeric.threads import count_threads

X, Y, TEST, TRUTH = split(n_labels=5, shares=(0.4, 0.2))
every_method = pytest.mark.parametrize("method", METHODS)


@every_method
def test_a_clone_has_the_parameters_but_not_the_fit(method):
    model = method(C=0.5, random_state=3, n_jobs=2)
    before = model.get_params()
    assert model.fit(X, Y) is model
    assert clone(model).get_params() == model.get_params() == before
    assert repr(model) == f"{method.__name__}(C=0.5, n_jobs=2, random_state=3)"
    for use in "predict", "predict_top", "decision_function":
        with pytest.raises(NotFittedError):
            getattr(clone(model), use)(TEST)


@every_method
def test_a_pickled_pipeline_scores_as_its_steps_do(method):
    pipeline = pickle.loads(pickle.dumps(make_pipeline(StandardScaler(), method()).fit(X, Y)))
    scale = StandardScaler().fit(X).transform
    expected = method().fit(scale(X), Y).decision_function(scale(TEST))
    assert np.array_equal(pipeline.decision_function(TEST), expected)
    assert pipeline.score(TEST, TRUTH) > 0.55


def test_a_memory_mapped_model_predicts(tmp_path):
    model = lg.FastRAkEL(beta=0.4).fit(X, Y)
    joblib.dump(model, tmp_path / "model")
    assert np.array_equal(joblib.load(tmp_path / "model", mmap_mode="r").predict(TEST), model.predict(TEST))


@every_method
def test_grid_search_over_numpy_values(method):
    grid = {"C": np.array([1e-6, 1.0]), "inner_folds": np.array([2])}
    assert GridSearchCV(method(), grid, cv=2, error_score="raise").fit(X, Y).best_params_["C"] == 1


def test_grid_search_reaches_the_learners_parameters():
    model = lg.RAkEL(learner=RidgeClassifier())
    search = GridSearchCV(model, {"learner__alpha": [1e9, 2]}, cv=2, scoring="f1_micro").fit(X, Y)
    assert search.best_estimator_.learner.alpha == 2 and model.learner.alpha == 1


def test_cross_validation_equals_a_loop():
    predicted, scores = np.zeros_like(Y), []
    for train, test in KFold(3).split(X):
        predicted[test] = lg.HOMER(k=2).fit(X[train], Y[train]).predict(X[test])
        scores.append(f1_score(Y[test], predicted[test], average="macro"))
    found = cross_val_score(lg.HOMER(k=2), sp.csr_array(X), Y, cv=3, scoring="f1_macro", error_score="raise")
    assert found == pytest.approx(scores)
    assert np.array_equal(cross_val_predict(lg.HOMER(k=2), X, Y, cv=3), predicted)


@pytest.mark.parametrize("calibrate", [False, True])
@pytest.mark.parametrize("n_labels", [2, 5])
def test_scorers_that_rank_get_every_labels_scores(n_labels, calibrate):
    model = lg.BinaryRelevance(calibrate=calibrate).fit(X, Y[:, :n_labels])
    expected = average_precision_score(TRUTH[:, :n_labels], model.decision_function(TEST))
    assert get_scorer("average_precision")(model, TEST, TRUTH[:, :n_labels]) == expected


def test_score_is_the_chosen_metric():
    for metric, average in ("micro_f1", "micro"), ("macro_f1", "macro"), ("example_f1", "samples"):
        model = lg.BinaryRelevance(metric=metric).fit(X, Y)
        expected = f1_score(TRUTH, model.predict(TEST), average=average, zero_division=0)
        assert model.score(TEST, TRUTH) == pytest.approx(expected)
    model = lg.BinaryRelevance(metric="precision_at_k", top_k=2).fit(X, Y)
    expected = np.take_along_axis(TRUTH, model.predict_top(TEST, 2)[0], axis=1).mean()
    assert model.score(TEST, TRUTH) == pytest.approx(expected)


def test_a_random_state_object_seeds_the_model():
    models = [lg.RAkEL(n_models=3, random_state=np.random.RandomState(seed)) for seed in (1, 1, 2)]
    a, b, c = (model.fit(X, Y).decision_function(TEST) for model in models)
    assert np.array_equal(a, b) and not np.array_equal(a, c)


def test_data_frames_are_checked_by_column_name():
    frame = pl.DataFrame(X)
    model = lg.BinaryRelevance().fit(frame, pl.DataFrame(Y))
    assert np.array_equal(model.predict(frame), lg.BinaryRelevance().fit(X, Y).predict(X))
    with pytest.raises(ValueError, match="feature names"):
        model.predict(frame.select(reversed(frame.columns)))
    assert not hasattr(model.fit(sp.csr_array(X), Y), "feature_names_in_")


@pytest.mark.parametrize(
    ("frame", "names"),
    [
        (lambda Y, names: pl.DataFrame(Y, list(names)), "abcde"),
        (lambda Y, names: pd.DataFrame(Y, columns=list(names)), "abcde"),
        (lambda Y, names: pd.DataFrame(Y, columns=list(names)), range(5)),
    ],
)
def test_labels_are_matched_by_column_name(tmp_path, frame, names):
    lg.save_model(lg.BinaryRelevance().fit(X, frame(Y, names)), tmp_path / "model.lgm")
    model, order = lg.load_model(tmp_path / "model.lgm"), [2, 0, 1, 4, 3]
    assert model.label_names_in_ == [str(name) for name in names]
    expected = f1_score(TRUTH, model.predict(TEST), average="micro")
    assert model.score(TEST, frame(TRUTH[:, order], [names[i] for i in order])) == pytest.approx(expected)
    assert model.score(TEST, TRUTH) == pytest.approx(expected)


def test_other_label_names_are_refused():
    model = lg.BinaryRelevance().fit(X, pd.DataFrame(Y, columns=list("abcde")))
    with pytest.raises(lg.DataError, match=r"differ: \['e', 'z'\]"):
        model.score(TEST, pd.DataFrame(TRUTH, columns=list("abcdz")))


@pytest.mark.parametrize(
    "form",
    [
        lambda frame: frame.astype("Int64"),
        lambda frame: frame.astype("boolean"),
        lambda frame: frame.astype({"c0": bool, "c1": "Float64", "c2": "Sparse[int]"}),
        lambda frame: frame.astype({"c0": bool}),
        lambda frame: frame.astype(pd.SparseDtype(int, 0)),
        lambda frame: frame.astype(pd.SparseDtype(int, 1)),
        lambda frame: pd.DataFrame.sparse.from_spmatrix(
            sp.csr_array(frame, dtype=float), columns=frame.columns
        ),
    ],
    ids=["Int64", "boolean", "mixed", "mixed NumPy", "sparse", "sparse ones", "from SciPy"],
)
def test_pandas_own_types_give_the_same_model(form):
    flags = (X > 0).astype(int)
    features, labels = (form(pd.DataFrame(part).add_prefix("c")) for part in (flags, Y))
    model, expected = lg.BinaryRelevance().fit(features, labels), lg.BinaryRelevance().fit(flags, Y)
    assert np.array_equal(model.decision_function(features), expected.decision_function(flags))
    assert model.score(features, labels) == expected.score(flags, Y)
    with pytest.raises(ValueError, match="feature names"):
        model.predict(features.iloc[:, ::-1])


def test_a_missing_label_is_refused():
    labels = pd.DataFrame(Y).astype("Int64")
    labels.iloc[3, 2] = pd.NA
    with pytest.raises(lg.DataError, match="column 2 has nan"):
        lg.BinaryRelevance().fit(X, labels)


def test_the_labels_go_by_either_name():
    expected = lg.HOMER().fit(X, Y).score(TEST, TRUTH)
    assert (
        lg.HOMER().fit(X, y=Y).score(TEST, Y=TRUTH) == lg.HOMER().fit(X, Y=Y).score(TEST, y=TRUTH) == expected
    )
    with pytest.raises(lg.DataError, match="not as both"):
        lg.HOMER().fit(X, Y, Y=Y)


@pytest.mark.parametrize("scoring", [None, "f1_micro"])
@pytest.mark.parametrize(
    "model", [lg.HOMER(), make_pipeline(StandardScaler(), lg.HOMER())], ids=["alone", "piped"]
)
def test_metadata_routing_changes_no_score(model, scoring):
    search = GridSearchCV(model, {}, cv=2, scoring=scoring, error_score="raise")
    expected = search.fit(X, Y).best_score_
    with config_context(enable_metadata_routing=True):
        assert search.fit(X, Y).best_score_ == expected


def test_all_cores_means_those_that_the_process_may_use(monkeypatch):
    monkeypatch.setattr(os, "cpu_count", lambda: 64)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {3, 4, 5}, raising=False)
    assert [count_threads(n_jobs) for n_jobs in (-1, -2, -9)] == [3, 2, 1]
