"""Label powerset, RAkEL and fast RAkEL against loops that follow the paper."""

import numpy as np
import pytest
from samples import labels_of, split
from sklearn.linear_model import LinearRegression, Ridge, RidgeClassifier
from sklearn.naive_bayes import GaussianNB

import labelgrove as lg
from labelgrove.numeric.arrays import as_features, as_labels
from labelgrove.train.units import Units

X, Y, TEST, TRUTH = split(n_features=10, density=1)
ROUTERS = {
    "ridge": ("ridge", lambda z: Ridge(3.0).fit(X, z).predict(TEST)),
    "regressor": (LinearRegression(), lambda z: LinearRegression().fit(X, z).predict(TEST)),
    "classifier": (GaussianNB(), lambda z: GaussianNB().fit(X, z).predict_proba(TEST)[:, 1]),
}


def powerset_votes(X, Y, soft=False):
    classes, y = np.unique(Y, axis=0, return_inverse=True)
    if soft:
        return GaussianNB().fit(X, y).predict_proba(TEST) @ classes
    return classes[RidgeClassifier().fit(X, y).predict(TEST)]


def rakel_shares(labelsets, soft=False):
    votes, voters = np.zeros(TRUTH.shape), np.zeros(TRUTH.shape)
    for labelset in labelsets:
        votes[:, labelset] += powerset_votes(X, Y[:, labelset], soft)
        voters[:, labelset] += 1
    return votes / np.maximum(voters, 1)


def algorithm_1(labelsets, route, beta, vote_over):
    votes, voters = np.zeros(TRUTH.shape), np.zeros(TRUTH.shape)
    for labelset in labelsets:
        z = Y[:, labelset].any(axis=1)
        selected = route(z.astype(int))[:, None] >= beta
        votes[:, labelset] += selected * powerset_votes(X[z], Y[z][:, labelset])
        voters[:, labelset] += selected | (vote_over == "all")
    return votes / np.maximum(voters, 1)


def labelsets_of(model):
    return labels_of(model.model_.scorer.plan)


@pytest.mark.parametrize("options", [{}, {"disjoint": True}, {"n_models": 2}, {"labelset_size": 2}], ids=str)
@pytest.mark.parametrize("threshold", [0.5, 0.25])
def test_rakel_predicts_the_labels_whose_share_of_votes_is_above_the_threshold(options, threshold):
    model = lg.RAkEL(learner=RidgeClassifier(), threshold=threshold, **options).fit(X, Y)
    shares = rakel_shares(labelsets_of(model))
    assert np.array_equal(model.predict(TEST), shares > threshold)
    np.testing.assert_allclose(model.decision_function(TEST), shares, atol=1e-4)


def test_confidence_votes_average_the_members_probabilities():
    model = lg.RAkEL(learner=GaussianNB(), votes="confidence").fit(X, Y)
    shares = rakel_shares(labelsets_of(model), soft=True)
    assert np.array_equal(model.predict(TEST), shares > 0.5)
    np.testing.assert_allclose(model.decision_function(TEST), shares, atol=1e-4)


def test_tied_votes_are_ordered_by_confidence():
    model = lg.RAkEL(learner=GaussianNB()).fit(X, Y)
    shares = model.decision_function(TEST).round(3)
    expected = np.lexsort([-rakel_shares(labelsets_of(model), soft=True), -shares])
    assert (np.diff(np.sort(shares)[:, -3:]) == 0).any(axis=1).mean() > 0.5
    assert np.array_equal(model.predict_top(TEST, 3)[0], expected[:, :3])


@pytest.mark.parametrize("vote_over", ["all", "selected"])
@pytest.mark.parametrize("beta", [0.2, 0.55])
@pytest.mark.parametrize(("router", "route"), ROUTERS.values(), ids=ROUTERS)
def test_fast_rakel_is_algorithm_1(router, route, beta, vote_over):
    model = lg.FastRAkEL(learner=RidgeClassifier(), router=router, alpha=3, beta=beta, vote_over=vote_over)
    shares = algorithm_1(labelsets_of(model.fit(X, Y)), route, beta, vote_over)
    assert np.array_equal(model.predict(TEST), shares > 0.5)
    np.testing.assert_allclose(model.decision_function(TEST), shares, atol=1e-4)


@pytest.mark.parametrize("method", ["predict", "predict_top"])
def test_members_that_are_not_selected_are_not_evaluated(monkeypatch, method):
    model = lg.FastRAkEL(router="ridge", alpha=3, beta=0.5).fit(X, Y)
    asked, margins = [], Units.margins

    def spy(units, X, rows, members):
        asked.extend(zip(rows.tolist(), members.tolist(), strict=True))
        return margins(units, X, rows, members)

    monkeypatch.setattr(Units, "margins", spy)
    getattr(model, method)(TEST)
    Z = np.column_stack([Y[:, labelset].any(axis=1) for labelset in labelsets_of(model)])
    selected = Ridge(3.0).fit(X, Z.astype(int)).predict(TEST) >= 0.5
    assert 0.2 < selected.mean() < 0.8
    assert sorted(asked) == list(map(tuple, np.argwhere(selected).tolist()))


def test_a_row_with_no_member_selected_is_still_ranked_by_the_router():
    model = lg.FastRAkEL(router="logistic", beta=1, labelset_size=1).fit(X, Y)
    expected = lg.BinaryRelevance(learner="logistic").fit(X, Y).predict_top(TEST / 2, 2)[0]
    assert not model.predict(TEST / 2).any()
    assert np.array_equal(model.predict_top(TEST / 2, 1)[0], expected[:, :1])


def test_the_tree_router_sums_the_likely_labels_of_each_member():
    model = lg.FastRAkEL(router="tree", beta=0.3).fit(X, Y)
    likely = lg.HOMER().fit(X, Y).decision_function(TEST)
    expected = np.column_stack([likely[:, labelset].sum(axis=1) for labelset in labelsets_of(model)])
    rows, members, scores = model.model_.scorer.select(as_features(TEST), 0.3)
    found = np.zeros_like(expected)
    found[rows, members] = scores
    np.testing.assert_allclose(found, np.minimum(expected, 1) * (expected >= 0.3), atol=1e-6)


def test_diagnostics_describe_the_router_and_the_members():
    model = lg.FastRAkEL(learner=RidgeClassifier(), router="ridge", alpha=3, beta=0.5).fit(X, Y)
    selected, own, right = [], [], []
    for labelset in labelsets_of(model):
        z = Y[:, labelset].any(axis=1)
        selected.append(ROUTERS["ridge"][1](z.astype(int)) >= 0.5)
        own.append(TRUTH[:, labelset].any(axis=1))
        right.append((powerset_votes(X[z], Y[z][:, labelset]) == TRUTH[:, labelset]).all(axis=1))
    selected, own, right = map(np.array, (selected, own, right))
    found = model.model_.diagnose(as_features(TEST), as_labels(TRUTH), len(X))
    assert found["selected_share"] == pytest.approx(selected.mean())
    assert found["router_threat_score"] == pytest.approx((selected & own).sum() / (selected | own).sum())
    assert found["member_accuracy"] == pytest.approx(right[own].mean())


def test_the_built_in_powerset_picks_the_class_with_the_largest_margin():
    classes, y = np.unique(Y[:, :4], axis=0, return_inverse=True)
    one_against_rest = lg.BinaryRelevance().fit(X, np.eye(len(classes))[y])
    expected = classes[one_against_rest.predict_top(TEST, 1)[0][:, 0]]
    assert np.array_equal(lg.LabelPowerset().fit(X, Y[:, :4]).predict(TEST), expected)
