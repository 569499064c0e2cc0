"""Every metric against scikit-learn's and napkinXC's."""

from dataclasses import dataclass, replace

import numpy as np
import pytest
import scipy.sparse as sp
from sklearn import metrics as reference

from labelgrove.combine.scores import Ranking
from labelgrove.evaluate.metrics import evaluate_trial
from labelgrove.evaluate.rankings import ranking_tables
from labelgrove.evaluate.truth import Truth
from labelgrove.report.measures import METRICS, WHOLE

CUTOFFS = (1, 3, 5, 10)


@dataclass
class Case:
    Y: np.ndarray
    scores: np.ndarray  # 0 for the labels that the model does not know
    Y_train: np.ndarray
    known: np.ndarray
    repeated: np.ndarray

    @property
    def predicted(self):
        return (self.scores > 0.55).astype(np.int64)

    @property
    def order(self):
        return np.argsort(-self.scores[:, self.known], axis=1, kind="stable")

    def evaluate(self, threads=1, arrange=lambda table: table):
        rows = np.random.default_rng(0).choice(10**9, len(self.Y), replace=False).astype(np.int32)
        label_rows, n_train = self.Y_train.sum(axis=0), len(self.Y_train)
        truth = Truth(rows, sp.csr_array(self.Y > 0), self.known, label_rows, n_train, self.repeated)
        ranking = Ranking(self.order, np.take_along_axis(self.scores[:, self.known], self.order, axis=1))
        row, label = np.nonzero(self.predicted)
        tables = {"predictions": {"instance": rows[row], "label": label}}
        tables |= ranking_tables(ranking, truth)
        return evaluate_trial({name: arrange(table) for name, table in tables.items()}, truth, threads)


def values(table):
    return dict(zip(table["metric"].tolist(), table["value"].tolist(), strict=True))


def random_case(seed, n_rows, n_labels, decimals=12):
    """Long-tailed labels. Row 0 has them all, row 1 has none, and the model does not know label 1.

    Many scores are tied at 0, and few `decimals` tie the others too.
    """
    rng = np.random.default_rng(seed)
    Y, Y_train = (rng.random((2, n_rows, n_labels)) < 0.6 / np.arange(1, n_labels + 1)).astype(np.int64)
    Y[0], Y[1], Y_train[:, 1] = 1, 0, 0
    scores = np.clip(0.4 * Y + rng.normal(0.1, 0.25, Y.shape), 0, 1).round(decimals)
    scores[:, 1] = 0
    return Case(Y, scores, Y_train, np.delete(np.arange(n_labels, dtype=np.int32), 1), np.zeros(n_rows, bool))


CASES = [random_case(0, 200, 6), random_case(1, 40, 150), random_case(2, 300, 30, 1), random_case(3, 9, 3, 0)]


@pytest.mark.parametrize("case", CASES)
def test_sets_and_whole_rankings_equal_scikit_learns(case):
    Y, predicted, scores, result = case.Y, case.predicted, case.scores, case.evaluate()
    expected = {
        "hamming_loss": reference.hamming_loss(Y, predicted),
        "subset_accuracy": reference.accuracy_score(Y, predicted),
        "jaccard": reference.jaccard_score(Y, predicted, average="samples", zero_division=0),
        "ranking_loss": reference.label_ranking_loss(Y, scores),
        "coverage": reference.coverage_error(Y, scores),
        "average_precision": reference.label_ranking_average_precision_score(Y, scores),
        "micro_auc": reference.roc_auc_score(Y, scores, average="micro"),
        "macro_auc": reference.roc_auc_score(Y, scores, average="macro"),
    }
    for prefix, average in [("micro", "micro"), ("macro", "macro"), ("example", "samples")]:
        found = reference.precision_recall_fscore_support(Y, predicted, average=average, zero_division=0)
        expected |= dict(
            zip([f"{prefix}_precision", f"{prefix}_recall", f"{prefix}_f1"], found, strict=False)
        )
    metrics = values(result["metrics"])
    assert set(metrics) == set(METRICS)
    assert {name: metrics[name] for name in expected} == pytest.approx(expected, abs=1e-12)

    confusion = reference.multilabel_confusion_matrix(Y, predicted)
    precision, recall, f1, _ = reference.precision_recall_fscore_support(Y, predicted, zero_division=0)
    columns = {"label": np.arange(Y.shape[1]), "tp": confusion[:, 1, 1], "fp": confusion[:, 0, 1]}
    columns |= {"fn": confusion[:, 1, 0], "precision": precision, "recall": recall, "f1": f1}
    assert list(result["label_metrics"]) == list(columns)
    for name, column in columns.items():
        np.testing.assert_allclose(result["label_metrics"][name], column, atol=1e-12)


@pytest.mark.parametrize("case", CASES)
def test_measures_at_k_equal_napkinxcs(case):
    napkin = pytest.importorskip("napkinxc.metrics")
    Y, best = case.Y, case.known[case.order].tolist()
    weights = napkin.Jain_et_al_inverse_propensity(case.Y_train)
    curves = {
        "precision": napkin.precision_at_k(Y, best, k=10),
        "recall": napkin.recall_at_k(Y, best, k=10),
        "ndcg": napkin.ndcg_at_k(Y, best, k=10),
        "psp": napkin.psprecision_at_k(Y, best, weights, k=10),
        "psndcg": napkin.psndcg_at_k(Y, best, weights, k=10),
    }
    expected = {f"{name}_at_{k}": curve[k - 1] for name, curve in curves.items() for k in CUTOFFS}
    expected["one_error"] = 1 - napkin.abandonment_at_k(Y, best, k=1)[0]
    for k in CUTOFFS:
        # A ranking that is shorter than k is charged for its empty places.
        top = [[*labels, *range(-10, 0)][:k] for labels in best]
        expected[f"f1_at_{k}"] = napkin.samples_f1_measure(Y, top)
    metrics = values(case.evaluate()["metrics"])
    assert {name: metrics[name] for name in expected} == pytest.approx(expected, abs=1e-12)


def test_macro_auc_leaves_out_the_labels_that_are_always_or_never_true():
    case = random_case(4, 30, 5)
    case.Y[:, 0], case.Y[:, 4] = 1, 0
    expected = reference.roc_auc_score(case.Y[:, 1:4], case.scores[:, 1:4])
    assert values(case.evaluate()["metrics"])["macro_auc"] == pytest.approx(expected)


def test_rows_without_labels_or_predictions():
    case = random_case(5, 4, 3)
    metrics = values(replace(case, Y=0 * case.Y, scores=0 * case.scores).evaluate()["metrics"])
    assert set(METRICS) - set(metrics) == {"micro_auc", "macro_auc"}
    ones = dict.fromkeys(["subset_accuracy", "one_error", "average_precision"], 1)
    assert metrics == dict.fromkeys(metrics, 0) | ones


def test_scores_without_the_repeated_rows_are_those_of_the_other_rows_alone():
    case, new = CASES[2], np.arange(300) % 3 > 0
    result = replace(case, repeated=~new).evaluate()
    alone = replace(case, Y=case.Y[new], scores=case.scores[new], repeated=~new[new]).evaluate()
    assert values(result["new_row_metrics"]) == values(alone["metrics"]) != values(result["metrics"])
    assert values(result["metrics"]) == values(case.evaluate()["metrics"])
    counts = {"test_rows": [300], "repeated": [100], "repeated_tags": [case.Y[~new].sum()]}
    assert result["repeated_rows"] == counts
    assert "new_row_metrics" not in alone


def test_past_the_limit_only_the_measures_of_the_whole_ranking_are_left_out(monkeypatch):
    case = CASES[0]
    monkeypatch.setattr("labelgrove.evaluate.truth.MOST_SCORES", case.Y.size)
    within = values(case.evaluate()["metrics"])
    monkeypatch.setattr("labelgrove.evaluate.truth.MOST_SCORES", case.Y.size - 1)
    past = values(case.evaluate()["metrics"])
    assert past == {name: value for name, value in within.items() if METRICS[name].group != WHOLE} != within


def test_the_bits_depend_on_neither_threads_nor_row_order():
    def shuffled(table):
        order = np.random.default_rng(5).permutation(len(table["label"]))
        return {name: column[order] for name, column in table.items()}

    case = random_case(6, 70_000, 6, 3)
    assert values(case.evaluate()["metrics"]) == values(case.evaluate(3, shuffled)["metrics"])
