import numpy as np
import pytest
from samples import split
from sklearn.metrics import f1_score

import labelgrove as lg
from labelgrove.numeric.arrays import as_features, as_labels
from labelgrove.split.inner import inner_splits
from labelgrove.split.rows import Rows
from labelgrove.train import units

AVERAGES = {"micro_f1": "micro", "macro_f1": "macro", "example_f1": "samples"}


@pytest.mark.parametrize(
    ("metric", "options"),
    [("micro_f1", {}), ("macro_f1", {"vote_over": "selected"}), ("example_f1", {"votes": "confidence"})],
)
def test_beta_is_the_best_of_a_cross_validation_done_by_hand(metric, options):
    X, Y, test, _ = split(n_labels=5)
    model = lg.FastRAkEL(beta="cv", metric=metric, inner_folds=2, **options).fit(X, Y)
    scores = {float(c.candidate): c.score for c in model.model_.choices.candidates}
    beta = model.model_.choices.beta
    assert scores[beta] == max(scores.values()) > min(scores.values())
    assert [float(c.candidate) for c in model.model_.choices.candidates if c.chosen] == [beta]

    for fixed in {beta, *list(scores)[::4]}:
        predicted = np.zeros_like(Y)
        for kept, held in inner_splits(Rows.of(as_features(X), as_labels(Y)), 2, 0):
            predicted[held] = lg.FastRAkEL(beta=fixed, **options).fit(X[kept], Y[kept]).predict(X[held])
        assert scores[fixed] == pytest.approx(
            f1_score(Y, predicted, average=AVERAGES[metric], zero_division=0)
        )
    assert np.array_equal(model.predict(test), lg.FastRAkEL(beta=beta, **options).fit(X, Y).predict(test))


def test_the_default_trains_its_members_once_and_does_as_well(monkeypatch):
    X, Y, *test = split(1500, 3000, n_features=60, n_labels=20, noise=1.5)
    fixed = [lg.FastRAkEL(beta=beta).fit(X, Y).score(*test) for beta in (0.05, 0.2, 0.3, 0.4, 0.7)]
    calls, train = [], units.train_units
    monkeypatch.setattr(units, "train_units", lambda *given: calls.append(1) or train(*given))
    model = lg.FastRAkEL().fit(X, Y)
    assert len(calls) == 1 and not model.model_.choices.candidates
    assert model.score(*test) > max(fixed) - 0.005 > max(fixed[0], fixed[-1])


@pytest.mark.parametrize(("n_rows", "n_folds"), [(23, 5), (3, 3)])
def test_inner_folds_hold_out_each_row_once(n_rows, n_folds):
    splits = inner_splits(Rows.of(as_features(np.ones((n_rows, 1))), as_labels(np.ones((n_rows, 1)))), 5, 0)
    assert len(splits) == n_folds
    assert sorted(row for _, held in splits for row in held) == list(range(n_rows))
    assert all(sorted([*kept, *held]) == list(range(n_rows)) for kept, held in splits)
