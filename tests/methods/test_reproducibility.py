"""Results are the same bits for any number of threads and any grouping of the rows to predict."""

import numpy as np
import pytest
from samples import split
from sklearn.base import clone

import labelgrove as lg

X, Y, TEST, _ = split(100, 200, n_labels=36, shares=(0.15, 0.02))
MODELS = [
    lg.BinaryRelevance(),
    lg.BinaryRelevance(learner="naive_bayes", threshold="per_label", calibrate=True),
    lg.LabelPowerset(learner="logistic"),
    lg.RAkEL(at_least_one=True),
    lg.FastRAkEL(n_models=20, metric="example_f1", inner_folds=2),
    lg.FastRAkEL(beta=0.2, router="tree", votes="confidence"),
    lg.FastRAkEL(beta=0.2, router="logistic", vote_over="selected"),
    lg.HOMER(k=3, beam_width=2, threshold="global", inner_folds=2),
    lg.HOMER(k=4, node_method="lp", cluster_on="labels"),
]
pytestmark = pytest.mark.parametrize("model", MODELS, ids=lambda model: "".join(repr(model).split()))


def outputs(model, rows):
    return np.hstack([model.predict(rows), *model.predict_top(rows, 4), model.decision_function(rows)])


def test_threads_change_nothing(model):
    one, three = (outputs(clone(model).set_params(n_jobs=n).fit(X, Y), TEST) for n in (1, 3))
    assert np.array_equal(one, three)


def test_one_row_at_a_time_equals_the_batch(model):
    model = clone(model).fit(X, Y)
    singly = np.vstack([outputs(model, row[None]) for row in TEST[:15]])
    assert np.array_equal(singly, outputs(model, TEST)[:15])
