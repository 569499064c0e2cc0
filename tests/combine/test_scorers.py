"""What every scorer offers: defaults, figures about itself, and a check of its arrays."""

from dataclasses import replace

import numpy as np
import pytest
from samples import split

import labelgrove as lg
from labelgrove.combine.independent import Independent
from labelgrove.combine.model import Choices, Model
from labelgrove.combine.scores import Ranking, Scorer
from labelgrove.numeric.arrays import as_features, as_labels

X, Y, TEST, TRUTH = split()
ROWS = as_features(TEST), as_labels(TRUTH)


class FeaturesAsScores(Scorer):
    chunk_rows = 7

    def top(self, X, k):
        return Ranking.of_dense(X.toarray(), k)


def test_a_scorer_needs_only_to_rank():
    scores = np.random.default_rng(0).random((20, 5))
    model = Model(FeaturesAsScores(), 5, 5, 2, 0.4, False, Choices())
    assert np.array_equal(model.predict(as_features(scores)).toarray() > 0, scores > 0.4)
    assert model.diagnose(as_features(scores), as_labels(scores > 0.5), 20) == {}
    assert model.scorer.unit_tables() == {}
    model.check(5, 5)


def test_binary_relevance_describes_itself():
    model = lg.BinaryRelevance(threshold="global").fit(X, Y).model_
    assert model.diagnose(*ROWS, len(X)) == {
        "classifiers_fired": 8,
        "classifiers_trained": 8,
        "examples_processed": 8 * len(X),
        "threshold": model.choices.thresholds[0],
    }


def test_fast_rakel_describes_its_members():
    scorer = lg.FastRAkEL(beta=0.3).fit(X, Y).model_.scorer
    tables, figures = scorer.unit_tables(), scorer.describe(len(X))
    rows = Y[:, tables["unit_labels"]["label"].reshape(-1, 3)].any(axis=2)
    assert np.array_equal(tables["units"]["rows"], rows.sum(axis=0))
    assert (figures["beta"], figures["member_rows_share"]) == pytest.approx((0.3, rows.mean()))


def test_a_tree_gives_each_units_parent():
    model = lg.HOMER(hierarchy={0: "a", 1: "a", "a": "b", 2: "b"}).fit(X, Y[:, :4]).model_
    assert model.scorer.unit_tables()["units"]["parent"].tolist() == [-1, 0, 1]


def test_independent_follows_the_plans_order_of_labels():
    scorer, order = lg.BinaryRelevance().fit(X, Y).model_.scorer, np.roll(np.arange(8, dtype=np.int32), 3)
    shuffled = Independent(replace(scorer.plan, labels=order), scorer.units)
    assert np.array_equal(shuffled.top(ROWS[0], 8).labels, order[scorer.top(ROWS[0], 8).labels])
    with pytest.raises(ValueError, match="exactly one slot"):
        Independent(replace(scorer.plan, labels=order // 2), scorer.units)


def test_every_member_of_an_average_refuses_other_sizes(monkeypatch):
    monkeypatch.setattr("labelgrove.methods.auto.WORTH_KEEPING", 0)
    average = lg.AutoClassifier(keep_rows=True).fit(*split(density=0.15)[:2]).model_.scorer
    assert len(average.members) == 6
    for scorer in average, *(member.scorer for member in average.members):
        scorer.check(20, 8)
        for sizes in (19, 8), (20, 9):
            with pytest.raises(ValueError, match="do not fit together"):
                scorer.check(*sizes)
