"""Compare two taggers on the same rows, with a paired bootstrap."""

from collections.abc import Callable

import numpy as np
import polars as pl
import scipy.sparse as sp

from labelgrove.errors import DataError
from labelgrove.numeric.arrays import from_pairs, owners
from labelgrove.tagger.evaluation import Evaluation
from labelgrove.tune.objective import f1

RESAMPLES = 2000
# If two models differ on fewer rows than this, it may be chance even that all those rows favour one model.
FEWEST_DIFFERING = 6
Measure = Callable[[np.ndarray], dict[str, float]]  # It takes a weight for each row, and gives the metrics.


def compare(first: Evaluation, second: Evaluation) -> pl.DataFrame:
    """For each metric: both values, `difference` (second less first), and its 95% interval."""
    names = [name for one in (first, second) for name in one.label_names[: one.Y.shape[1]]]
    number = {name: label for label, name in enumerate(dict.fromkeys(names))}
    Y, first_tags, first_ranks = _matrices(first, number)
    other_Y, second_tags, second_ranks = _matrices(second, number)
    if Y.shape != other_Y.shape or (other_Y != Y).nnz:
        raise DataError(
            f"The two models read different rows or labels from {first.file}, so they cannot be compared. "
            "Say how to read it with `labels` and `tag_separator`."
        )
    ours, theirs = _measure(Y, first_tags, first_ranks), _measure(Y, second_tags, second_ranks)
    before, after = ours(np.ones(Y.shape[0])), theirs(np.ones(Y.shape[0]))
    metrics, found = [*before], np.subtract([*after.values()], [*before.values()])
    resampled = _resampled_differences(ours, theirs, Y.shape[0])
    low, high = np.quantile(resampled, [0.025, 0.975], axis=0)

    by_ranks, by_tags = (
        _rows_that_differ(first_ranks, second_ranks),
        _rows_that_differ(first_tags, second_tags),
    )
    differing = np.where(np.char.startswith(metrics, "precision_at"), by_ranks, by_tags)
    unsure = (low <= 0) & (high >= 0) | (differing < FEWEST_DIFFERING)
    # A resample lacks some rare labels, which biases macro-F1, so its interval is centred on the real value.
    shift = np.equal(metrics, "macro_f1") * (found - resampled.mean(axis=0))
    low, high = low + shift, high + shift
    # The interval of a difference that may be chance is widened until it includes 0.
    low, high = np.where(unsure, [low.clip(max=0), high.clip(min=0)], [low, high])
    columns = {"metric": metrics, "first": [*before.values()], "second": [*after.values()]}
    return pl.DataFrame(columns | {"difference": found, "low": low, "high": high})


def _resampled_differences(first: Measure, second: Measure, n_rows: int) -> np.ndarray:
    """resamples x metrics: the second model's value less the first's, on rows drawn with replacement."""
    draws, differences = np.random.default_rng(0), []
    for _ in range(RESAMPLES):
        weights = np.bincount(draws.integers(n_rows, size=n_rows), minlength=n_rows).astype(float)
        differences.append(np.subtract([*second(weights).values()], [*first(weights).values()]))
    return np.array(differences)


def _rows_that_differ(first: sp.csr_array, second: sp.csr_array) -> int:
    return int(np.count_nonzero(np.diff((first != second).indptr)))


def _matrices(evaluation: Evaluation, number: dict[str, int]) -> list[sp.csr_array]:
    """Three rows x labels matrices: the true labels, the predicted ones, and the ranks of the best ones.

    `number` gives each label's column. A last column takes the predictions of all other labels, which
    count as wrong and have no F1 of their own.
    """
    place = np.array([number.get(name, len(number)) for name in evaluation.label_names])
    Y, predicted, ranked = evaluation.Y, evaluation.tables["predictions"], evaluation.tables["rankings"]

    def matrix(rows: np.ndarray, labels: np.ndarray, values: np.ndarray) -> sp.csr_array:
        return from_pairs(rows, place[labels], (Y.shape[0], len(number) + 1), values.astype(float))

    return [
        matrix(owners(Y.indptr), Y.indices, Y.data),
        matrix(predicted["instance"], predicted["label"], np.ones(len(predicted["label"]))),
        matrix(ranked["instance"], ranked["label"], ranked["rank"]),
    ]


def _measure(Y: sp.csr_array, predicted: sp.csr_array, ranks: sp.csr_array) -> Measure:
    """Compute the metrics in NumPy, since the SQL in evaluate/ is too slow for thousands of resamples."""
    right, true_ranks = Y.multiply(predicted), Y.multiply(ranks).tocsr()
    by_label = sp.vstack([matrix.T for matrix in (right, predicted, Y)], format="csr")
    in_row = [matrix.sum(axis=1) for matrix in (right, predicted, Y)]
    by_row = {"example_f1": f1(*in_row), "subset_accuracy": 2 * in_row[0] == in_row[1] + in_row[2]}
    for k in (1, 3, 5):
        hits = np.bincount(owners(true_ranks.indptr), true_ranks.data <= k, Y.shape[0])
        by_row[f"precision_at_{k}"] = hits / k
    shares = np.array([*by_row.values()], float)

    def measure(weights: np.ndarray) -> dict[str, float]:
        counts = (by_label @ weights).reshape(3, -1)
        hits, tags, true = counts.sum(axis=1)
        return {
            "micro_f1": float(f1(hits, tags, true)),
            "macro_f1": f1(*counts)[:-1].mean(),
            "micro_precision": hits / max(tags, 1),
            "micro_recall": hits / max(true, 1),
        } | dict(zip(by_row, np.einsum("mr,r", shares, weights) / len(weights), strict=True))

    return measure
