import numpy as np
import polars as pl
import pytest
import scipy.sparse as sp

import labelgrove as lg
from labelgrove.features.outliers import Outliers
from labelgrove.features.scaling import Scaler, suggest_scaling, suitable_scalings
from labelgrove.features.transformer import FeatureTransformer
from labelgrove.ingest.synthetic import generate
from labelgrove.numeric.arrays import as_features

RNG = np.random.default_rng(0)
X = RNG.normal(size=(1200, 6)) * [1, 2, 3, 1, 2, 3]
Y = X @ RNG.normal(size=(6, 3)) > 0.5


def with_codes(rows, columns=slice(None)):
    rows = rows.copy()
    rows[[5, 77], columns] = -9999
    return rows


def test_two_rows_of_codes_cost_auto_little():
    clean, *spoiled = (
        lg.AutoClassifier().fit(rows[:600], Y[:600]).score(X[600:], Y[600:])
        for rows in (X, with_codes(X), with_codes(X, 0))
    )
    assert clean > 0.97 and min(spoiled) > clean - 0.02


@pytest.mark.parametrize("scaling", ["auto", "standard", "kernel"])
def test_two_rows_of_codes_cost_the_features_little(tmp_path, scaling):
    def score(rows):
        frame = pl.DataFrame(rows).with_columns(pl.when(pl.int_range(1200) % 7 > 0).then(pl.nth(0)))
        frame.with_columns(tags=pl.Series(["a", "b"] * 600)).write_csv(tmp_path / "rows.csv")
        features = lg.read_dataset(tmp_path / "rows.csv", labels="tags").features
        transformer, train = FeatureTransformer.fit_transform(features.take(range(600)), scaling)
        test = transformer.transform(features.take(range(600, 1200)))
        return lg.BinaryRelevance().fit(train, Y[:600]).score(test, Y[600:])

    assert score(with_codes(X)) > score(X) - 0.02 > 0.85


@pytest.mark.parametrize(
    ("usual", "odd", "tamed"),
    [
        ([1, 2, 3], [-9999, -9999], [2, 2]),
        ([1, 2, 3], [-9999, 500, 9000], [2, 3.5, 3.5]),
        ([1, 2, 3], [999] * 10, [3.5] * 10),
        ([1, 2, 3], [8, 15, 30, 70, 9000], [8, 15, 30, 70, 70.5]),
        ([1980, 1990, 2000], [0, 0, np.nan], [1990, 1990, np.nan]),
        ([0] * 9 + [1], [-9999], [0]),
    ],
    ids=["a code", "far values", "a frequent code", "a long tail", "zero as a code", "a sparse column"],
)
def test_outliers_are_tamed_and_nothing_else(usual, odd, tamed):
    column = sp.csr_array(np.array([usual * 60 + odd], float).T)
    np.testing.assert_array_equal(Outliers.find(column).tame(column).toarray()[:, 0], usual * 60 + tamed)


@pytest.mark.parametrize("kind", ["a long tail", "a rare value"])
def test_labels_that_depend_on_extreme_values_are_still_learned(kind):
    rng = np.random.default_rng(0)
    rows = rng.lognormal(0, 2, (6000, 3))
    labels = rows > np.quantile(rows, 0.992, axis=0)
    rows = as_features(
        rows if kind == "a long tail" else np.where(labels, 40, rng.integers(1, 4, rows.shape))
    )
    scaled = Scaler.fit(rows[:3000], "standard").transform(rows)
    assert lg.BinaryRelevance().fit(scaled[:3000], labels[:3000]).score(scaled[3000:], labels[3000:]) > 0.85


def test_one_extreme_row_is_not_saved_as_codes():
    rows = X.copy()
    rows[7] = [1234.5, -2345.5, 3456.5, 4567.5, -5678.5, 6789.5]
    outliers = Outliers.find(sp.csr_array(rows))
    assert not np.isin(rows[7], [outliers.codes, outliers.limits]).any()


def test_rare_flags_and_sparse_amounts_are_no_outliers():
    rare = np.zeros((1000, 3))
    rare[0, 0], rare[:5, 1], rare[:40, 2] = 1, 1, np.linspace(900, 1000, 40)
    assert Outliers.find(sp.csr_array(np.hstack([rare, X[:1000]]))) is None


def test_counts_with_codes_are_still_counts():
    counts = sp.csr_array(with_codes(generate(300, 20, 800, seed=0)[0].toarray()))
    assert suggest_scaling(counts) == "tfidf" and suitable_scalings(counts) == ["tfidf"]
