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
FEWEST_DIFFERING = 6  # rows; even if all of fewer favour one model, that may be chance
Measure = Callable[[np.ndarray], dict[str, float]]  # from how often each row counts, to the metrics


def compare(first: Evaluation, second: Evaluation) -> pl.DataFrame:
    """For each metric: both values, `difference` (second less first), and its 95% interval."""
    names = [name for one in (first, second) for name in one.label_names[: one.Y.shape[1]]]
    number = {name: label for label, name in enumerate(dict.fromkeys(names))}
    (Y, *of_first), (other_Y, *of_second) = (_matrices(one, number) for one in (first, second))
    if Y.shape != other_Y.shape or (other_Y != Y).nnz:
        raise DataError(
            f"The two models read different rows or labels from {first.file}, so they cannot be compared. "
            "Say how to read it with `labels` and `tag_separator`."
        )
    n_rows, draws = Y.shape[0], np.random.default_rng(0)
    ours, theirs = _measure(Y, *of_first), _measure(Y, *of_second)

    def difference(rows: np.ndarray) -> np.ndarray:
        weights = np.bincount(rows, minlength=n_rows).astype(float)
        return np.subtract([*theirs(weights).values()], [*ours(weights).values()])

    found = difference(np.arange(n_rows))
    resampled = np.array([difference(draws.integers(n_rows, size=n_rows)) for _ in range(RESAMPLES)])
    before, after = ours(np.ones(n_rows)), theirs(np.ones(n_rows))
    low, high = np.quantile(resampled, [0.025, 0.975], axis=0)
    ranked = np.char.startswith([*before], "precision_at")
    differing = [np.count_nonzero(np.diff((a != b).indptr)) for a, b in zip(of_first, of_second, strict=True)]
    unsure = (low <= 0) & (high >= 0) | (np.take(differing, ranked) < FEWEST_DIFFERING)
    # A resample lacks some rare labels, which shifts macro-F1. So its interval is moved to what was found.
    shift = np.equal([*before], "macro_f1") * (found - resampled.mean(axis=0))
    low, high = low + shift, high + shift
    low, high = np.where(unsure, [low.clip(max=0), high.clip(min=0)], [low, high])
    columns = {"metric": [*before], "first": [*before.values()], "second": [*after.values()]}
    return pl.DataFrame(columns | {"difference": found, "low": low, "high": high})


def _matrices(evaluation: Evaluation, number: dict[str, int]) -> list[sp.csr_array]:
    """The true labels, the predicted ones, and the rank of each row's best, with the labels by `number`.

    One more column counts the predictions of all other labels, which are wrong and have no F1 of their own.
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
    """The metrics in NumPy, since the SQL would take too long for thousands of resamples."""
    right, true_ranks = Y.multiply(predicted), Y.multiply(ranks).tocsr()
    by_label = sp.vstack([matrix.T for matrix in (right, predicted, Y)], format="csr")
    in_row = [matrix.sum(axis=1) for matrix in (right, predicted, Y)]
    by_row = {"example_f1": f1(*in_row), "subset_accuracy": 2 * in_row[0] == in_row[1] + in_row[2]}
    for k in (1, 3, 5):
        hits = np.bincount(owners(true_ranks.indptr), true_ranks.data <= k, Y.shape[0])
        by_row[f"precision_at_{k}"] = hits / k

    def measure(weights: np.ndarray) -> dict[str, float]:
        counts = (by_label @ weights).reshape(3, -1)
        hits, tags, true = counts.sum(axis=1)
        return {
            "micro_f1": float(f1(hits, tags, true)),
            "macro_f1": f1(*counts)[:-1].mean(),
            "micro_precision": hits / max(tags, 1),
            "micro_recall": hits / max(true, 1),
        } | {name: (values * weights).mean() for name, values in by_row.items()}

    return measure
