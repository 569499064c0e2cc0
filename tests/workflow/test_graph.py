"""The rules, `--rulegraph` and the manual's picture all show what the jobs really read."""

import ast
import re
import sys

import duckdb
import numpy as np
import pytest

from labelgrove.cli.run import HOME
from labelgrove.jobs.software import LAYERS, PACKAGE
from labelgrove.schedule.run import Run

METHODS = [{"name": "auto"}, {"name": "frakel"}, {"name": "homer"}, {"name": "br", "tune": {"C": [1, 2]}}]
EVERYTHING = {
    "datasets": [
        {"name": "a", "path": "b.arff", "encoder": "some/encoder"},
        {"name": "made", "synthetic": {}},
    ],
    "methods": METHODS,
    "download": {"url": "http://127.0.0.1:1", "checksums": "sums.txt"},
    "tagger": {"dataset": "a", "predict": "a.arff"},
}


@pytest.fixture
def everything(new_project, tmp_path, monkeypatch):
    """A project that uses every rule. It is only drawn, so nothing is fetched, but it needs the extra."""
    project = new_project(tmp_path / "work", **EVERYTHING)
    (project / "sums.txt").write_text(f"{'0' * 64}  b.arff")
    monkeypatch.chdir(project.folder)
    monkeypatch.setattr(sys, "path", sys.path.copy())
    return project


def edges_read(config):
    """(stage, later stage), wherever an output of the first is an argument of a step of the second."""
    run = Run(config, HOME)
    run.targets()
    return {(path.split("/")[1], job.stage) for job in run.graph.jobs.values() for path in job.inputs}


def edges_declared():
    text = "".join(path.read_text() for path in sorted((HOME / "rules").glob("*.smk")))
    rules = re.findall(r"^(?:rule|checkpoint) (\w+):(.*?)^    output:", text, re.MULTILINE | re.DOTALL)
    return {(source, name) for name, inputs in rules for source in re.findall(r"read\(rules\.(\w+)", inputs)}


@pytest.mark.encoder
def test_the_rules_declare_exactly_what_their_jobs_read(everything):
    taggers = [EVERYTHING["tagger"] | {"method": name} for name in ("best", "frakel", "br")]
    assert {edge for t in taggers for edge in edges_read(EVERYTHING | {"tagger": t})} == edges_declared()


@pytest.mark.encoder
def test_the_rulegraph_is_the_true_graph_and_the_manuals_picture(everything):
    drawn = everything.run("--rulegraph").console
    names = dict(re.findall(r'(\d+)\[label = "(\w+)"', drawn))
    edges = {(names[source], names[target]) for source, target in re.findall(r"(\d+) -> (\d+)", drawn)}
    assert edges == edges_read(everything.config) | {("publish", "all")}
    picture = (HOME / "docs/rulegraph.svg").read_text()
    assert set(re.findall(r"<title>(\w+)&#45;&gt;(\w+)</title>", picture)) == edges_declared()


def test_a_job_in_the_dag_shows_its_data_set_and_method(base):
    drawn = base.run("--dag").console
    assert drawn.count(r'"train\ndataset: a\nmethod: homer"') == 4
    assert r'"route\ndataset: a\nmethod: frakel"' in drawn


def test_membership_writes_z_as_parquet(base, tiny):
    def instances(pattern):
        found = duckdb.sql(
            "SELECT DISTINCT unit, instance FROM read_parquet(?)", params=[str(base / pattern)]
        )
        return set(found.fetchall())

    training = np.setdiff1d(np.arange(90), base.query("SELECT instance FROM test_rows WHERE fold = 0"))
    expected = base.query("SELECT unit, instance FROM z_matrix WHERE method = 'frakel' AND fold = 0")
    written = instances(".labelgrove/membership/*/0/z_matrix.parquet")
    assert {(unit, training[row]) for unit, row in written} == set(expected)
    assert instances(".labelgrove/membership/*/0/member_examples.parquet") == written


def test_imports_point_one_way_so_that_a_key_covers_all_that_its_stage_runs():
    def layer(path):
        """A stage's module is in the layer that the stage ends in. `encode` has a narrower key."""
        path = path.relative_to(PACKAGE)
        for number, (_, _, stages) in enumerate(LAYERS):
            if path.parent.name == "stages" and path.stem.replace("encode", "shard") in stages:
                return number
        inside = (
            n for n, (sources, *_) in enumerate(LAYERS) if any(map(path.is_relative_to, sources.split()))
        )
        return next(inside, len(LAYERS))

    wrong = []
    for path in PACKAGE.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.ImportFrom) and node.module.startswith("labelgrove."):
                stem = PACKAGE.parent.joinpath(*node.module.split("."))
                files = [stem.with_suffix(".py"), *(stem / f"{name.name}.py" for name in node.names)]
                wrong += [(path, file) for file in files if file.exists() and layer(file) > layer(path)]
    assert [(str(a.relative_to(PACKAGE)), str(b.relative_to(PACKAGE))) for a, b in wrong] == []
