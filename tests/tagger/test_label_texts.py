"""A tagger whose labels have texts, among them some that no training row has."""

import json
import zipfile

import numpy as np
import polars as pl
import pytest
from taggers import fit_in_stages

import labelgrove as lg
from labelgrove.cli.main import main
from labelgrove.methods.auto import AutoMethod
from labelgrove.methods.units import BinaryRelevanceMethod

NAMES = ["volcano", "glacier", "harbour", "monastery", "railway", "vineyard", "lighthouse", "waterfall"]
TEXTS = [(f"s{n}", name) for n, name in enumerate(NAMES)] + [
    ("s6", "beacon"),
    ("s8", "filler1"),
    ("s9", "=1+1, zebra"),
]


def records(count, seed, labels=6):
    random, rows = np.random.default_rng(seed), []
    for _ in range(count):
        own = random.choice(labels, random.integers(1, 3), replace=False)
        words = [NAMES[n] + random.choice(["", "s"]) for n in own] + [
            f"filler{n}" for n in random.integers(9, size=4)
        ]
        rows.append((" ".join(random.permutation(words)), "|".join(f"s{n}" for n in own)))
    return pl.DataFrame(rows, ["note", "tags"], orient="row")


@pytest.fixture(scope="module")
def tagger():
    return fit_in_stages(AutoMethod(), records(150, 0), TEXTS)


def test_a_label_without_rows_is_predicted_from_any_of_its_texts_unless_the_rows_contradict_it(tagger):
    tags = tagger.tag(["an old lighthouse", "a beacon by a glacier", "filler1 railway"])
    assert list(map(set, tags["labels"])) == [{"s6"}, {"s6", "s1"}, {"s4"}]
    assert tags["names"][0].to_list() == ["lighthouse"]


def test_a_row_has_the_same_scores_alone_and_every_label_can_be_ranked(tagger):
    notes = records(12, 1, labels=8)["note"].to_list()
    together = tagger.tag(notes, top_k=10).drop("row")
    assert together.equals(pl.concat([tagger.tag([note], top_k=10) for note in notes]).drop("row"))
    assert (together["labels"].list.n_unique() == 10).all()


def test_a_label_text_is_a_reason(tagger):
    [because] = tagger.tag(["a beacon"], explain=True)["because"][0].to_list()
    assert set(because) == {'label text "beacon"', "beacon"}


def test_other_methods_show_the_names_but_have_only_the_labels_with_rows():
    tagger = fit_in_stages(BinaryRelevanceMethod(), records(150, 0), TEXTS)
    assert tagger.label_names == [f"s{n}" for n in range(6)] and tagger.model.view == "features"
    assert tagger.tag(["volcano"])["names"].to_list() == [["volcano"]]


def test_a_wrong_tag_of_a_label_without_rows_is_an_error_but_does_not_dilute_macro_f1(tagger, tmp_path):
    clean = records(40, 2)
    clean.write_csv(tmp_path / "clean.csv")
    clean.with_columns(note=pl.col("note") + " waterfall").write_csv(tmp_path / "misleading.csv")
    assert tagger.evaluate(tmp_path / "clean.csv").metrics["macro_f1"] == 1
    metrics = tagger.evaluate(tmp_path / "misleading.csv").metrics
    assert metrics["macro_f1"] == 1 and metrics["micro_precision"] < 0.7 and metrics["subset_accuracy"] == 0
    compared = dict(tagger.compare(tagger, tmp_path / "misleading.csv").select("metric", "first").rows())
    assert compared == pytest.approx({name: metrics[name] for name in compared})


def test_the_file_needs_no_trust_holds_no_row_and_gives_names_in_csv(tagger, tmp_path, capfd):
    lg.save_model(tagger, path := tmp_path / "model.lgm")
    with zipfile.ZipFile(path) as archive:
        assert "estimators.skops" not in archive.namelist()
        content = json.dumps(json.loads(archive.read("labelgrove.json")))
    assert not any(note in content for note in records(150, 0)["note"])
    (tmp_path / "new.csv").write_text("note\n1 1 zebra\n")
    assert main(["predict", str(path), str(tmp_path / "new.csv"), "-k", "1"]) == 0
    [row] = pl.read_csv(capfd.readouterr().out.encode()).to_dicts()
    assert (row["labels"], row["names"]) == ("s9", "'=1+1, zebra")


def test_a_held_out_rows_own_tag_is_no_text_for_it():
    def rows(seed):
        """A third of the rows have a tag of their own, which their text spells out."""
        own = ["".join(word) for word in np.random.default_rng(seed).choice(list("bcdfgaeiou"), (600, 9))]
        word = pl.when(pl.int_range(600) % 3 == 0).then(pl.Series(own))
        return records(600, seed).select(
            pl.concat_str(name, word, separator=mark, ignore_nulls=True)
            for name, mark in (("note", " "), ("tags", "|"))
        )

    tagger, new = fit_in_stages(AutoMethod(), rows(0)), rows(1)
    [held_out] = [one.score for one in tagger.model.choices.candidates if one.chosen]
    found, true = tagger.tag(new)["labels"], new["tags"].str.split("|")
    f1 = 2 * found.list.set_intersection(true).list.len().sum() / (found.list.len() + true.list.len()).sum()
    assert held_out == pytest.approx(f1, abs=0.02)


def test_an_inner_fold_may_be_left_without_any_text():
    frame = records(30, 0).with_columns(tags=pl.col("tags").shift(1, fill_value="s0|volcano"))
    assert len(fit_in_stages(AutoMethod(), frame).tag(["volcano"], top_k=2)["labels"][0]) == 2


def test_a_listed_label_is_its_own_text_too():
    tagger = fit_in_stages(AutoMethod(), records(150, 0), [*TEXTS, ("orchard", "fruit trees")])
    assert tagger.tag(["an orchard"], top_k=1)["labels"].to_list() == [["orchard"]]
