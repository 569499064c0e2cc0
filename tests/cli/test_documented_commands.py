"""The manual's commands and Python blocks, run in order as a reader would."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import polars as pl

HOME = Path(__file__).parents[2]
ENVIRONMENT = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.defpath}"}
# The studies download data, and the profiles need a cluster.
RUNNABLE = re.compile(r"^(?:labelgrove|python docs/)(?!.*(?:--study|--profile)).*", re.MULTILINE)


def follow(page, folder):
    """Each command's output."""
    text, outputs = (HOME / page).read_text(encoding="utf-8"), []
    for language, block in re.findall(r"^```(sh|python)\n(.*?)^```", text, re.MULTILINE | re.DOTALL):
        lines = [["sh", "-c", line] for line in RUNNABLE.findall(block)]
        for command in lines if language == "sh" else [[sys.executable, "-c", block]]:
            done = subprocess.run(
                command, cwd=folder, env=ENVIRONMENT, capture_output=True, text=True, timeout=900
            )
            assert done.returncode == 0, (command, done.stdout, done.stderr)
            outputs.append(done.stdout)
    return "".join(outputs)


def test_the_tutorial_and_the_readme(tmp_path):
    shutil.copytree(HOME / "docs", tmp_path / "docs")
    printed = follow("docs/tutorial.md", tmp_path) + (tmp_path / "tickets.csv").read_text()
    for shown in re.findall(r"```text\n(.*?)```", (HOME / "docs/tutorial.md").read_text(), re.DOTALL):
        assert shown in printed
    tags = pl.read_ndjson(tmp_path / "tags.jsonl")
    assert tags["labels"].list.len().to_list() == [3] * 5
    assert (tags["id"][0], tags["labels"][0][0]) == ("T-401", "shipping")
    assert "tickets" in (tmp_path / "results/report.html").read_text(encoding="utf-8")
    assert "T-401" in follow("docs/tagger.md", tmp_path)

    # The README starts from the same files. The stored jobs stay, which spares training again.
    (tmp_path / "config.yaml").unlink()
    shutil.rmtree(tmp_path / "results")
    assert "T-401,shipping" in follow("README.md", tmp_path)
