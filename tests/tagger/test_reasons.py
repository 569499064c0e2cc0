import numpy as np
import polars as pl
import pytest
from taggers import WORDS, fit_tagger, notes, on_notes

import labelgrove as lg
from labelgrove.tagger import pieces

TEXTS = notes(60, seed=1)["note"].to_list()


def score(tagger, rows, labels):
    ranked = tagger.tag(rows, top_k=len(tagger.label_names)).to_dicts()
    return np.array(
        [row["scores"][row["labels"].index(tag)] for row, tag in zip(ranked, labels, strict=True)]
    )


def without(text, words):
    return " ".join(word for word in text.split() if word not in words)


@pytest.mark.parametrize(
    "method", ["BinaryRelevance", "HOMER", pytest.param("AutoClassifier", marks=pytest.mark.slow)]
)
def test_removing_the_reasons_lowers_the_score(method):
    tagger = on_notes(method)
    tags = tagger.tag(TEXTS, explain=True).with_columns(text=pl.Series(TEXTS))
    tags = tags.filter(pl.col("labels").list.len() > 0).explode("labels", "scores", "because")
    assert tags["because"].list.len().is_between(1, 3).all()
    shorter = [without(text, because) for text, because in tags["text", "because"].iter_rows()]
    assert (score(tagger, shorter, tags["labels"]) < tags["scores"].to_numpy()).all()
    for text, tag, because in tags["text", "labels", "because"].iter_rows():
        assert because[0] in WORDS[tag] or not set(WORDS[tag].split()) & set(text.split())


def test_the_first_reason_is_the_word_whose_loss_costs_most():
    tagger = on_notes()
    for text, row in zip(TEXTS[:8], tagger.tag(TEXTS[:8], top_k=1, explain=True).to_dicts(), strict=True):
        words = text.split()
        left = score(tagger, [without(text, [word]) for word in words], row["labels"] * len(words))
        assert row["because"][0][0] == words[left.argmin()]


def test_reasons_do_not_depend_on_batches_case_or_repeats(monkeypatch):
    expected = on_notes().tag(TEXTS, explain=True)
    monkeypatch.setattr(pieces, "_ROWS_AT_ONCE", 50)
    assert on_notes().tag([text.upper() for text in TEXTS], explain=True).equals(expected)
    odd = on_notes().tag(["Beans, BEANS\nand beans", None, "..."], top_k=1, explain=True)
    assert odd["because"].to_list() == [[["beans"]], [[]], [[]]]


def test_only_the_start_of_a_long_text_is_tried(monkeypatch):
    monkeypatch.setattr(pieces, "MOST_WORDS", 2)
    assert on_notes().tag(["dark, x beans"], top_k=1, explain=True)["because"].to_list() == [[["dark"]]]


def test_columns_are_reasons(tmp_path):
    rng = np.random.default_rng(0)
    table = pl.DataFrame(
        {"size": rng.normal(5, 2, 200), "age": rng.normal(size=200), "kind": ["a", "b"] * 100}
    )
    table = table.with_columns(small=pl.col("size") < 4, first=pl.col("kind") == "a")
    table.write_csv(tmp_path / "things.csv")
    options = {"labels": ["small", "first"], "categorical": ["kind"]}
    tagger = fit_tagger(lg.BinaryRelevance(), tmp_path / "things.csv", **options)
    [row] = tagger.tag({"size": [0], "age": [1], "kind": ["a"]}, explain=True).to_dicts()
    assert {tag: own[0] for tag, own in zip(row["labels"], row["because"], strict=True)} == {
        "small": "size",
        "first": "kind=a",
    }


def test_features_without_names_are_reasons_by_number(tmp_path):
    (tmp_path / "rows.svm").write_text("0 3:1 9:1\n1 5:2 9:1\n" * 10)
    tagger = fit_tagger(lg.BinaryRelevance(), tmp_path / "rows.svm")
    assert tagger.tag(tmp_path / "rows.svm", explain=True)["because"].to_list()[:2] == [[["3"]], [["5"]]]
