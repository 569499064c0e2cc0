"""HOMER against a recursive walk over scikit-learn models."""

import numpy as np
import pytest
from samples import slots_of, split
from sklearn.naive_bayes import BernoulliNB

import labelgrove as lg
from labelgrove.numeric.arrays import as_features, as_labels

X, Y, TEST, TRUTH = split(200, n_labels=14, density=1, shares=(0.3, 0.1))
X, TEST = (X > 0).astype(float), (TEST > 0).astype(float)
every_tree = pytest.mark.parametrize(
    ("k", "node_method"), [(2, "br"), (3, "br"), (14, "br"), (2, "lp"), (3, "lp")]
)


def answers(slots, is_root, node_method, threshold):
    """For each test row and child: its probability, and whether it fires."""
    meta = np.column_stack([Y[:, slot].any(axis=1) for slot in slots])
    rows = meta.any(axis=1) | is_root
    if node_method == "lp":
        classes, y = np.unique(meta[rows], axis=0, return_inverse=True)
        model = BernoulliNB().fit(X[rows], y)
        probability, best = model.predict_proba(TEST) @ classes, classes[model.predict(TEST)]
        likely = probability > threshold
        return probability, {0.3: best | likely, 0.5: best, 0.8: best & likely}[threshold]
    models = [BernoulliNB().fit(X[rows], y) for y in meta[rows].T]
    probability = np.column_stack([model.predict_proba(TEST)[:, -1] for model in models])
    return probability, probability > threshold


def walk(model):
    """Each label's path product and prediction, and the number of children asked about each row."""
    plan = model.model_.scorer.plan
    products, predicted, asked = np.zeros(TRUTH.shape), np.zeros(TRUTH.shape, bool), np.zeros(len(TEST))

    def visit(node, product, reached):
        slots = slots_of(plan)[node]
        probability, fires = answers(slots, node == 0, model.node_method, model.threshold)
        asked[reached] += len(slots)
        for i, slot in enumerate(slots):
            below = product * probability[:, i], reached & fires[:, i]
            if len(slot) == 1:
                products[:, slot[0]], predicted[:, slot[0]] = below
            else:
                visit(plan.child[plan.slot_ptr[node] + i], *below)

    visit(0, 1, np.ones(len(TEST), bool))
    return products, predicted, asked


@every_tree
@pytest.mark.parametrize("learner", ["naive_bayes", BernoulliNB()], ids=["built in", "foreign"])
def test_a_label_is_predicted_when_its_whole_path_fires(k, node_method, learner):
    model = lg.HOMER(k=k, node_method=node_method, learner=learner, threshold=0.5).fit(X, Y)
    products, predicted, _ = walk(model)
    assert np.array_equal(model.predict(TEST), predicted)
    np.testing.assert_allclose(model.decision_function(TEST), products, atol=1e-5)


@pytest.mark.parametrize("threshold", [0.3, 0.8])
@pytest.mark.parametrize("node_method", ["br", "lp"])
def test_only_the_nodes_that_fire_are_visited(threshold, node_method):
    model = lg.HOMER(k=3, node_method=node_method, learner="naive_bayes", threshold=threshold).fit(X, Y)
    _, predicted, asked = walk(model)
    assert np.array_equal(model.predict(TEST), predicted)
    fired = model.model_.diagnose(as_features(TEST), as_labels(TRUTH), len(X))["classifiers_fired"]
    if node_method == "br":  # a powerset has a classifier for each class, not for each child
        assert fired == pytest.approx(asked.mean())


@every_tree
def test_a_wide_beam_finds_the_best_paths(k, node_method):
    model = lg.HOMER(k=k, node_method=node_method, learner="naive_bayes", beam_width=14, threshold=0.5).fit(
        X, Y
    )
    assert np.array_equal(model.predict_top(TEST, 3)[0], (-walk(model)[0]).argsort(axis=1)[:, :3])


def test_a_narrow_beam_misses_some_paths_but_scores_the_others_rightly():
    model = lg.HOMER(k=2, learner="naive_bayes", beam_width=1, threshold=0.5).fit(X, Y)
    products = walk(model)[0]
    for k in 1, 2, 5:
        labels, scores = model.predict_top(TEST, k)
        np.testing.assert_allclose(scores, np.take_along_axis(products, labels, axis=1), atol=1e-5)
    assert 0.3 < (model.predict_top(TEST, 1)[0][:, 0] == products.argmax(axis=1)).mean() < 1
