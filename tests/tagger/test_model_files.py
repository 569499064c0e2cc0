import json
import pickle
import re
import zipfile
from dataclasses import fields, is_dataclass

import numpy as np
import polars as pl
import pytest
import scipy.sparse as sp
from polars.testing import assert_frame_equal
from samples import METHODS, dense, split
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.tree import DecisionTreeClassifier
from taggers import KEPT, NEW, SAVED, VERSION_1

import labelgrove as lg
from labelgrove.storage import archive

X, Y, X_NEW, _ = split()
HOMER_FILE = VERSION_1 / "homer.lgm"


def assert_same_predictions(fitted, loaded):
    assert type(loaded) is type(fitted)
    for method in ("predict", "decision_function"):
        np.testing.assert_array_equal(*(dense(getattr(one, method)(X_NEW)) for one in (fitted, loaded)))
    np.testing.assert_array_equal(fitted.predict_top(X_NEW, 3), loaded.predict_top(X_NEW, 3))


@pytest.mark.parametrize(
    "estimator",
    [
        *(method() for method in METHODS),
        lg.AutoClassifier(),
        lg.BinaryRelevance(learner="naive_bayes", threshold="per_label", calibrate=True),
        lg.FastRAkEL(router="tree", beta=0.2),
        lg.FastRAkEL(router="logistic", beta=0.2),
        lg.HOMER(k=3, node_method="lp"),
        lg.HOMER(clustering="given", hierarchy={0: "group", 1: "group"}),
    ],
    ids=repr,
)
def test_a_loaded_estimator_is_the_fitted_one_without_pickle(tmp_path, estimator):
    lg.save_model(estimator.fit(X, sp.csr_array(Y)), path := tmp_path / "model.lgm")
    loaded = lg.load_model(path)
    assert_same_predictions(estimator, loaded)
    assert loaded.get_params() == estimator.get_params()
    with zipfile.ZipFile(path) as members:
        assert all(re.fullmatch(r"labelgrove\.json|\d+\.npy", name) for name in members.namelist())


@pytest.mark.parametrize(
    "learner",
    [LogisticRegression(), DecisionTreeClassifier(max_depth=3), RandomForestClassifier(2)],
    ids=repr,
)
def test_foreign_learners_go_through_skops(tmp_path, learner):
    lg.save_model(fitted := lg.HOMER(k=3, learner=learner).fit(X, Y[:, :4]), path := tmp_path / "model.lgm")
    assert_same_predictions(fitted, lg.load_model(path, trusted=["sklearn.tree._tree.Tree"]))


class OwnLearner(LogisticRegression):
    pass


def test_an_unknown_type_is_loaded_only_if_trusted(tmp_path):
    lg.save_model(fitted := lg.HOMER(learner=OwnLearner()).fit(X, Y[:, :2]), path := tmp_path / "model.lgm")
    with pytest.raises(lg.ModelError, match=r"OwnLearner.*--trust"):
        lg.load_model(path)
    assert_same_predictions(fitted, lg.load_model(path, trusted=[f"{__name__}.OwnLearner"]))


def test_column_names_are_kept(tmp_path):
    frame = pl.DataFrame(X)
    lg.save_model(lg.HOMER().fit(frame, Y), path := tmp_path / "model.lgm")
    with pytest.raises(ValueError, match="feature names"):
        lg.load_model(path).predict(frame[:, ::-1])


@pytest.mark.parametrize("model", [lg.HOMER(), LogisticRegression(), {"a": 1}], ids=repr)
def test_only_fitted_models_are_saved(tmp_path, model):
    with pytest.raises(lg.ModelError, match="once fitted"):
        lg.save_model(model, tmp_path / "model.lgm")


@pytest.mark.parametrize("name", KEPT)
@pytest.mark.parametrize("version", range(1, archive.FORMAT + 1))
def test_models_of_every_format_keep_their_predictions(name, version):
    folder = SAVED / f"version_{version}"
    tagger = lg.load_model(folder / f"{name}.lgm")
    found = pl.concat([tagger.tag(NEW), tagger.tag(NEW, top_k=2)])
    assert_frame_equal(found, pl.read_ndjson(folder / f"{name}.jsonl"), abs_tol=1e-5)
    assert found["labels"][0].to_list() == ["coffee"]


def flipped(content):
    at = content.index(b"\x93NUMPY") + 130
    return content[:at] + bytes([content[at] ^ 1]) + content[at + 1 :]


@pytest.mark.parametrize(
    "damage",
    [lambda content: b"", lambda content: content[:-200], flipped, lambda content: pickle.dumps([1])],
)
def test_a_damaged_file_is_refused(tmp_path, damage):
    (path := tmp_path / "model.lgm").write_bytes(damage(HOMER_FILE.read_bytes()))
    with pytest.raises(lg.ModelError, match=r"model\.lgm is damaged"):
        lg.load_model(path)


@pytest.mark.parametrize(
    ("tree", "message"),
    [
        ({"format": archive.FORMAT + 1}, "Upgrade labelgrove"),
        ({"format": 1, "value": [1, 2]}, "not a labelgrove model"),
        ({"format": 1, "value": {"Path": {}}}, "not a labelgrove model"),
    ],
)
def test_a_newer_or_other_archive_is_refused(tmp_path, tree, message):
    with zipfile.ZipFile(path := tmp_path / "model.lgm", "w") as members:
        members.writestr("labelgrove.json", json.dumps(tree))
    with pytest.raises(lg.ModelError, match=message):
        lg.load_model(path)


def index_arrays(part):
    """Every array of whole numbers in a scorer that is used to find something."""
    if isinstance(part, np.ndarray) and part.dtype.kind in "iu" and part.size > 1:
        yield part
    elif is_dataclass(part):
        for field in fields(part):
            if field.name != "n_rows" and (getattr(part, "powerset", True) or "class" not in field.name):
                yield from index_arrays(getattr(part, field.name))


@pytest.mark.parametrize("name", ["frakel", "homer"])
def test_an_index_out_of_bounds_is_refused(tmp_path, name):
    tagger = lg.load_model(VERSION_1 / f"{name}.lgm")
    arrays = list(index_arrays(tagger.model.scorer))
    assert len(arrays) > 6
    for array in arrays:
        usual, array[-1] = array[-1], 120 + array[-1]
        lg.save_model(tagger, path := tmp_path / "model.lgm")
        array[-1] = usual
        with pytest.raises(lg.ModelError, match="do not fit together"):
            lg.load_model(path)
