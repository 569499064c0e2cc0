from dataclasses import replace

import numpy as np
import pytest
from sklearn.ensemble import ExtraTreesRegressor

import labelgrove as lg
from labelgrove.numeric.arrays import as_features, as_labels
from labelgrove.train.forest import Forest, _descend


@pytest.fixture(scope="module")
def table():
    """Long-tailed columns, of which the labels need only a few, in pairs."""
    random = np.random.default_rng(0)
    X = random.normal(size=(900, 12))
    Y = np.column_stack([(X[:, j] > 0.3) & (X[:, j + 1] < 0.5) for j in range(4)])
    return np.exp(2 * X).astype(np.float32), Y


def fit(X, Y, copies=None, threads=1):
    return Forest.fit(
        as_features(X), as_labels(Y), np.arange(len(X)) if copies is None else copies, 0, threads
    )


def scores(forest, X):
    labels, values = forest.top(as_features(X), 4)
    return np.take_along_axis(values, labels.argsort(axis=1), axis=1)


def test_it_agrees_with_scikit_learns_extra_trees_on_any_threads(table):
    X, Y = table
    ours = scores(fit(X[:600], Y[:600]), X[600:])
    reference = ExtraTreesRegressor(100, max_features=7, min_samples_leaf=2, random_state=0).fit(
        X[:600], Y[:600]
    )
    theirs = reference.predict(X[600:])
    assert np.corrcoef(ours.ravel(), theirs.ravel())[0, 1] > 0.97
    assert np.square(ours - Y[600:]).mean() < 1.15 * np.square(theirs - Y[600:]).mean()
    assert (scores(fit(X[:600], Y[:600], threads=2), X[600:]) == ours).all()


def test_a_leaf_holds_the_mean_of_at_least_two_distinct_rows(table):
    X, Y = (array[:100] for array in table)
    forest = fit(np.vstack([X, X]), np.vstack([Y, Y]), copies=np.arange(200) % 100)
    for leaves in _descend(X, forest.roots, forest.left, forest.feature, forest.cut).T[:10]:
        for leaf in np.unique(leaves):
            assert (leaves == leaf).sum() >= 2
            np.testing.assert_allclose(
                forest.shares[[leaf]].toarray()[0], Y[leaves == leaf].mean(axis=0), atol=1e-6
            )


def test_a_loop_in_a_damaged_tree_is_refused(table):
    forest = fit(*(array[:50] for array in table))
    forest.check(12, 4)
    with pytest.raises(ValueError, match="trees"):
        replace(forest, left=np.minimum(forest.left, 1)).check(12, 4)


def test_auto_is_as_good_as_extra_trees_where_linear_models_fail(table):
    X, Y = table
    theirs = (
        ExtraTreesRegressor(100, max_features="sqrt", random_state=0).fit(X[:400], Y[:400]).predict(X[400:])
    )
    best = max(
        2 * (Y[400:] & (theirs > cut)).sum() / (Y[400:].sum() + (theirs > cut).sum())
        for cut in (0.3, 0.4, 0.5)
    )
    assert lg.AutoClassifier().fit(X[:400], Y[:400]).score(X[400:], Y[400:]) > best - 0.01
