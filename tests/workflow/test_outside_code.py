"""A result is made again when any code of the user's that went into it changes."""

import json

import pytest

LEARNER = """
import importlib, json
from sklearn.tree import DecisionTreeClassifier

class Mine(DecisionTreeClassifier):
    def fit(self, X, y):
        with open("weights.json", "w") as file:
            json.dump(list(self.class_weight), file)
        return super().fit(importlib.import_module("mine_" + "extras.inner").prepare(X), y)
"""


READER = """
from pathlib import Path
from sklearn.neighbors import KNeighborsClassifier

class Reader(KNeighborsClassifier):
    def fit(self, X, Y):
        return super().fit(X * (Path("good.txt").read_text() == str(self.n_neighbors)), Y)
"""


@pytest.mark.slow
def test_forcing_a_stage_also_makes_the_choices_that_follow_it_again(project):
    (project / "reader.py").write_text(READER)
    methods = [{"name": f"k{k}", "method": "reader.Reader", "params": {"n_neighbors": k}} for k in (3, 5)]
    project.config |= {"methods": methods, "training": {}, "tagger": {}}
    for good, arguments in (("3", []), ("5", ["--forcerun", "train"])):
        (project / "good.txt").write_text(good)
        project.run(*arguments)
        assert project.query("SELECT value FROM provenance WHERE key = 'tagger'") == [(f"k{good}",)]


@pytest.mark.slow
def test_an_edit_to_a_module_that_is_imported_only_while_fitting(project):
    (project / "mine.py").write_text(LEARNER)
    (project / "mine_extras").mkdir()
    (project / "mine_extras/inner.py").write_text("prepare = lambda X: X")
    mine = {"name": "br", "learner": "mine.Mine", "learner_params": {"class_weight": {0: 1, 1: 50}}}
    project.config |= {"methods": [mine, project.method("homer")], "training": {}}
    project.run()
    score = "SELECT avg(value) FROM metrics WHERE method = 'br' AND metric = 'micro_auc'"
    assert project.query(score)[0][0] > 0.6
    assert json.loads((project / "weights.json").read_text()) == [0, 1]

    moved = project.copy(project.folder.with_name("moved"))
    assert moved.run("--dry-run").jobs == []
    (moved / "mine_extras/inner.py").write_text("prepare = lambda X: 0 * X")
    outcome = moved.run()
    assert (outcome.stages("a, br"), outcome.stages("homer")) == ({"train", "predict", "evaluate"}, set())
    assert moved.query(score)[0][0] < 0.6
