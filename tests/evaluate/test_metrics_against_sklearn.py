import numpy as np
import pytest
from sklearn import metrics as reference

from labelgrove.evaluate.metrics import evaluate


def pairs(matrix, ids):
    row, label = np.nonzero(matrix)
    return {"instance": ids[row], "label": label.astype(np.int32)}


def top_five(scores, ids):
    best = np.argsort(-scores, axis=1)[:, :5]
    row, place = np.indices(best.shape).reshape(2, -1)
    return {"instance": ids[row], "rank": place + 1, "label": best.ravel()}


def random_case(seed, n_rows, n_labels):
    """Long-tailed labels, so that some labels and some rows are never true or never predicted."""
    rng = np.random.default_rng(seed)
    truth = rng.random((n_rows, n_labels)) < 0.6 / np.arange(1, n_labels + 1)
    truth[0, :8] = True
    scores = truth + rng.normal(0, 0.4, truth.shape)
    ids = rng.choice(10**12, n_rows, replace=False)
    return truth.astype(np.int64), (scores > 0.9).astype(np.int64), scores, ids


@pytest.mark.parametrize(("seed", "n_rows", "n_labels"), [(0, 200, 6), (1, 40, 150), (2, 500, 30), (3, 9, 3)])
def test_every_metric_equals_scikit_learns(seed, n_rows, n_labels):
    truth, predicted, scores, ids = random_case(seed, n_rows, n_labels)
    metrics, by_label = evaluate(
        pairs(truth, ids), pairs(predicted, ids), top_five(scores, ids), n_rows, n_labels
    )

    expected = {
        "hamming_loss": reference.hamming_loss(truth, predicted),
        "subset_accuracy": reference.accuracy_score(truth, predicted),
    }
    for prefix, average in [("micro", "micro"), ("macro", "macro"), ("example", "samples")]:
        values = reference.precision_recall_fscore_support(truth, predicted, average=average, zero_division=0)
        expected |= dict(
            zip([f"{prefix}_precision", f"{prefix}_recall", f"{prefix}_f1"], values, strict=False)
        )
    best_first = np.take_along_axis(truth, np.argsort(-scores, axis=1), axis=1)
    for k in (1, 3, 5):
        expected[f"precision_at_{k}"] = best_first[:, :k].sum() / (k * n_rows)
        expected[f"ndcg_at_{k}"] = reference.ndcg_score(truth, scores, k=k)
    assert metrics == pytest.approx(expected, abs=1e-12)

    confusion = reference.multilabel_confusion_matrix(truth, predicted)
    precision, recall, f1, _ = reference.precision_recall_fscore_support(truth, predicted, zero_division=0)
    columns = {"label": np.arange(n_labels), "tp": confusion[:, 1, 1], "fp": confusion[:, 0, 1]}
    columns |= {"fn": confusion[:, 1, 0], "precision": precision, "recall": recall, "f1": f1}
    assert list(by_label) == list(columns)
    for name, column in columns.items():
        np.testing.assert_allclose(by_label[name], column, atol=1e-12)


def test_rows_in_no_table_are_exact_matches_that_score_zero():
    nothing = {name: np.empty(0, np.int32) for name in ("instance", "rank", "label")}
    metrics, by_label = evaluate(nothing, nothing, nothing, n_rows=4, n_labels=2)
    assert metrics == dict.fromkeys(metrics, 0.0) | {"subset_accuracy": 1.0}
    assert len(metrics) == 17
    assert by_label["f1"].tolist() == [0, 0]


def test_a_short_ranking_is_charged_for_its_empty_places():
    truth = {"instance": np.array([7, 7]), "label": np.array([0, 1])}
    ranked = {"instance": np.array([7]), "rank": np.array([1]), "label": np.array([1])}
    metrics, _ = evaluate(truth, truth, ranked, n_rows=1, n_labels=9)
    assert metrics["precision_at_3"] == pytest.approx(1 / 3)
    assert metrics["ndcg_at_3"] == pytest.approx(1 / (1 + 1 / np.log2(3)))


def test_the_bits_depend_on_neither_threads_nor_row_order():
    truth, predicted, scores, ids = random_case(4, 150_000, 12)
    tables = [pairs(truth, ids), pairs(predicted, ids), top_five(scores, ids)]
    rng = np.random.default_rng(5)
    orders = [rng.permutation(len(table["label"])) for table in tables]
    shuffled = [
        {name: column[order] for name, column in table.items()}
        for table, order in zip(tables, orders, strict=True)
    ]
    assert evaluate(*tables, *truth.shape)[0] == evaluate(*shuffled, *truth.shape, threads=3)[0]
