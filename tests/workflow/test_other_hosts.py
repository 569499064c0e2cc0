"""The workflow under a scheduler, in a conda environment, and inside another workflow."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
import yaml

from labelgrove.cli.run import HOME
from labelgrove.jobs.job import Job
from labelgrove.schedule.environment import pinned_versions

# Runs each job at once. The first attempt at training fails inside its job.
QSUB = """#!/bin/bash
script=${!#}
rule=$(grep -o '"rule": "[a-z]*"' "$script" | cut -d '"' -f 4)
[ "$rule" = train ] && ! grep -q ^train submitted.txt && export PROBE=fail
echo "$rule $3 $5" >> submitted.txt
bash "$script" >> scheduler.log 2>&1
echo $$
"""
PARENT = """
module labelgrove:
    snakefile: {snakefile!r}
    config: {config!r}

use rule * from labelgrove as lg_*

rule copy:
    default_target: True
    input: "results/metrics.csv"
    output: "copy.csv"
    shell: "cp {{input}} {{output}}"
"""


def opt_in(variable):
    return pytest.mark.skipif(not os.environ.get(variable), reason=f"{variable} is not set")


@pytest.mark.slow
def test_the_generic_profile_submits_the_heavy_steps_and_retries_with_more(probed, probe_metrics, tmp_path):
    (tmp_path / "qsub").write_text(QSUB)
    (tmp_path / "qsub").chmod(0o755)
    probed.environment["PATH"] += f":{tmp_path}"
    probed.run("--profile", str(HOME / "profiles/generic"), "--seconds-between-status-checks", "1")

    assert (probed / "submitted.txt").read_text().splitlines() == [
        "plan select=1:ncpus=1:mem=600mb walltime=10:00",
        "membership select=1:ncpus=1:mem=600mb walltime=10:00",
        "train select=1:ncpus=1:mem=600mb walltime=10:00",
        "train select=1:ncpus=1:mem=1200mb walltime=20:00",
        "predict select=1:ncpus=1:mem=600mb walltime=10:00",
    ]
    assert probed.metrics == probe_metrics


def test_each_job_records_a_use_of_memory_within_its_request(base, monkeypatch):
    monkeypatch.chdir(base.folder)
    jobs = [Job.read(path.name) for path in (base / ".labelgrove/jobs").iterdir()]
    assert jobs
    for job in jobs:
        usage = json.loads((base / f".labelgrove/logs/{job.key}.json").read_text())
        assert usage["stage"] == job.stage
        assert usage["cpu_seconds"] > 0
        assert 10 < usage["peak_mb"] < job.mem_mb(attempt=1)


def test_a_rule_of_another_workflow_gets_current_results_from_the_module(project, base):
    (project / "copy.csv").write_text("made from the earlier results")
    project.method("homer")["random_state"] = 1
    (project / "parent.smk").write_text(
        PARENT.format(snakefile=str(HOME / "Snakefile"), config=project.config)
    )
    project.snakefile, project.config = project / "parent.smk", {"unrelated": True}
    outcome = project.run()
    assert outcome.stages("a, homer") == {"plan", "membership", "train", "predict", "evaluate"}
    assert outcome.stages("a, frakel") == set()
    assert (project / "copy.csv").read_bytes() == project.metrics != base.metrics
    assert "Nothing to be done" in project.run().console

    with (project / "a.arff").open("a") as file:
        file.write("\n")
    assert project.run().stages() == {
        "ingest",
        "split",
        "features",
        "collect",
        "report",
        "publish",
        "results/metrics.csv",
    }
    assert not (project / "results/OUTDATED.txt").exists()


@opt_in("LABELGROVE_TEST_CONDA")
def test_jobs_run_in_the_conda_environment(base, tmp_path):
    project = base.copy(tmp_path / "copy").fresh()
    project.config["training"] = {}
    project.environment["PATH"] += f":{Path(shutil.which('conda')).parent}"
    project.run("--sdm", "conda", timeout=3600)
    assert project.metrics == base.metrics

    [python] = (project / ".snakemake/conda").glob("*/bin/python")
    pinned = pinned_versions(HOME / "envs/labelgrove.yaml")["duckdb"]
    assert project.query("SELECT value FROM provenance WHERE key = 'version duckdb'") == [(pinned,)]
    # Without its DuckDB, the environment can run no job.
    subprocess.run([python, "-m", "pip", "uninstall", "--yes", "duckdb"], check=True)
    project.method("beta")["beta"] = 0.6
    assert "No module named 'duckdb'" in project.attempt("--sdm", "conda").console


@opt_in("LABELGROVE_TEST_SLURM")
@pytest.mark.parametrize("data", ["demo", "bibtex"])
def test_slurm_gives_a_local_runs_metrics(new_project, tmp_path, request, data):
    """one-node-slurm.sh starts a Slurm for this."""
    project = new_project(tmp_path / "work")
    project.config = yaml.safe_load((HOME / "config.yaml").read_bytes())
    if data == "bibtex":
        folder = request.getfixturevalue("reference_data") / "data/mulan/bibtex"
        project.config["datasets"] = [
            {"name": data, "path": str(folder / "bibtex.arff"), "labels": str(folder / "bibtex.xml")}
        ]
        project.config["methods"] = [{"name": "frakel", "beta": 0.2}, {"name": "homer"}]
        project.config["evaluation"] = {"folds": 2}
    project.environment["PATH"] = os.environ["PATH"]
    # These suit a Slurm that keeps no accounts.
    options = ["--slurm-status-command", "squeue", "--slurm-no-account"]
    options += ["--slurm-init-seconds-before-status-checks", "2", "--seconds-between-status-checks", "2"]
    outcome = project.run("--profile", str(HOME / "profiles/slurm"), *options, timeout=3600)
    assert "has been submitted with SLURM jobid" in outcome.console
    assert project.metrics == project.clean_metrics()
