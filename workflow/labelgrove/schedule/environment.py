"""What a job's shell needs in order to find this package."""

import os
import sys
from pathlib import Path

from labelgrove.schedule.fingerprint import PACKAGE
from labelgrove.schedule.recipes import STORE


def prepare_environment(conda: bool) -> None:
    """Let `python` in a job find this package, without a path in the command, which `--cache` would hash."""
    os.environ["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    if conda:  # the link's folder holds this package alone, so that the environment's libraries are used
        link = Path(STORE, "python", "labelgrove").absolute()
        if link.resolve() != PACKAGE:
            link.parent.mkdir(parents=True, exist_ok=True)
            link.unlink(missing_ok=True)
            link.symlink_to(PACKAGE)
        os.environ["PYTHONPATH"] = str(link.parent)
