"""Working directories in which the real Snakemake runs on tiny data."""

import copy
import os
import re
import shutil
import signal
import subprocess
import sys
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import duckdb
import numpy as np
import pytest
import yaml
from samples import sample

import labelgrove

HOME = Path(labelgrove.__file__).parents[2]
FRAKEL = {"method": "frakel", "n_models": 5, "alpha": 0.1, "beta": 0.3}
BASE = {
    "datasets": [{"name": "a", "path": "a.arff"}],
    "methods": [
        # Equal at first, so that they share their jobs until a test changes each in its own way.
        *({"name": name} | FRAKEL for name in ("frakel", "beta", "threshold", "alpha", "more", "swapped")),
        {"name": "homer", "method": "homer", "k": 3, "clustering": "random", "threshold": 0.5},
    ],
    "evaluation": {"folds": 2},
    "training": {"units_per_job": 2},
}
PROBED = {"methods": [{"name": "probe", "method": "br", "learner": "probe_learner.Probe"}], "training": {}}


@dataclass
class Outcome:
    status: int
    console: str

    @property
    def jobs(self):
        """Such as 'train a, homer, fold 0, batch 1 of 2'."""
        return re.findall(r"^Job \d+: (?!all results)(.*)", self.console, re.MULTILINE)

    def stages(self, title=""):
        return {job.split()[0] for job in self.jobs if title in job}


class Project:
    def __init__(self, folder, config):
        self.folder, self.config, self.snakefile = folder, copy.deepcopy(config), HOME / "Snakefile"
        # The environment is not activated. The tests' own folder holds a learner to name in a config.
        search = os.pathsep.join([str(HOME / "workflow"), str(Path(__file__).parent)])
        self.environment = os.environ | {"PATH": os.defpath, "PYTHONPATH": search}
        folder.mkdir(exist_ok=True)

    def __truediv__(self, name):
        return self.folder / name

    def write_arff(self, name, X, Y):
        """MEKA ARFF whose size does not depend on the values."""
        lines = [f"@relation 'tiny: -C {Y.shape[1]}'"]
        lines += [f"@attribute l{j} {{0,1}}" for j in range(Y.shape[1])]
        lines += [f"@attribute f{j} numeric" for j in range(X.shape[1])]
        rows = [[*map(str, y), *(f"{v:+.2f}" for v in x)] for x, y in zip(X, Y, strict=True)]
        (self / name).write_text("\n".join([*lines, "@data", *map(",".join, rows), ""]))

    def method(self, name):
        return next(method for method in self.config["methods"] if method["name"] == name)

    def start(self, *arguments, cores=2, environment=None, **options):
        (self / "config.yaml").write_text(yaml.safe_dump(self.config))
        command = [sys.executable, "-P", "-m", "snakemake", *arguments, "--cores", str(cores)]
        return subprocess.Popen(
            [*command, "--snakefile", self.snakefile, "--directory", self.folder],
            env=self.environment | (environment or {}),
            cwd=self.folder.parent,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            start_new_session=True,
            **options,
        )

    def attempt(self, *arguments, timeout=600, **options):
        process = self.start(*arguments, **options)
        try:
            console = process.communicate(timeout=timeout)[0]
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
        return Outcome(process.returncode, console)

    def run(self, *arguments, **options):
        outcome = self.attempt(*arguments, **options)
        assert outcome.status == 0, outcome.console
        return outcome

    def copy(self, folder):
        shutil.copytree(self.folder, folder, symlinks=True)
        return Project(folder, self.config)

    def fresh(self, name="fresh"):
        """The same data and config, with nothing computed."""
        other = Project(self.folder.with_name(name), self.config)
        for path in self.folder.glob("*.*"):
            if path.is_file():
                shutil.copy(path, other.folder)
        return other

    def clean_metrics(self):
        """From a run that also differs in its batching and its cores, neither of which may matter."""
        other = self.fresh()
        other.config["training"] = {"units_per_job": "auto"}
        other.run(cores=1)
        return other.metrics

    @property
    def metrics(self):
        return (self / "results/metrics.csv").read_bytes()

    def query(self, sql, *parameters):
        with duckdb.connect(self / "results/results.duckdb", read_only=True) as database:
            return database.execute(sql, parameters).fetchall()


@pytest.fixture(scope="session")
def tiny():
    X, Y = sample(n_rows=90, n_features=10, n_labels=9, shares=(0.4, 0.15))
    return np.round(X, 2), Y


@pytest.fixture(scope="session")
def new_project(tiny):
    def make(folder, **config):
        project = Project(folder, BASE | config)
        project.write_arff("a.arff", *tiny)
        return project

    return make


@pytest.fixture(scope="session")
def base(new_project, tmp_path_factory):
    """A finished run. Tests change only its copies."""
    project = new_project(tmp_path_factory.mktemp("base") / "work")
    project.run()
    return project


@pytest.fixture(scope="session")
def probe_metrics(new_project, tmp_path_factory):
    """What `probed` gives when nothing disturbs it."""
    project = new_project(tmp_path_factory.mktemp("probe") / "work", **PROBED)
    project.run()
    return project.metrics


@pytest.fixture
def probed(project):
    """A finished run, whose config now asks for one training job with the learner of probe_learner.py."""
    project.config |= PROBED
    return project


@pytest.fixture
def project(base, tmp_path):
    return base.copy(tmp_path / "work")
