import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from scipy.stats import bootstrap
from sklearn import metrics
from sklearn.preprocessing import MultiLabelBinarizer
from taggers import VERSION_1, WORDS, fit_on_orders, fit_tagger, notes, on_notes, orders

import labelgrove as lg

ROWS = notes(300, seed=1)


@pytest.fixture(autouse=True)
def files(command):
    lg.save_model(on_notes(), "model.lgm")
    ROWS.write_csv("new.csv")


def matrices(tagger, rows, classes=tuple(WORDS), **options):
    binarizer = MultiLabelBinarizer(classes=classes)
    lists = rows["tags"].str.split("|"), tagger.tag(rows, **options)["labels"]
    return [binarizer.fit_transform(column.to_list()) for column in lists]


@pytest.mark.parametrize("precision", [0, 0.93])
def test_the_scores_are_scikit_learns_for_what_predict_gives(command, precision):
    ROWS.with_columns(tags=pl.col("tags").replace("tea", "tea|mate")).write_csv("new.csv")
    evaluation = on_notes().evaluate("new.csv", min_precision=precision)
    true, found = matrices(on_notes(), pl.read_csv("new.csv"), [*WORDS, "mate"], min_precision=precision)
    expected = {
        f"{name}_f1": metrics.f1_score(true, found, average=average, zero_division=0)
        for name, average in [("micro", "micro"), ("macro", "macro"), ("example", "samples")]
    }
    expected["hamming_loss"] = metrics.hamming_loss(true, found)
    assert {name: evaluation.metrics[name] for name in expected} == pytest.approx(expected)
    assert evaluation.unknown_labels == {"mate": true[:, -1].sum()}
    assert dict(evaluation.labels["label", "fn"].iter_rows())["mate"] == true[:, -1].sum()
    table = command("evaluate", "model.lgm", "new.csv", "--min-precision", precision)
    assert ["micro_f1", f"{expected['micro_f1']:.3f}"] in [line.split() for line in table.splitlines()]
    assert "does not know 1 of the file's labels: 'mate'" in table


def test_json_is_one_object_of_metrics(command):
    assert (
        json.loads(command("evaluate", "model.lgm", "new.csv", "--json"))
        == on_notes().evaluate("new.csv").metrics
    )


def test_labels_without_rows_do_not_dilute_and_ids_find_their_names(command):
    Path("names.txt").write_text("\n".join([*WORDS, *(f"unused {n}" for n in range(50))]))
    as_ids = pl.col("tags").str.replace_many(list(WORDS), ["0", "1", "2", "3"])
    notes(600, seed=0).with_columns(as_ids).write_csv("train.csv")
    ROWS.with_columns(as_ids).write_csv("ids.csv")
    options = {"labels": "tags", "text": ["note"], "tag_separator": "|", "id": "id"}
    tagger = fit_tagger(lg.BinaryRelevance(), "train.csv", label_names="names.txt", **options)
    tagger = replace(tagger, options=replace(tagger.options, label_names=None))
    with pytest.raises(lg.DataError, match=r"none of the model's labels.*`label_names`"):
        tagger.evaluate("ids.csv")
    found = tagger.evaluate("ids.csv", label_names="names.txt").metrics
    assert found["macro_f1"] == pytest.approx(metrics.f1_score(*matrices(tagger, ROWS), average="macro"))
    for file in ("ids.csv", "new.csv"):
        assert replace(tagger, listed_labels=54).evaluate(file).metrics == found


def test_a_model_of_release_0_1_lacks_only_the_propensities(command):
    orders().write_csv("orders.csv")
    found = json.loads(command("evaluate", VERSION_1 / "homer.lgm", "orders.csv", "--json", "-o", "old.html"))
    assert found["micro_f1"] == 1
    assert {name[:2] for name in on_notes().evaluate("new.csv").metrics.keys() - found} == {"ps"}
    assert "no cut-offs" in Path("old.html").read_text()


def test_two_models_get_scipys_paired_interval(command):
    fewer = notes(40, seed=2).with_columns(pl.col("tags").str.replace("cake", "soup"))
    lg.save_model(weak := fit_on_orders(lg.BinaryRelevance(), fewer), "weak.lgm")
    found = on_notes().compare(weak, "new.csv").rows_by_key("metric", named=True, unique=True)
    for place, tagger in (("first", on_notes()), ("second", weak)):
        alone = tagger.evaluate("new.csv").metrics
        assert {name: row[place] for name, row in found.items()} == pytest.approx(
            {n: alone[n] for n in found}
        )

    (true, first), (_, second) = matrices(on_notes(), ROWS), matrices(weak, ROWS)
    for name, axis in (("micro_f1", None), ("macro_f1", 0)):

        def gain(rows, axis=axis):
            f1 = [2 * (Y & true)[rows].sum(axis) / (Y + true)[rows].sum(axis) for Y in (first, second)]
            return np.mean(f1[1] - f1[0])

        interval = bootstrap(
            [np.arange(len(ROWS))], gain, n_resamples=1000, vectorized=False, method="percentile", rng=1
        )
        assert (found[name]["low"], found[name]["high"]) == pytest.approx(
            interval.confidence_interval, abs=0.006
        )
    assert "model.lgm has the better micro-F1" in command("evaluate", "weak.lgm", "model.lgm", "new.csv")
    assert "could be chance" in command("evaluate", "model.lgm", "model.lgm", "new.csv")


def test_the_interval_holds_the_difference_when_most_labels_are_rare():
    rows = pl.DataFrame({"note": [f"word{n}" for n in range(60)], "tags": [f"tag{n}" for n in range(60)]})
    rows.write_csv("rare.csv")
    weak, strong = (fit_on_orders(lg.BinaryRelevance(C=100), part) for part in (rows[:10], rows))
    found = weak.compare(strong, "rare.csv").row(by_predicate=pl.col("metric") == "macro_f1", named=True)
    assert 0.5 < found["low"] < found["difference"] < found["high"]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["unlabelled.csv"], "no column 'tags'"),
        (["empty.csv"], "no row has a label"),
        (["new.csv", "-o", "new.csv"], "would replace"),
        (["new.csv", "-o", "scores.json"], "end scores.json in .html"),
        (["model.lgm"], "Name the labelled file last"),
        (["new.csv", "--id", "key"], "no column 'key', which --id names"),
        (["new.csv", "--min-precision", "0.999"], "out of reach"),
    ],
)
def test_mistakes_are_named(command, words, message):
    ROWS.drop("tags").write_csv("unlabelled.csv")
    ROWS.with_columns(tags=None).write_csv("empty.csv")
    assert message in command("evaluate", "model.lgm", *words, status=1)


def test_predict_writes_review_and_reasons_as_safe_text(command):
    lg.save_model(replace(on_notes(), label_names=["cake", "=coffee", "soup", "tea"]), "model.lgm")
    words = "predict", "model.lgm", "few.csv", "--min-precision", 0.8, "--explain"
    table = pl.read_csv(command(*words, files={"few.csv": "note\nbeans\n茶\n"}).encode())
    assert table["labels", "because"].row(0) == ("'=coffee", "'=coffee: beans")
    assert table["labels"][1] is None and table["review"][1]
    assert command(*words, files={"few.csv": "note\n"}) == "id,labels,scores,review,because\n"


@pytest.mark.parametrize("n_rows", [1, 71, 76, 81, 86])
def test_a_difference_in_one_row_could_be_chance(n_rows):
    rows = pl.DataFrame({"note": ["tea", "soup", "cake"] * 5, "tags": ["tea", "soup", "cake"] * 5})
    first, second = (fit_on_orders(lg.BinaryRelevance(), part) for part in (rows[:2], rows))
    rows[[2] + [0, 1] * (n_rows // 2)].with_columns(pl.col("tags").replace("cake", "cake|tea")).write_csv(
        "one.csv"
    )
    found = first.compare(second, "one.csv")
    assert found["difference"][0] > 0 and (found["low"] <= 0).all()


def test_the_models_labels_settle_a_separator_that_the_file_does_not_show():
    names = ["Tea, green", "coffee", "Cake, iced", "soup"]
    orders(names).write_csv("train.csv")
    orders(names)[:4].write_csv("single.csv")
    tagger = fit_tagger(lg.BinaryRelevance(), "train.csv", labels="tags", text=["note"])
    assert tagger.evaluate("single.csv").metrics["micro_f1"] == 1
