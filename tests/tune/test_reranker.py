import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss

import labelgrove as lg
from labelgrove.combine.scores import sigmoid
from labelgrove.tune.reranker import fit_reranker


def evidence(seed):
    """Only the product of two columns tells right from wrong, which no weighted sum can express."""
    random = np.random.default_rng(seed)
    details = random.normal(size=(1500, 40, 3)).astype(np.float32)
    chance = sigmoid(2 * details[..., 0] * details[..., 1] - 4)
    return details * 7 + 100, chance, random.random(chance.shape) < chance


def test_it_learns_what_an_average_cannot_and_its_probabilities_are_true():
    (details, _, truth), (new, chance, new_truth) = evidence(0), evidence(1)
    reranker, held_out = fit_reranker(details, truth, 0)
    ours = sigmoid(reranker.log_odds(new)[..., 0]).ravel()
    linear = (
        LogisticRegression()
        .fit(details.reshape(-1, 3) - 100, truth.ravel())
        .predict_proba(new.reshape(-1, 3) - 100)
    )
    best = log_loss(new_truth.ravel(), chance.ravel())
    assert log_loss(new_truth.ravel(), ours) < 1.05 * best < 0.8 * log_loss(new_truth.ravel(), linear)
    assert ours.mean() == pytest.approx(new_truth.mean(), rel=0.15)
    assert log_loss(truth.ravel(), sigmoid(held_out).ravel()) < 1.1 * best


def test_its_held_out_scores_know_nothing_of_their_own_rows():
    details, _, truth = evidence(0)
    changed = truth.copy()
    changed[::2] = ~truth[::2]
    assert (fit_reranker(details, truth, 0)[1][::2] == fit_reranker(details, changed, 0)[1][::2]).all()


def test_few_rows_get_the_weighted_average():
    random = np.random.default_rng(0)
    X = random.normal(size=(80, 5))
    model = lg.AutoClassifier().fit(X, X[:, :3] > 0).model_
    assert model.scorer.reranker is None
    assert not [one for one in model.choices.candidates if one.candidate.startswith("reranked")]
