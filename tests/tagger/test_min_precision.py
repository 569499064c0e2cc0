from dataclasses import replace

import polars as pl
import pytest
from taggers import NEW, VERSION_1, fit_on_orders, notes, on_notes, orders

import labelgrove as lg

ROWS = notes(1500, seed=1)


def pairs(table, column):
    return {(row["id"], tag) for row in table.to_dicts() for tag in row[column]}


TRUE = pairs(ROWS.with_columns(pl.col("tags").str.split("|")), "tags")


def test_tags_are_right_that_often_and_the_other_usual_ones_go_to_review():
    tagger = on_notes()
    usual, held = pairs(tagger.tag(ROWS), "labels"), tagger.tag(ROWS, min_precision=0.93)
    sure, review = pairs(held, "labels"), pairs(held, "review")
    assert len(usual & TRUE) / len(usual) < 0.93 <= len(sure & TRUE) / len(sure)
    assert len(sure & TRUE) > 0.3 * len(TRUE)
    assert sure | review >= usual and not sure & review
    cutoffs = dict(tagger.cutoffs(0.93).iter_rows())
    ranked = tagger.tag(ROWS, top_k=4).explode("labels", "scores")
    assert sure == {(id, tag) for id, tag, score in ranked.iter_rows() if score > (cutoffs[tag] or 1)}


def test_with_top_k_the_best_are_split_between_labels_and_review():
    tagger = on_notes()
    held = tagger.tag(ROWS, top_k=2, min_precision=0.9)
    assert pairs(held, "labels") | pairs(held, "review") == pairs(tagger.tag(ROWS, top_k=2), "labels")
    assert pairs(held, "labels") <= pairs(tagger.tag(ROWS, min_precision=0.9), "labels")


def test_a_row_with_no_known_word_goes_to_review_however_high_it_scores():
    rows = notes(600, seed=0).with_columns(tags=pl.col("tags") + "|always")
    rows[0, "tags"] = "tea"
    tagger = fit_on_orders(lg.BinaryRelevance(calibrate=True), rows)
    texts = ["Спасибо большое!", "", None, "filler1"]
    assert all("always" in tags for tags in tagger.tag(texts)["labels"])
    held = tagger.tag(texts, min_precision=0.8)
    assert ["always" in tags for tags in held["review"]] == [True, True, True, False]
    assert held["labels"].list.len().to_list()[:3] == [0, 0, 0]


def test_a_number_is_a_known_feature_unless_it_is_missing():
    tagger = fit_on_orders(lg.BinaryRelevance(calibrate=True), orders())
    held = tagger.tag({"note": ["", ""], "price": [5, None]}, min_precision=0.01)
    assert [bool(tags) for tags in held["labels"].to_list()] == [True, False]


def test_a_saved_precision_applies_until_a_call_gives_another(tmp_path):
    lg.save_model(replace(on_notes(), min_precision=0.9), tmp_path / "model.lgm")
    tagger = lg.load_model(tmp_path / "model.lgm")
    assert tagger.tag(ROWS).equals(on_notes().tag(ROWS, min_precision=0.9))
    assert tagger.tag(ROWS, min_precision=0).equals(on_notes().tag(ROWS))


def test_a_precision_that_cannot_be_kept_is_refused():
    with pytest.raises(lg.ConfigError, match=r"0.999 is out of reach.* is (0\.9\d?)\. Ask") as refusal:
        on_notes().tag(ROWS, min_precision=0.999)
    most = float(str(refusal.value).split(" is ")[-1].split(". ")[0])
    assert pairs(on_notes().tag(ROWS, min_precision=most), "labels")
    with pytest.raises(lg.ConfigError, match="share from 0 to 1"):
        on_notes().tag(ROWS, min_precision=90)
    for tagger in (lg.load_model(VERSION_1 / "auto.lgm"), fit_on_orders(lg.BinaryRelevance(), orders())):
        with pytest.raises(lg.ModelError, match="calibrate: true"):
            tagger.tag(NEW, min_precision=0.9)


def test_damaged_cutoffs_are_refused(tmp_path):
    model = on_notes().model
    cutoffs = replace(model.choices.cutoffs, labels=model.choices.cutoffs.labels + 1)
    damaged = replace(model, choices=replace(model.choices, cutoffs=cutoffs))
    lg.save_model(replace(on_notes(), model=damaged), tmp_path / "model.lgm")
    with pytest.raises(lg.ModelError, match="cut-offs"):
        lg.load_model(tmp_path / "model.lgm")


def test_a_known_number_does_not_make_text_in_another_script_known():
    rows = notes(600, seed=0).with_columns(pl.col("note").str.replace("leaves", "2"))
    tagger = fit_on_orders(lg.BinaryRelevance(calibrate=True), rows)
    tags = tagger.tag(["2", "Спасибо за 2 заказа"], min_precision=0.8)
    assert tags["labels"].to_list() == [["tea"], []] and tags["review"][1].to_list() == ["tea"]
    priced = fit_on_orders(
        lg.BinaryRelevance(calibrate=True), rows.with_columns(price=pl.col("tags") == "tea")
    )
    tags = priced.tag({"note": ["", "Спасибо"], "price": [1, 1]}, min_precision=0.8)
    assert tags["labels"].to_list() == [["tea"], []]
