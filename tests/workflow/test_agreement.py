"""On a given split, the workflow predicts what the estimators do, and its tables are what fed training."""

import shlex
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pytest

import labelgrove as lg

TRAIN = 60
PARENTS = {"l1": "l0", "l2": "l0", "l4": "l3", "l5": "l4"}
XML = """<labels xmlns="http://mulan.sourceforge.net/labels">
<label name="l0"><label name="l1"/><label name="l2"/></label>
<label name="l3"><label name="l4"><label name="l5"/></label></label>
<label name="l6"/><label name="l7"/><label name="l8"/>
</labels>"""
TREE = {"learner": "sklearn.tree.DecisionTreeClassifier", "learner_params": {"max_depth": 2}}
METHODS = {
    "br": (lg.BinaryRelevance, {"threshold": "per_label", "calibrate": True, "inner_folds": 2}),
    "auto": (lg.AutoClassifier, {}),
    "lp": (lg.LabelPowerset, {}),
    "rakel": (lg.RAkEL, {"n_models": 4, **TREE}),
    "frakel": (lg.FastRAkEL, {"inner_folds": 2}),
    "homer": (lg.HOMER, {"clustering": "given"}),
}


@pytest.fixture(scope="module")
def given(new_project, tiny, tmp_path_factory):
    methods = [{"name": name, **settings} for name, (_, settings) in METHODS.items()]
    project = new_project(
        tmp_path_factory.mktemp("given") / "work? [1]",
        datasets=[{"name": "a", "train": "train.arff", "test": "test.arff", "labels": "labels.xml"}],
        methods=[
            *methods,
            {"name": "crossed", "method": "frakel", "beta": "cv", "inner_folds": 2},
            {"name": "swept", "method": "homer", "sweep": {"k": [2, 4]}},
        ],
        features="none",
        evaluation={"seed": 7},
        training={},
    )
    (project / "labels.xml").write_text(XML)
    project.write_arff("train.arff", tiny[0][:TRAIN], tiny[1][:TRAIN])
    project.write_arff("test.arff", tiny[0][TRAIN:], tiny[1][TRAIN:])
    project.outcome = project.run()
    return project


@pytest.mark.parametrize("name", [*METHODS, "swept[k=2]", "swept[k=4]"])
def test_predictions_are_the_estimators(given, tiny, name):
    estimator, settings = METHODS.get(name) or (lg.HOMER, {"k": int(name[-2])})
    if name == "homer":
        settings = settings | {"hierarchy": {int(c[1]): int(p[1]) for c, p in PARENTS.items()}}
    X, Y = tiny
    predicted = estimator(**settings, random_state=7).fit(X[:TRAIN], Y[:TRAIN]).predict(X[TRAIN:])
    found = given.query("SELECT instance - ?, label FROM predictions WHERE method = ?", TRAIN, name)
    assert predicted.any()
    assert set(found) == set(map(tuple, np.argwhere(predicted).tolist()))


def test_auto_is_made_of_ordinary_jobs_and_its_search_counts_as_tuning(given):
    assert given.outcome.stages("a, auto") >= {"view", "candidate", "compare", "train", "tune"}
    [(tuning, fit)] = given.query("SELECT tune_seconds, fit_seconds FROM timings WHERE method = 'auto'")
    assert fit / 2 < tuning < fit


def test_the_pages_config_and_command_give_the_same_page(given, tmp_path):
    project = given.copy(tmp_path / "again")
    facts = dict(project.query("FROM provenance"))
    shutil.rmtree(project / "results")
    (project / facts["config_file"]).write_text(facts["config"])
    program, *words = shlex.split(facts["command"])
    done = subprocess.run(
        [Path(sys.executable).with_name(program), *words],
        cwd=project.folder,
        env=project.environment,
        capture_output=True,
        text=True,
    )
    assert (project / "results/report.html").read_bytes() == (given / "results/report.html").read_bytes()
    # `labelgrove run` leaves Snakemake's log out, and so gives little but the summary.
    assert "swept[k=4]" in done.stdout
    assert len(done.stderr.splitlines()) <= 2


def test_tuning_and_sweeps_reach_the_database(given):
    assert given.query("SELECT DISTINCT method FROM reliability WHERE method <> 'auto'") == [("br",)]
    assert given.query("SELECT method FROM candidates WHERE chosen AND choice = 'beta'") == [("crossed",)]
    assert given.query("FROM sweeps") == [("swept[k=2]", "k", "2"), ("swept[k=4]", "k", "4")]


@pytest.mark.parametrize(
    ("view", "columns", "methods"),
    [
        ("member_examples", "unit, slot", "method NOT LIKE 'swept%' AND method <> 'homer'"),
        ("z_matrix", "unit", "method LIKE 'frakel'"),
        ("meta_examples", "unit, slot", "method = 'homer'"),
    ],
)
def test_views_join_each_plan_with_its_training_rows(base, tiny, view, columns, methods):
    held_out = set(base.query("SELECT fold, instance FROM test_rows"))
    expected = {
        (*place, row)
        for label, *place in base.query(
            f"SELECT label, fold, method, {columns} FROM unit_labels WHERE {methods}"
        )
        for row in np.flatnonzero(tiny[1][:, label]).tolist()
        if (place[0], row) not in held_out
    }
    where = "WHERE method = 'frakel'" if view == "z_matrix" else ""
    found = base.query(f"SELECT fold, method, {columns}, instance FROM {view} {where}")
    assert sorted(found) == sorted(expected)


def test_snakemakes_own_report_holds_the_page(given, tmp_path):
    given.run("--report", str(tmp_path / "report.zip"))
    with zipfile.ZipFile(tmp_path / "report.zip") as archive:
        pages = [archive.read(name) for name in archive.namelist() if name.endswith("report.html")]
    assert (given / "results/report.html").read_bytes() in pages


def test_test_labels_inform_neither_a_prediction_nor_the_tagger(new_project, tiny, tmp_path):
    def write(name, rows, tags):
        lines = [",".join([*map(str, tiny[0][row]), tags(row)]) for row in rows]
        (project / name).write_text("\n".join([",".join([*"abcdefghij", "tags"]), *lines]))

    def true_tags(row):
        return ";".join(f"t{label}" for label in np.flatnonzero(tiny[1][row]))

    project = new_project(
        tmp_path / "work",
        datasets=[{"name": "a", "train": "train.csv", "test": "test.csv", "labels": "tags"}],
        methods=[{"name": "frakel", "inner_folds": 2, "threshold": "global"}, {"name": "homer", "k": 3}],
        training={},
        tagger={"predict": "new.csv"},
    )
    write("train.csv", range(TRAIN), true_tags)
    write("test.csv", range(TRAIN, 90), true_tags)
    write("new.csv", range(80, 90), true_tags)
    predictions = (
        "SELECT method, instance, name, score FROM predictions JOIN labels USING (label) ORDER BY ALL"
    )
    assert project.run().stages() >= {"choose", "save", "tag"}
    before = project.query(predictions), project.metrics

    write("test.csv", range(TRAIN, 90), lambda row: f"a new tag;t{row % 9}")
    assert not project.run().stages() & {"train", "route", "candidate", "tune", "save", "tag"}
    assert project.query(predictions) == before[0]
    assert project.metrics != before[1]
    assert (project / "results/predictions/new.csv").exists()
