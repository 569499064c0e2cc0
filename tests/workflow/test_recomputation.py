"""The table of docs/recomputation.md: which jobs run after a change, and that the result is a clean run's."""

import os
import re
import shutil

import pytest

REPORTING = {"collect", "report", "publish"}
READING = {"ingest", "split", "features"}
PLANNING = {"plan", "membership"}
PREDICTING = {"predict", "evaluate"}


def batches(outcome, method):
    """(fold, batch from 0) of each training job."""
    found = (re.fullmatch(rf"train a, {method}, fold (\d+), batch (\d+) of \d+", job) for job in outcome.jobs)
    return {(int(match[1]), int(match[2]) - 1) for match in found if match}


def test_a_touched_file_in_a_copied_folder_leaves_nothing_to_do(project):
    (project / "a.arff").touch()
    shutil.rmtree(project / ".snakemake")
    outcome = project.run()
    assert outcome.jobs == []
    assert f"Report: {project / 'results/report.html'}" in outcome.console


def test_moving_renaming_and_reordering_change_only_the_report(project, base):
    (project / "a.arff").rename(project / "moved {here}.arff")
    os.utime(project / "moved {here}.arff", (2**32, 2**32))
    project.config["datasets"][0]["path"] = "moved {here}.arff"
    project.method("homer")["name"] = "tree"
    project.config["methods"].reverse()
    assert project.run().stages() == REPORTING
    assert sorted(project.metrics.split()) == sorted(base.metrics.replace(b"homer", b"tree").split())


@pytest.fixture(scope="module")
def edited(base, tiny, tmp_path_factory):
    """One run after many edits, each to a method or a data set of its own."""
    project = base.copy(tmp_path_factory.mktemp("edited") / "work")
    project.method("beta")["beta"] = 0.6
    project.method("threshold")["threshold"] = 0.2
    project.method("alpha")["alpha"] = 30
    project.method("more")["n_models"] = 8
    project.method("swapped").update(alpha=0.3, beta=0.1)
    for method in project.config["methods"]:
        method["datasets"] = ["a"]
    project.config["methods"].append({"name": "added", "method": "br", "datasets": ["b"]})
    project.config["datasets"].append({"name": "b", "path": "b.arff"})
    project.write_arff("b.arff", tiny[0][:40], tiny[1][:40, :2])
    return project, project.run("--dry-run"), project.run()


@pytest.mark.parametrize(
    ("title", "stages"),
    [
        ("a, frakel", set()),
        ("a, homer", set()),
        ("a, beta", PREDICTING),
        ("a, threshold", PREDICTING),
        ("a, alpha", {"route", *PREDICTING}),
        ("a, swapped", {"route", *PREDICTING}),
        ("a, more", {*PLANNING, "train", "route", *PREDICTING}),
        ("b, added", {*PLANNING, "train", *PREDICTING}),
    ],
)
def test_an_edit_reruns_only_the_stages_that_read_it(edited, title, stages):
    assert edited[2].stages(title) == stages


def test_only_the_new_data_set_is_read(edited):
    assert [job for job in edited[2].jobs if job.startswith(("ingest", "split"))] == ["ingest b", "split b"]


def test_more_models_retrain_only_the_last_old_batch(edited):
    assert batches(edited[2], "more") == {(fold, batch) for fold in (0, 1) for batch in (2, 3)}


def test_a_dry_run_lists_the_pending_jobs_and_says_that_more_will_follow(edited):
    _, dry, real = edited
    hidden = ("train a, more", "route a, more", "predict a, more", "evaluate a, more", "features b")
    known = {job for job in real.jobs if not (job.startswith((*hidden, *REPORTING)) or "b, added" in job)}
    assert set(dry.jobs) == known
    assert "More work is pending than is listed" in dry.console


def test_the_edits_give_a_clean_runs_result(edited):
    assert edited[0].metrics == edited[0].clean_metrics()


def test_changing_back_trains_nothing_even_when_the_target_is_a_plain_name(edited, base, tmp_path):
    project = edited[0].copy(tmp_path / "work")
    project.config = base.config
    (project / "results/notes.txt").write_text("mine")
    assert project.run("results/report.html").jobs == ["publish results/", "results/report.html"]
    assert project.metrics == base.metrics
    assert (project / "results/report.html").read_bytes() == (base / "results/report.html").read_bytes()
    assert not list((project / "results/tables").glob("b-*"))
    assert (project / "results/notes.txt").read_text() == "mine"


def test_a_corrected_label_retrains_only_the_units_that_saw_it(project, base, tiny):
    X, Y = tiny[0], tiny[1].copy()
    rows = [row for (row,) in base.query("SELECT instance FROM test_rows WHERE fold = 0 ORDER BY 1 LIMIT 3")]
    Y[rows, 4] ^= 1  # rows that only fold 1 trains on
    project.write_arff("a.arff", X, Y)
    outcome = project.run()

    holding = "SELECT fold, unit // 2 FROM unit_labels WHERE method = 'frakel' AND label = 4 AND fold = 1"
    assert batches(outcome, "frakel") == set(base.query(holding))
    nodes = "SELECT fold, unit, slot, instance FROM meta_examples"
    changed = set(base.query(nodes)) ^ set(project.query(nodes))
    assert batches(outcome, "homer") == {(fold, unit // 2) for fold, unit, *_ in changed}
    assert [job for job in outcome.jobs if job.startswith("route")] == ["route a, frakel, fold 1"]
    assert project.metrics == project.clean_metrics() != base.metrics


@pytest.mark.slow
def test_an_older_file_of_the_same_size_reruns_everything(project, base, tiny):
    project.config["training"] = {"units_per_job": "auto"}
    project.write_arff("a.arff", tiny[0][::-1], tiny[1])
    os.utime(project / "a.arff", (0, 0))
    assert (project / "a.arff").stat().st_size == (base / "a.arff").stat().st_size
    assert project.run().stages() == {*READING, *PLANNING, "train", "route", *PREDICTING, *REPORTING}
    assert project.metrics == project.clean_metrics() != base.metrics


@pytest.mark.slow
def test_edits_to_the_package_rerun_the_stages_that_import_them(project, base, tmp_path):
    package = shutil.copytree(project.snakefile.parent / "workflow/labelgrove", tmp_path / "src/labelgrove")
    project.environment["PYTHONPATH"] = str(package.parent)
    page = package / "report/templates/page.html"
    page.write_text(page.read_text().replace("</title>", " (edited)</title>"))
    assert project.run().stages() == REPORTING
    assert "(edited)" in (project / "results/report.html").read_text()

    with (package / "train/linear.py").open("a") as solver:
        solver.write("# edited\n")
    outcome = project.run()
    assert outcome.stages() >= {"train", *PREDICTING, *REPORTING}
    assert "ingest" not in outcome.stages()
    assert len(batches(outcome, "frakel")) == 6
    assert project.metrics == base.metrics

    with (package / "ingest/formats/arff_rows.py").open("a") as reader:
        reader.write("raise RuntimeError('the reader was edited')\n")
    assert "the reader was edited" in project.attempt().console.splitlines()[-1]
