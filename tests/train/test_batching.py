"""A unit's result is the same bits whatever it is trained with."""

from dataclasses import asdict
from itertools import pairwise

import numpy as np
import pytest
from samples import sample
from sklearn.tree import DecisionTreeClassifier

import labelgrove as lg
from labelgrove.combine.scores import every_pair
from labelgrove.membership.joins import LabelTable
from labelgrove.numeric.arrays import as_features, as_labels
from labelgrove.split.rows import Rows
from labelgrove.train import units
from labelgrove.train.units import Units, train_units


@pytest.mark.parametrize("learner", ["svm", "logistic", "naive_bayes", DecisionTreeClassifier(max_depth=2)])
@pytest.mark.parametrize(
    "method",
    [lg.RAkEL(n_models=12), lg.FastRAkEL(n_models=12), lg.HOMER(k=2), lg.HOMER(k=3, node_method="lp")],
    ids=repr,
)
def test_units_trained_in_batches_equal_those_trained_together(method, learner):
    X, Y = sample(100, n_labels=12)
    Y[:, 6:9] = 0
    X, Y = as_features(X), as_labels(Y)
    settings = type(method)(**method.get_params(deep=False) | {"learner": learner})
    plan = settings.algorithm.plan(settings, Rows.of(X, Y), 1)
    targets, _ = settings.algorithm.membership(settings, plan, LabelTable.of(Y), 1)
    pairs = every_pair(X.shape[0], plan.n_units)
    whole = train_units(X, targets, settings.base_learner)
    for bounds, threads in (range(plan.n_units + 1), 1), ([0, 3, plan.n_units], 3):
        parts = [
            train_units(X, targets.take(*run), settings.base_learner, threads) for run in pairwise(bounds)
        ]
        joined = Units.join(parts)
        assert np.array_equal(joined.margins(X, *pairs), whole.margins(X, *pairs))
        for name in "n_rows", "output_ptr", "class_ptr", "class_slots":
            assert np.array_equal(getattr(joined, name), getattr(whole, name))


@pytest.mark.parametrize("learner", ["svm", "logistic"])
@pytest.mark.parametrize("method", [lg.FastRAkEL(beta=0.3), lg.HOMER(k=4, threshold=0.5)], ids=repr)
@pytest.mark.parametrize(("density", "scale"), [(0.2, 1), (1, 1), (1, 3000)], ids=["sparse", "dense", "hard"])
def test_small_units_get_the_same_weights_in_a_run_as_one_by_one(
    monkeypatch, method, learner, density, scale
):
    X, Y = sample(150, n_labels=30, density=density)
    X, Y[:, 5:12], Y[:, 12] = X * np.geomspace(1, scale, X.shape[1]), 0, 1
    runs, fit_small = [], units.fit_small
    monkeypatch.setattr(
        units, "fit_small", lambda *given: runs.append((given[2], fit_small(*given))) or runs[-1][1]
    )
    quick = method.set_params(learner=learner).fit(X, Y).model_.scorer.units
    monkeypatch.setattr(units, "are_small", lambda *_: False)
    plain = method.fit(X, Y).model_.scorer.units
    stopped_early = [len(found[1]) < len(asked) for asked, found in runs]
    assert stopped_early and any(stopped_early) == (scale > 1)
    np.testing.assert_equal(asdict(quick), asdict(plain))


@pytest.mark.parametrize("learner", ["svm", "logistic"])
@pytest.mark.parametrize("scale", [1, 300], ids=["scaled", "unscaled"])
def test_a_label_scores_the_same_alone_and_in_narrow_and_wide_blocks(learner, scale):
    X, Y = sample(100, n_labels=140)
    X = X * np.geomspace(1, scale, X.shape[1])
    model = lg.BinaryRelevance(learner=learner)
    together = model.fit(X, Y).decision_function(X)
    for labels in [0], [139], list(range(3, 140, 20)), list(range(139, 0, -4)):
        assert np.array_equal(model.fit(X, Y[:, labels]).decision_function(X), together[:, labels])
