"""Hashes of data, and of the code that a stage runs."""

import hashlib
import json
import re
from collections.abc import Callable
from functools import cache
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path
from typing import Any

PACKAGE = Path(__file__).resolve().parents[1]
KEY_LENGTH = 24

# Import name -> distribution, for the libraries whose version can change a result.
LIBRARIES = {
    "arff": "liac-arff",
    "duckdb": "duckdb",
    "jinja2": "jinja2",
    "matplotlib": "matplotlib",
    "numba": "numba",
    "numpy": "numpy",
    "polars": "polars",
    "scipy": "scipy",
    "sklearn": "scikit-learn",
}
_IMPORT = re.compile(r"^ *(?:import ([\w.]+)|from ([\w.]+) import (\([^)]*\)|.*))", re.MULTILINE)


def digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True, default=str).encode()).hexdigest()[:KEY_LENGTH]


def file_sha256(path: str | Path) -> str:
    with Path(path).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@cache
def _module(name: str) -> tuple[str, list[str]]:
    """A module's hash, with the SQL and templates beside it, and the names that it imports."""
    stem = PACKAGE.parent.joinpath(*name.split("."))
    path = stem / "__init__.py" if stem.is_dir() else stem.with_suffix(".py")
    if not name.startswith("labelgrove.") or not path.is_file():
        return "", []
    source = path.read_text(encoding="utf-8")
    imported = []
    for whole, origin, names in _IMPORT.findall(source):
        imported += [whole or origin, *(f"{origin}.{part}" for part in re.findall(r"\w+", names))]
    return digest([source, _resources(path.parent) if path.parent != PACKAGE else ""]), imported


@cache
def _resources(folder: Path) -> str:
    files = (
        path for path in folder.rglob("*") if path.suffix in (".sql", ".html", ".css", ".js", ".mplstyle")
    )
    return digest({str(path.relative_to(folder)): file_sha256(path) for path in files})


@cache
def _imports(stage: str) -> dict[str, str]:
    found, waiting = {}, [f"labelgrove.jobs.{stage}"]
    while waiting:
        if (name := waiting.pop()) not in found:
            found[name], imported = _module(name)
            waiting += imported
    return found


installed_version = cache(metadata.version)


@cache
def software_hash(stage: str, version: Callable[[str], str] = installed_version) -> str:
    """It covers every module that the stage imports, directly or not, and those libraries' versions."""
    used = {name.partition(".")[0] for name in _imports(stage)}
    return digest(
        [_imports(stage), [version(library) for name, library in LIBRARIES.items() if name in used]]
    )


@cache
def learner_hash(learner: str) -> str:
    """For a class named by its import path: the Python source of its package, which may be the user's own."""
    top = learner.replace(":", ".").partition(".")[0]
    spec = find_spec(top) if top != learner and top not in LIBRARIES else None
    if spec is None:
        return ""
    files = [path for folder in spec.submodule_search_locations or [] for path in Path(folder).rglob("*.py")]
    return digest(sorted(map(file_sha256, files or [Path(str(spec.origin))])))
