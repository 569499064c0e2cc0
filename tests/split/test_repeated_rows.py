"""Copies of a row share a fold, and equal rows that are no copies do not."""

import numpy as np
import polars as pl
import pytest
import scipy.sparse as sp
from samples import sample

import labelgrove as lg
from labelgrove.numeric.arrays import as_features
from labelgrove.split.repeats import repeats_in_matrix, repeats_in_rows, text_codes

RNG = np.random.default_rng(0)


def n_groups(groups):
    return len(np.unique(groups))


@pytest.mark.parametrize(
    "X",
    [
        RNG.normal(size=(300, 4)),
        RNG.random((300, 40)) < 0.5,
        sp.random_array((300, 900), rng=0).toarray() > 0,
    ],
    ids=["measurements", "flags", "words"],
)
def test_wide_rows_that_recur_are_copies(X):
    source = np.concatenate([np.arange(300), np.arange(0, 300, 4), [7] * 20])
    filled = X[source].any(axis=1)
    assert np.array_equal(repeats_in_matrix(as_features(X[source]))[filled], source[filled])


@pytest.mark.parametrize(
    "X",
    [
        RNG.integers(5, size=(2000, 3)),
        np.hstack([np.eye(6)[RNG.integers(6, size=2000)] for _ in range(3)]),
        RNG.random((2000, 10)) < 0.3,
        RNG.integers(18, 90, size=(2000, 1)),
    ],
    ids=["ratings", "categories", "a few flags", "age"],
)
def test_rows_that_are_equal_by_chance_stay_apart(X):
    assert n_groups(repeats_in_matrix(as_features(X))) > 0.99 * len(X)


def read(tmp_path, **columns):
    frame = pl.DataFrame(columns)
    frame.with_columns(tags=pl.int_range(len(frame)) % 3).write_parquet(tmp_path / "rows.parquet")
    dataset = lg.read_dataset(tmp_path / "rows.parquet", labels="tags", text="text")
    return repeats_in_rows(dataset.X, text_codes(dataset))


def test_the_same_text_is_a_copy_whatever_its_case_spacing_and_other_columns(tmp_path):
    texts = [f"parcel number {i} is late" for i in range(20)]
    again = [f" PARCEL  number\t{i} is Late\n" for i in range(20)]
    groups = read(tmp_path, text=[*texts, *again, None, "", " "], weight=RNG.normal(size=43))
    assert np.array_equal(groups[:20], groups[20:40])
    assert n_groups(groups) == 23


def test_a_text_with_few_values_beside_other_columns_is_a_category(tmp_path):
    texts = [f"standard reason number {i % 12}" for i in range(600)]
    assert n_groups(read(tmp_path, text=texts, weight=RNG.normal(size=600))) == 600


@pytest.mark.parametrize("method", [lg.AutoClassifier, lambda: lg.BinaryRelevance(calibrate=True)])
def test_repeated_training_rows_do_not_inflate_the_promised_precision(method):
    X, Y = sample(1500, n_features=150, n_labels=5, noise=1.5)
    twice = np.tile(np.arange(300), 2)
    probabilities = method().fit(X[twice], Y[twice]).predict_proba(X[300:])
    sure = probabilities > np.quantile(probabilities, 0.9)
    assert probabilities[sure].mean() == pytest.approx(Y[300:][sure].mean(), abs=0.2)
