import json
import os
import resource
import signal
import time
from pathlib import Path

import pytest


def wait_until(condition):
    deadline = time.monotonic() + 300
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def hang_in_training(project):
    """A live run, and what its training job reported."""
    report = project / "probe.json"
    report.unlink(missing_ok=True)
    process = project.start(cores=1, environment={"PROBE": "hang"})
    wait_until(lambda: report.exists() or process.poll() is not None)
    assert report.exists(), process.communicate()[0]
    return process, json.loads(report.read_text())


def is_gone(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] == "Z"
    except OSError:
        return True


@pytest.mark.slow
def test_killed_runs_keep_the_old_results_and_the_next_run_finishes(probed, base, probe_metrics):
    process, job = hang_in_training(probed)
    second = probed.attempt()
    os.killpg(process.pid, signal.SIGKILL)
    process.communicate()
    assert set(job["pools"]) == {1}
    assert second.status == 1
    assert second.console.splitlines()[-1].startswith("Error: another run is working in")

    process, job = hang_in_training(probed)
    process.kill()  # Snakemake alone
    process.communicate(timeout=60)
    wait_until(lambda: is_gone(job["pid"]))

    process, job = hang_in_training(probed)
    os.kill(job["pid"], signal.SIGKILL)  # the job alone, as when memory runs out
    console = process.communicate(timeout=60)[0]
    assert process.returncode == 1
    assert "Failed: train a, probe, batch 1 of 1: it was stopped from outside" in console
    assert probed.metrics == base.metrics
    assert (probed / "results/OUTDATED.txt").exists()

    assert probed.run().stages() == {"train", "predict", "evaluate", "collect", "report", "publish"}
    assert not (probed / "results/OUTDATED.txt").exists()
    assert probed.metrics == probe_metrics


def test_an_interrupt_is_called_one(probed):
    process, _ = hang_in_training(probed)
    os.killpg(process.pid, signal.SIGINT)
    assert process.communicate(timeout=60)[0].splitlines()[-1].startswith("Interrupted.")


def test_damaged_and_missing_outputs_are_made_again(project, base):
    def stored(pattern):
        return sorted((project / ".labelgrove").glob(pattern))

    stored("train/*/0/units")[0].write_bytes(b"")
    stored("features/*/0/X")[0].unlink()
    stored("route/*/receipt")[0].write_bytes(b"x")
    stored("collect/*/0/metrics.csv")[0].write_bytes(b"")
    for file in stored("membership/*/0/*_examples.parquet") + stored("predict/*/0/predictions.parquet"):
        content = bytearray(file.read_bytes())
        content[len(content) // 2] ^= 1
        file.write_bytes(content)
    (project / "results/metrics.csv").write_bytes(b"")

    assert project.run().stages() >= {"features", "membership", "train", "predict", "collect", "publish"}
    assert project.metrics == base.metrics


def test_the_cause_of_a_failed_job_is_the_consoles_last_line(probed):
    outcome = probed.attempt(environment={"PROBE": "fail"})
    assert outcome.status == 1
    assert outcome.console.splitlines()[-1].startswith("Failed: train a, probe")
    assert "the probe gave up" in outcome.console.splitlines()[-1]


def test_a_full_disk_leaves_the_old_results_whole(project, base):
    def limit_files():  # below the size of results.duckdb
        resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, 200_000))

    project.method("homer")["name"] = "tree"
    outcome = project.attempt(preexec_fn=limit_files)
    assert outcome.status == 1
    assert "File too large" in outcome.console.splitlines()[-1]
    assert "Traceback" not in outcome.console
    assert project.metrics == base.metrics
    assert project.run().stages() == {"collect", "report", "publish"}
    assert project.metrics == base.metrics.replace(b"homer", b"tree")
