"""The Python that jobs run in: Snakemake's own, or the conda environment."""

import shlex
import sys
from pathlib import Path

import yaml

from labelgrove.jobs.job import STORE
from labelgrove.jobs.software import PACKAGE
from labelgrove.storage.atomic import staged


def python_command(conda: bool) -> str:
    """For a rule's `shell`, in which a brace is doubled."""
    if not conda:
        return shlex.quote(sys.executable).replace("{", "{{").replace("}", "}}") + " -P"
    # The link's folder holds this package alone, so that the environment's libraries are used.
    link = Path(STORE, "python", "labelgrove")
    if link.resolve() != PACKAGE:
        with staged(link, flush=False) as temporary:
            temporary.symlink_to(PACKAGE)
            link.unlink(missing_ok=True)
    return f"PYTHONPATH={link.parent}" + "${{PYTHONPATH:+:$PYTHONPATH}} python -P"


def pinned_versions(environment: Path) -> dict[str, str]:
    dependencies = yaml.safe_load(environment.read_bytes())["dependencies"]
    pins = (pin.split("==") for entry in dependencies if isinstance(entry, dict) for pin in entry["pip"])
    return {name.lower().replace("_", "-"): version for name, version in pins}
