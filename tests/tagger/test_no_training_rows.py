"""By default a saved model holds no training row. These tests look through all of its arrays."""

from dataclasses import fields, is_dataclass

import numpy as np
import polars as pl
import pytest
import scipy.sparse as sp
from samples import sample
from sklearn.metrics.pairwise import cosine_similarity
from sklearn.preprocessing import normalize

import labelgrove as lg
from labelgrove.features.landmarks import Landmarks
from labelgrove.features.transformer import FeatureTransformer
from labelgrove.methods import auto
from labelgrove.numeric.arrays import as_features, as_labels
from labelgrove.plan.profiles import discreet_profiles
from labelgrove.storage import archive


def matrices(part):
    if sp.issparse(part) or (isinstance(part, np.ndarray) and part.ndim == 2):
        yield part
    elif is_dataclass(part) or isinstance(part, list):
        for inner in part if isinstance(part, list) else [getattr(part, f.name) for f in fields(part)]:
            yield from matrices(inner)


def closest(saved, X):
    """The largest cosine of a row of X with a row or column of any matrix in `saved`."""
    sides = [side for matrix in matrices(saved) for side in (matrix, matrix.T) if side.shape[1] == X.shape[1]]
    return max(np.abs(cosine_similarity(side, X)).max() for side in sides)


def texts(n_rows=90):
    """Rows of 1 to 12 words, and labels of which most have one or two rows."""
    rng = np.random.default_rng(0)
    X, Y = np.zeros((n_rows, 200)), np.zeros((n_rows, 30), int)
    for row in range(n_rows):
        X[
            row, rng.choice(200, 1 + row % 12, replace=False, p=normalize([1 / np.arange(5, 205)], "l1")[0])
        ] = 1
    Y[:, :3], Y[np.arange(40), 3 + np.arange(40) % 27] = X[:, :3], 1
    return normalize(X), Y


def repeated(X, Y, noise=0.0):
    X = np.tile(X, (4, 1))
    return X * np.random.default_rng(0).normal(1, noise, X.shape), np.tile(Y, (4, 1))


NUMBERS = sample(60, 40, 3, density=1)
DATA = {
    "numbers": NUMBERS,
    "nearly repeated numbers": repeated(*NUMBERS, noise=1e-3),
    "two rows": (NUMBERS[0][:2], np.eye(2)),
    "texts": texts(),
    "repeated texts": repeated(*texts(45)),
}


@pytest.mark.parametrize(("name", "keep_rows"), [*((name, False) for name in DATA), ("texts", True)])
def test_auto_holds_rows_only_if_allowed(tmp_path, monkeypatch, name, keep_rows):
    monkeypatch.setattr(auto, "WORTH_KEEPING", 0)  # every kind of candidate is then saved
    X, Y = DATA[name]
    lg.save_model(lg.AutoClassifier(keep_rows=keep_rows).fit(X, Y), tmp_path / "model.lgm")
    average = lg.load_model(tmp_path / "model.lgm").model_.scorer
    members = {type(member.scorer).__name__ for member in average.members}
    assert "Regression" in members and ("Neighbours" in members) == keep_rows
    found = closest(average.members, average.view.transform(as_features(X)))
    assert found > 0.9999 if keep_rows else found < (0.999 if name == "two rows" else 0.9)


def test_kernel_features_hold_no_row(tmp_path):
    notes = [" ".join(f"word{i}" for i in np.flatnonzero(row)) for row in texts()[0]] * 2
    pl.DataFrame({"note": notes, "tags": ["a", "b"] * 90}).write_csv(tmp_path / "notes.csv")
    features = lg.read_dataset(tmp_path / "notes.csv", labels="tags", text=["note"]).features
    archive.dump(FeatureTransformer.fit(features, "kernel"), tmp_path / "saved")
    assert closest(archive.load(tmp_path / "saved"), FeatureTransformer.fit_transform(features)[1]) < 0.9


def test_a_landmark_shows_no_word_that_only_one_row_has():
    shared = np.repeat(np.eye(120), 3, axis=0)
    X = as_features(np.hstack([shared, np.eye(360)]))
    assert np.array_equal(Landmarks.draw(X, 120, 1, seed=0).rows.sum(axis=0) > 0, np.arange(480) < 120)


def test_a_landmark_does_not_show_what_the_records_of_one_customer_share():
    rng = np.random.default_rng(0)
    customers = rng.normal(size=(100, 10))
    X = as_features(np.column_stack([np.repeat(customers, 3, axis=0), rng.normal(size=300)]))
    landmarks = Landmarks.draw(X, 300, 1, seed=0).rows.toarray()[:, :10]
    assert np.abs(landmarks[:, None] - customers).max(axis=2).min() > 0.01


def test_a_rare_label_keeps_only_a_few_keywords():
    X = np.zeros((3, 100))
    X[0, :40], X[1, 40:45], X[2, 45] = np.linspace(2, 1, 40), np.linspace(2, 2.1, 5), 1
    profiles = discreet_profiles(as_features(X), as_labels(np.eye(3))).toarray()
    assert [np.flatnonzero(profile).tolist() for profile in profiles] == [list(range(8)), [43, 44], []]
