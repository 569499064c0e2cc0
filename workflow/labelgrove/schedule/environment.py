"""The Python that jobs run in: Snakemake's own, or the conda environment."""

import os
import sys
from pathlib import Path

import yaml

from labelgrove.schedule.fingerprint import PACKAGE
from labelgrove.schedule.recipes import STORE
from labelgrove.storage.atomic import staged

_PYTHON = "python -P -m labelgrove.jobs"


def job_command(conda: bool) -> str:
    """Let `python` in a job find this package, with no absolute path, which `--cache` would hash."""
    if not conda:
        os.environ["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        return _PYTHON
    # The link's folder holds this package alone, so that the environment's libraries are used.
    link = Path(STORE, "python", "labelgrove")
    if link.resolve() != PACKAGE:
        with staged(link) as temporary:
            temporary.symlink_to(PACKAGE)
            link.unlink(missing_ok=True)
    return f"PYTHONPATH={link.parent} {_PYTHON}"


def pinned_versions(environment: Path) -> dict[str, str]:
    dependencies = yaml.safe_load(environment.read_bytes())["dependencies"]
    return dict(pin.split("==") for entry in dependencies if isinstance(entry, dict) for pin in entry["pip"])
