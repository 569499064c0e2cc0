import polars as pl
import pytest
from sklearn.metrics import f1_score
from taggers import WORDS, notes

import labelgrove as lg

pytestmark = pytest.mark.slow
DATA = {"name": "a", "train": "train.csv", "test": "test.csv", "labels": "tags", "text": "note", "id": "id"}


def test_label_texts_reach_auto_and_the_report_and_leave_other_methods_alone(new_project, tmp_path):
    methods = [
        {"name": "auto"},
        {"name": "br"},
        {"name": "tuned", "method": "auto", "tune": {"keep_rows": [False]}},
    ]
    project = new_project(
        tmp_path / "work", datasets=[DATA], methods=methods[:2], training={}, tagger={"method": "auto"}
    )
    rows = notes(400, seed=0)
    rows.head(300).filter(~pl.concat_str("tags", "note").str.contains("soup|hot")).write_csv(
        project / "train.csv"
    )
    test = rows.tail(100).with_columns(
        note=pl.when(pl.col("id") == "n399").then(pl.lit("fresh juice")).otherwise("note")
    )
    test.write_csv(project / "test.csv")
    project.run()
    before = project.query("FROM metrics WHERE method = 'br'")
    assert project.query("SELECT tp FROM label_metrics JOIN labels USING (label) WHERE name = 'soup'") == [
        (0,),
        (0,),
    ]

    texts = [(tag, word) for tag, words in WORDS.items() for word in words.split()] + [
        ("juice", "<b>fresh</b> juice")
    ]
    texts += [(f"x{number}", f"unrelated{number}") for number in range(500)]
    pl.DataFrame(texts, ["label", "text"], orient="row").write_csv(project / "texts.csv")
    project.config["datasets"][0]["label_texts"] = "texts.csv"
    assert not project.run().stages(", br") & {"plan", "train"}
    assert project.query("FROM metrics WHERE method = 'br'") == before

    tagger = lg.load_model(project / "results/model.lgm")
    given, true = tagger.tag(test)["labels"].to_list(), test["tags"].str.split("|").to_list()
    assert sum("soup" in own for own in given) > 15 and "juice" in given[-1]
    names = [*WORDS, "juice"]
    Y, P = ([[name in own for name in names] for own in lists] for lists in (true, given))
    metrics = dict(project.query("SELECT metric, value FROM metrics WHERE method = 'auto'"))
    assert metrics["micro_f1"] == pytest.approx(f1_score(Y, P, average="micro"))
    assert metrics["macro_f1"] == pytest.approx(f1_score(Y, P, average="macro", labels=range(4)))
    assert tagger.evaluate(project / "test.csv").metrics == pytest.approx(metrics)
    assert not project.query("FROM rankings ANTI JOIN labels USING (dataset, label)")
    assert "hot (soup)" in (project / "results/report.html").read_text()

    project.config["methods"] = methods
    project.run()
    assert dict(project.query("SELECT metric, value FROM metrics WHERE method = 'tuned'")) == metrics
