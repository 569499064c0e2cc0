"""The code, the config and the commands of docs/own-method.md, on tiny data."""

import json
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import polars as pl
import yaml

HOME = Path(__file__).parents[2]


def block(language):
    page = (HOME / "docs/own-method.md").read_text(encoding="utf-8")
    return re.search(rf"^```{language}\n(.*?)^```", page, re.MULTILINE | re.DOTALL)[1]


def test_the_page_shows_the_code_that_the_study_runs():
    assert block("python") == (HOME / "workflow/studies/mlknn.py").read_text(encoding="utf-8")


def test_an_estimator_beside_the_config_is_compared_tuned_saved_and_tags(new_project, tmp_path):
    project = new_project(tmp_path / "work")
    project.config = yaml.safe_load(block("yaml"))
    (project / "mlknn.py").write_text(block("python"), encoding="utf-8")
    # Three clusters that lie far apart, each with its own moods. The two folds differ in size.
    cluster, moods = np.arange(90) % 3, ["calm", "calm;sad", "happy"]
    X = 10 * np.eye(3)[cluster] + np.random.default_rng(0).normal(size=(90, 3))
    songs = pl.DataFrame(X, schema=["tempo", "pitch", "volume"])
    songs.head(3).write_csv(project / "new_songs.csv")
    songs = songs.with_columns(moods=np.array(moods)[cluster], fold=np.where(np.arange(90) < 42, 1, 2))
    songs.write_csv(project / "songs.csv")
    project.run()

    scores = project.query("SELECT method, fold, value FROM metrics WHERE metric = 'micro_f1'")
    assert sorted(scores) == [(m, fold, 1) for m in ("br", "chain", "forest", "ml-knn") for fold in (0, 1)]
    chosen = project.query("SELECT method, count(*), sum(chosen::INT) FROM candidates GROUP BY ALL")
    assert sorted(chosen) == [("chain", 4, 2), ("ml-knn", 6, 2)]
    assert "k=20" in (project / "results/report.html").read_text(encoding="utf-8")

    def predict(command):
        """The page's PYTHONPATH takes the place of the tests' own, so the package is named again."""
        command = command.replace("PYTHONPATH=.", "PYTHONPATH=.:$PYTHONPATH")
        environment = project.environment | {"PATH": str(Path(sys.executable).parent)}
        return subprocess.run(
            command, shell=True, cwd=project.folder, env=environment, capture_output=True, text=True
        )

    command = block("sh").splitlines()[1]
    done = predict(f"{command} --format jsonl")
    assert [sorted(json.loads(row)["labels"]) for row in done.stdout.splitlines()] == [
        mood.split(";") for mood in moods
    ], done.stderr
    assert "put its folder on PYTHONPATH" in predict(command.removeprefix("PYTHONPATH=. ")).stderr
