"""The built wheel, in an environment that borrows this one's libraries but not its labelgrove."""

import os
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import polars as pl
import pytest
import yaml
from taggers import orders

HOME = Path(__file__).parents[2]

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    venv.create(folder, symlinks=True)
    python, pip = folder / "bin/python", [sys.executable, "-m", "pip", "--quiet"]
    subprocess.run([*pip, "wheel", "--no-deps", "--wheel-dir", folder, HOME], check=True)
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    install = [*pip, "--python", python, "install", "--no-deps", "--no-index", *folder.glob("*.whl")]
    subprocess.run(install, check=True, env=environment)
    # A folder that a .pth file names is searched, but its own .pth files, such as the editable one, are not.
    [site] = folder.glob("lib/*/site-packages")
    (site / "libraries.pth").write_text(sysconfig.get_path("purelib"))

    def run(program, *words, cwd, status=0):
        command = [folder / "bin" / program, *words]
        done = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True, timeout=900)
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout + done.stderr

    assert run("python", "-c", "import labelgrove; print(labelgrove.__file__)", cwd="/").startswith(str(site))
    return run


def test_an_empty_folder_gets_the_demo(installed, tmp_path):
    assert "synthetic" in installed("labelgrove", "run", "--dry-run", cwd=tmp_path)


def test_a_named_forest_is_saved_and_tags_as_it_was_evaluated(installed, tmp_path):
    rows = orders()
    rows[:30].write_csv(tmp_path / "train.csv")
    # Some test rows get another row's tags, so that the score is not a perfect one.
    test = rows[30:].with_columns(tags=rows["tags"][[31, 30, *range(32, 40)]])
    test.write_csv(tmp_path / "test.csv")
    forest = {"learner": "sklearn.ensemble.RandomForestClassifier", "learner_params": {"n_estimators": 3}}
    config = {
        "datasets": [{"name": "orders", "train": "train.csv", "test": "test.csv", "labels": "tags"}],
        "methods": [{"name": "br", "method": "br"}, {"name": "forest", "method": "br", **forest}],
        "tagger": {"method": "forest", "predict": "test.csv", "format": "jsonl"},
    }
    (tmp_path / "config.yaml").write_text(yaml.safe_dump(config))
    installed("labelgrove", "run", "--cores", "1", cwd=tmp_path)

    words = ["predict", "results/model.lgm", "test.csv", "--format", "jsonl"]
    tags = installed("labelgrove", *words, "--trust", "sklearn.tree._tree.Tree", cwd=tmp_path)
    assert tags == (tmp_path / "results/predictions/test.jsonl").read_text()
    assert b"estimators.skops" in (tmp_path / "results/model.lgm").read_bytes()
    found, true = pl.read_ndjson(tags.encode())["labels"], test["tags"].str.split("|")
    hits, predicted, due = (
        lists.list.len().sum() for lists in (found.list.set_intersection(true), found, true)
    )
    scores = pl.read_csv(tmp_path / "results/metrics.csv").filter(method="forest", metric="micro_f1")
    assert 0 < scores["value"].item() == pytest.approx(2 * hits / (predicted + due), abs=1e-6)
