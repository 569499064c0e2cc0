"""Retraining, and what the workflow's report says of its tagger."""

import re

import polars as pl
import pytest
from taggers import notes

import labelgrove as lg

pytestmark = pytest.mark.slow
NOTES = {"name": "notes", "labels": "tags", "text": ["note"], "id": "id", "tag_separator": "|"}
METHODS = [{"name": "good", "method": "br", "threshold": "global"}]
METHODS += [{"name": "shy", "method": "br", "threshold": 0.9, "calibrate": True}]


@pytest.fixture
def noted(new_project, tmp_path):
    config = {"datasets": [NOTES | {"path": "notes.csv"}], "methods": METHODS, "training": {}}
    project = new_project(tmp_path / "work", **config, tagger={"method": "shy"})
    notes(400, seed=0).write_csv(project / "notes.csv")
    return project


def test_asking_for_the_model_alone_evaluates_nothing_and_keeps_the_report(noted):
    assert not noted.run("results/model.lgm").stages() & {"predict", "evaluate", "collect"}
    assert {path.name for path in (noted / "results").iterdir()} == {".published.json", "model.lgm"}
    assert "save" not in noted.run().stages()
    page, mark = (noted / "results/report.html").read_text(), noted / "results/OUTDATED.txt"
    assert noted.run("results/model.lgm").stages() <= {"publish", "results/model.lgm"}
    assert not mark.exists()
    notes(5, seed=1).write_csv(noted / "new.csv")
    noted.config["tagger"]["predict"] = "new.csv"
    assert "tag" in noted.run("results/predictions/new.csv").stages() and not mark.exists()

    notes(500, seed=0).write_csv(noted / "notes.csv")
    retrained = noted.run("results/model.lgm")
    assert not [job for job in retrained.jobs if "fold" in job or "good" in job]
    assert lg.load_model(noted / "results/model.lgm").training_rows == 500
    assert (noted / "results/report.html").read_text() == page
    assert "from before this model" in mark.read_text() and mark.read_text() in retrained.console
    assert len(list(noted.folder.glob("results/earlier/*/model.lgm"))) == 1
    assert noted.run("results/model.lgm").jobs == []

    noted.run("results/model.lgm", "results/report.html")
    assert "fitted on 500 rows" in (noted / "results/report.html").read_text() and not mark.exists()


def test_the_page_opens_with_the_tagger_and_shows_text_only_if_asked(noted):
    noted.config["evaluation"]["repeats"] = 2
    noted.run()
    page = (noted / "results/report.html").read_text()
    leads = re.findall(r'class="lead">(.*?)<', page)
    assert leads[0].startswith("The tagger is shy") and "good has the best" in leads[1]
    assert "filler" not in page and noted.query("FROM texts") == []
    noted.config["report"] = {"show_text": True}
    assert noted.run().stages() == {"collect", "report", "publish"}
    suspects = pl.read_csv(noted / "results/tables/likely-mislabelled-rows.csv").join(
        notes(400, seed=0), left_on="Id", right_on="id"
    )
    assert len(suspects) > 10 and suspects["Score"].is_between(0, 1).all()
    for row in suspects.to_dicts():
        assert row["Text"] == row["note"]
        assert (row["Label"] in row["tags"]) == (row["Tag seems"] == "extra")


def test_evaluate_agrees_with_the_workflow_and_the_config_sets_a_precision(noted):
    notes(200, seed=1).write_csv(noted / "test.csv")
    noted.config["datasets"] = [NOTES | {"train": "notes.csv", "test": "test.csv"}]
    noted.config["tagger"] |= {
        "min_precision": 0.85,
        "explain": True,
        "predict": "test.csv",
        "format": "parquet",
    }
    noted.run()
    tagger = lg.load_model(noted / "results/model.lgm")
    reported = dict(noted.query("SELECT metric, value FROM metrics WHERE method = 'shy'"))
    assert tagger.evaluate(noted / "test.csv", min_precision=0).metrics == pytest.approx(reported)
    tags = pl.read_parquet(noted / "results/predictions/test.parquet")
    assert tags.equals(tagger.tag(noted / "test.csv", min_precision=0.85, explain=True))
    noted.config["tagger"]["min_precision"] = 0.999
    failed = noted.attempt()
    assert failed.status == 1 and "0.999 is out of reach" in failed.console
