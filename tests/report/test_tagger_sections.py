"""The sections on a tagger and its errors, as `labelgrove evaluate` writes them."""

import io
import re
from collections import Counter
from urllib.parse import unquote

import polars as pl
import pytest
from taggers import notes, on_notes

import labelgrove as lg


def table(page, name):
    text = re.search(rf'download="{name}.csv" href="data:[^,]*,([^"]*)"', page)[1]
    return pl.read_csv(io.StringIO(unquote(text)))


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    folder, rows = tmp_path_factory.mktemp("evaluation"), notes(300, seed=1)
    rows[0, "note"], rows[0, "tags"] = "dark beans dark beans private", "soup"
    rows.write_csv(folder / "new.csv")
    lg.save_model(on_notes(), folder / "model.lgm")
    evaluations = [(folder / "model.lgm", on_notes().evaluate(folder / "new.csv"))]
    for name, show_text in (("plain", False), ("with text", True)):
        lg.write_evaluation(folder / name, evaluations, show_text=show_text)
    true, found = rows["tags"].str.split("|").to_list(), on_notes().tag(rows)["labels"].to_list()
    pairs = [(set(ours), set(theirs)) for ours, theirs in zip(true, found, strict=True)]
    return (folder / "plain").read_text(), (folder / "with text").read_text(), pairs


def test_labels_and_confused_pairs_are_those_of_a_plain_count(written):
    page, _, rows = written
    for label, *counts in table(page, "every-label")["Label", "Found", "Missed", "False"].iter_rows():
        outcomes = Counter((label in true, label in found) for true, found in rows)
        assert counts == [outcomes[True, True], outcomes[True, False], outcomes[False, True]]
    confused = Counter((a, b) for true, found in rows for a in true - found for b in found - true)
    assert {(a, b): n for a, b, n, _ in table(page, "confused-pairs").iter_rows()} == confused != {}


def test_a_swapped_tag_is_listed_both_ways_and_its_text_only_on_request(written):
    plain, with_text, _ = written
    own = table(with_text, "likely-mislabelled-rows").filter(Id="n0")
    assert sorted(own["Tag seems", "Label", "Text"].rows()) == [
        ("extra", "soup", "dark beans dark beans private"),
        ("missing", "coffee", "dark beans dark beans private"),
    ]
    assert "n0" in table(plain, "likely-mislabelled-rows")["Id"]
    assert "private" not in plain and "filler" not in plain


def test_the_cutoffs_are_those_that_tagging_uses(written):
    shown = table(written[0], "cut-offs")
    assert dict(shown["Label", "90%"].iter_rows()) == pytest.approx(dict(on_notes().cutoffs(0.9).iter_rows()))
