from dataclasses import fields, is_dataclass

import numpy as np
import polars as pl
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.preprocessing import normalize

from labelgrove.features import tokens
from labelgrove.features.text import WEIGHTS, TextVectoriser
from labelgrove.features.transformer import FeatureTransformer
from labelgrove.ingest.read import read_dataset

TABLE = """id,size,shelf,title,body,tags
1,1,a,Warm bread,so good!,x
2,,b,Cold soup,,y
3,5,a,,warm soup,x
4,100,new,Unheard of,,y
"""
REFERENCE = {
    "words": {"token_pattern": r"\w+"},
    "pairs": {"token_pattern": r"\w+", "ngram_range": (2, 2)},
    "characters": {"analyzer": "char_wb", "ngram_range": (4, 4)},
}


@pytest.fixture
def features(tmp_path):
    (tmp_path / "a.csv").write_text(TABLE)
    return read_dataset(tmp_path / "a.csv", "tags", text=["title", "body"], terms=["words", "pairs"]).features


@pytest.mark.parametrize("kinds", [["words"], ["pairs"], ["characters"], list(REFERENCE)])
def test_text_equals_scikit_learn(monkeypatch, kinds):
    monkeypatch.setattr(tokens, "_CHARACTERS_AT_ONCE", 5000)
    rng = np.random.default_rng(0)
    words = np.array(["".join(rng.choice(list("abcéßЖZ1"), rng.integers(1, 7))) for _ in range(900)])
    texts = [
        rng.choice([" ", "\n", "  "]).join(words[rng.zipf(1.2, rng.integers(12)) % 900]) for _ in range(1300)
    ]
    fitted, train = TextVectoriser.fit_transform(pl.Series(texts[:1100]), kinds)
    parts = []
    for kind, vocabulary in zip(kinds, fitted.vocabularies, strict=True):
        reference = TfidfVectorizer(min_df=2, sublinear_tf=True, **REFERENCE[kind]).fit(texts[:1100])
        assert vocabulary.terms == reference.get_feature_names_out().tolist()
        parts.append(reference.transform(texts).toarray() * WEIGHTS[kind])
    result = fitted.transform(pl.Series(texts)).toarray()
    np.testing.assert_allclose(result, normalize(np.hstack(parts)), atol=1e-6)
    np.testing.assert_array_equal(result[:1100], train.toarray())


def test_emoji_marks_and_unspaced_scripts_are_tokens():
    fitted, _ = TextVectoriser.fit_transform(
        pl.Series(["Why?! so😂❤️ good...", "\uff2f\uff2b 緑茶", None]), ["words"]
    )
    assert set(fitted.vocabularies[0].terms) == {"why", "?", "!", "so", "😂", "❤", "good", "ok", "緑", "茶"}


def test_statistics_come_from_the_training_rows(features):
    fitted, train = FeatureTransformer.fit_transform(features.take([0, 1, 2]), "none")
    X = fitted.transform(features)
    assert X[:, :3].toarray().tolist() == [[1, 1, 0], [3, 0, 1], [5, 1, 0], [100, 0, 0]]
    np.testing.assert_allclose(np.linalg.norm(X[:, 3:].toarray(), axis=1), [1, 1, 1, 0], atol=1e-6)
    np.testing.assert_array_equal(X[:3].toarray(), train.toarray())
    assert (X.dtype, X.indices.dtype, X.has_sorted_indices) == (np.float32, np.int32, True)


def test_numbers_and_categories_do_not_drown_the_text(features):
    X = FeatureTransformer.fit_transform(features, "auto")[1].toarray()
    squares = [np.square(part).sum(axis=1).mean() for part in np.split(X, [1, 4], axis=1)]
    np.testing.assert_allclose(squares, [0.5**2, 0.25**2, 1], rtol=1e-5)


def test_a_row_does_not_depend_on_its_batch(features):
    fitted = FeatureTransformer.fit(features, "auto")
    alone = [fitted.transform(features.take([row])).toarray()[0] for row in range(4)]
    np.testing.assert_array_equal(alone, fitted.transform(features).toarray())
    assert fitted.transform(features.take([])).shape == (0, len(alone[0]))


def test_text_without_a_word_still_gives_a_column(tmp_path):
    (tmp_path / "a.csv").write_text("body,tags\n...,x\n,y\nword,x\n")
    features = read_dataset(tmp_path / "a.csv", "tags", text="body", terms=list(REFERENCE)).features
    assert FeatureTransformer.fit(features.take([0, 1])).transform(features).toarray().tolist() == [[0]] * 3


def test_a_fitted_transformer_is_plain_data(features):
    def plain(value):
        if is_dataclass(value):
            return all(plain(getattr(value, field.name)) for field in fields(value))
        if isinstance(value, dict):
            return all(type(key) is str and plain(item) for key, item in value.items())
        if isinstance(value, np.ndarray):
            return value.dtype != object
        return (
            all(map(plain, value))
            if type(value) is list
            else type(value) in (int, float, bool, str, type(None))
        )

    assert plain(FeatureTransformer.fit(features))
