"""The manual's commands and Python blocks, run in order as a reader would."""

import os
import re
import shutil
import socket
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import polars as pl
import pytest

HOME = Path(__file__).parents[2]
ENVIRONMENT = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.defpath}"}
# The studies download data, and the profiles need a cluster.
RUNNABLE = re.compile(
    r"^(?:labelgrove|python docs/|cp |sed |curl )(?!.*(?:--study|--profile)).*", re.MULTILINE
)
TUTORIAL = (HOME / "docs/tutorial.md").read_text(encoding="utf-8")


def follow(text, folder):
    """Each command's output. A server runs, on a free port, until the text ends."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        text, outputs = text.replace("8000", str(free.getsockname()[1])), []
    options = {"cwd": folder, "env": ENVIRONMENT, "text": True}
    with ExitStack() as servers:
        for language, block in re.findall(r"^```(sh|python)\n(.*?)^```", text, re.MULTILINE | re.DOTALL):
            if block.startswith("labelgrove serve"):
                server = servers.enter_context(
                    subprocess.Popen(block.split(), stderr=subprocess.PIPE, **options)
                )
                servers.callback(server.terminate)
                assert any("startup complete" in line for line in server.stderr)
                assert any("startup complete" in line for line in server.stderr)
                continue
            lines = [["sh", "-c", line] for line in RUNNABLE.findall(block)]
            for command in lines if language == "sh" else [[sys.executable, "-c", block]]:
                done = subprocess.run(command, capture_output=True, timeout=900, **options)
                assert done.returncode == 0, (command, done.stdout, done.stderr)
                outputs.append(done.stdout)
    return "".join(outputs)


def follow_page(page, folder):
    return follow((HOME / page).read_text(encoding="utf-8"), folder)


def follow_tutorial(text, folder):
    shutil.copytree(HOME / "docs", folder / "docs")
    printed = follow(text, folder) + (folder / "tickets.csv").read_text()
    for shown in re.findall(r"```text\n(.*?)\n```", text, re.DOTALL):
        assert shown in printed
    return printed


@pytest.mark.slow
def test_the_whole_tutorial_and_the_page_on_service(tmp_path):
    assert "95% interval" in follow_tutorial(TUTORIAL, tmp_path)
    assert "fitted on 400 rows" in (tmp_path / "later.html").read_text(encoding="utf-8")
    follow_page("docs/service.md", tmp_path)
    assert "fitted on 500 rows" in (tmp_path / "later.html").read_text(encoding="utf-8")


def test_the_tutorial_and_the_readme(tmp_path):
    follow_tutorial(TUTORIAL[: TUTORIAL.index("## 7.")], tmp_path)
    tags = pl.read_ndjson(tmp_path / "tags.jsonl")
    assert tags["labels"].list.len().to_list() == [3] * 5
    assert (tags["id"][0], tags["labels"][0][0]) == ("T-401", "shipping")
    assert "tickets" in (tmp_path / "results/report.html").read_text(encoding="utf-8")
    assert "T-401" in follow_page("docs/tagger.md", tmp_path)

    # The README starts from the same files. The stored jobs stay, which spares training again.
    (tmp_path / "config.yaml").unlink()
    shutil.rmtree(tmp_path / "results")
    assert "T-401,shipping" in follow_page("README.md", tmp_path)
