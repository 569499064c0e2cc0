import pytest
import yaml

from labelgrove.cli.run import HOME
from labelgrove.errors import ConfigError
from labelgrove.jobs.software import LIBRARIES
from labelgrove.schedule.config_file import read_yaml
from labelgrove.schedule.environment import pinned_versions
from labelgrove.schedule.loading import load_config
from labelgrove.schedule.provenance import resolved
from labelgrove.schedule.run import Run

DEMO = yaml.safe_load((HOME / "config.yaml").read_bytes())


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ("evalution: {}", "unknown key 'evalution'. Did you mean 'evaluation'"),
        ("evaluation: {folds: 1}", "evaluation: folds is 1"),
        ("training: {units_per_job: 0}", "units_per_job is 0"),
        ("methods: []", "methods is"),
        ("methods: [br]", "method 1: expected `key: value`"),
        ("methods: [{name: x, method: rakle}]", "method 'x': unknown method 'rakle'"),
        ("methods: [{name: br, alpha: 1}]", "method 'br': unknown key 'alpha'"),
        ("methods: [{name: br}, {name: br}]", "duplicate name: 2 methods are called 'br'"),
        ("methods: [{name: br, learner: no.Such}]", "no.Such cannot be imported"),
        ("methods: [{name: br, datasets: 5}]", "unknown data set 5"),
        ("methods: [{name: homer, sweep: {k: 2}}]", "a list of values"),
        ("methods: [{name: homer, sweep: {k: [2, 1]}}]", "k is 1"),
        ("methods: [{name: br, tune: {C: [1, -1]}}]", "C is -1"),
        ("methods: [{name: br, tune: {C: [1]}, sweep: {C: [2]}}]", "C is in both"),
        ("methods: [{name: br, tune: {metric: [macro_f1]}}]", "cannot be tuned"),
        ("report: {metrics: [micro_f2]}", "unknown metric 'micro_f2'. Did you mean"),
        ("datasets: [{name: a}]", "give either `path`"),
        ("datasets: [{name: a, path: gone.csv}]", "data set 'a': there is no file gone.csv"),
        ("datasets: [{name: a, path: a.csv, encoding: klingon}]", "data set 'a': `encoding` is 'klingon'"),
        ("tagger: {method: forest}", "tagger: unknown method 'forest'"),
        ("tagger: {min_precision: 0.9}", "needs held-out figures, which 'br' does not get"),
        ("tagger: {predict: gone.csv}", "tagger: there is no file gone.csv"),
        ("report: {published: gone.csv}", "report: there is no file gone.csv"),
    ],
)
def test_a_mistake_is_named_and_nothing_is_written(config, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(ConfigError, match=message):
        Run(yaml.safe_load(config), HOME)
    assert not list(tmp_path.iterdir())


def test_an_encoder_without_the_extra_says_what_to_install(monkeypatch):
    monkeypatch.setattr("labelgrove.schedule.config.find_spec", lambda name: None)
    with pytest.raises(ConfigError, match=r"pip install '\.\[encoder\]'"):
        load_config({"datasets": [{"name": "a", "path": "a.csv", "encoder": "any"}]}, DEMO)


def test_snakemake_shows_a_mistake_in_a_configfile_as_one_line(project, tmp_path):
    (tmp_path / "other.yaml").write_text("methods: [{name: x, method: rakle}]")
    outcome = project.attempt("--configfile", "other.yaml")
    assert (outcome.status, outcome.jobs) == (1, [])
    assert (
        outcome.console.splitlines()[-1] == "Error: method 'x': unknown method 'rakle'. Did you mean 'rakel'?"
    )
    assert "Traceback" not in outcome.console


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("methods:\n  - {name: br\n  - {name: lp}\n", "line 3: .* begins on line 2"),
        ("report:\n  title: Tickets: 2026\n", "line 2: mapping values are not allowed"),
        ("methods: [{name: br}]\nmethods: [{name: lp}]", "line 2: `methods` is given twice"),
        ("- name: br", "must hold `key: value` lines"),
    ],
)
def test_a_slip_in_the_yaml_is_given_its_line(tmp_path, text, message):
    (tmp_path / "config.yaml").write_text(text)
    with pytest.raises(ConfigError, match=message):
        read_yaml(tmp_path / "config.yaml")


def test_a_model_that_cannot_fit_is_refused_once_its_plan_is_known(project, tmp_path):
    (tmp_path / "sitecustomize.py").write_text(
        "from labelgrove.train import limits\nlimits.MAX_DENSE_BYTES = 1"
    )
    project.environment["PYTHONPATH"] += f":{tmp_path}"
    project.config["methods"] = [{"name": "br", "learner": "naive_bayes"}]
    outcome = project.attempt()
    assert (outcome.status, outcome.stages()) == (1, {"plan", "membership"})
    assert outcome.console.splitlines()[-1].startswith("Error: a, br: Unpruned weights for 10 features")
    assert "Traceback" not in outcome.console


@pytest.mark.parametrize("name", ["config", "workflow/studies/fast-rakel", "workflow/studies/homer"])
def test_a_resolved_config_can_be_run_again(name):
    once = resolved(load_config(yaml.safe_load((HOME / f"{name}.yaml").read_bytes()), DEMO))
    assert resolved(load_config(once, DEMO)) == once


def test_the_conda_environment_has_the_pinned_version_of_every_keyed_library():
    pins = pinned_versions(HOME / "envs/labelgrove.yaml")
    assert pins.keys() >= set(LIBRARIES)
    assert {"==".join(pin) for pin in pins.items()} <= set(
        (HOME / "envs/requirements.txt").read_text().split()
    )
