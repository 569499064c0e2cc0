"""Which code a job depends on: this package's folders and libraries, and whatever of the user's it loads."""

import os
import sys
import sysconfig
import time
from collections.abc import Callable
from functools import cache
from importlib import metadata
from importlib.machinery import PathFinder
from pathlib import Path
from typing import NamedTuple

from labelgrove.errors import LabelgroveError
from labelgrove.storage.checksums import file_sha256, folder_sha256
from labelgrove.storage.packing import digest

PACKAGE = Path(__file__).resolve().parents[1]
_IMPORTED_AT = time.time()
FITTING = ("view", "plan", "membership", "train", "route", "candidate", "compare", "tune")

# Imports point one way, so the package is a stack of layers: (source, libraries, the stages that end here).
# A stage's key covers its own layer and all those before it.
LAYERS = [
    ("errors.py numeric storage stages jobs", "numpy scipy numba duckdb", ()),
    ("ingest", "polars liac-arff python-calamine", ("generate", "ingest")),
    ("split features evaluate/truth.py", "", ("split", "shard", "features")),
    ("plan membership train combine tune methods", "scikit-learn", FITTING),
    ("evaluate report/measures.py", "", ("predict", "evaluate", "choose")),
    ("tagger report/escape.py __init__.py", "skops", ("save", "tag")),
    ("report", "jinja2 matplotlib", ("collect", "report", "publish")),
]
# Encoding takes so long that its key covers only what it runs.
ENCODING = (
    "stages/encode.py features/encoder.py features/shards.py",
    "sentence-transformers transformers",
    ("encode",),
)
LIBRARIES = [library for _, libraries, _ in LAYERS for library in libraries.split()]
installed_version = cache(metadata.version)


@cache
def _source_hash(name: str) -> object:
    return folder_sha256(PACKAGE / name) if (PACKAGE / name).is_dir() else file_sha256(PACKAGE / name)


@cache
def software_hash(stage: str, version: Callable[[str], str] = installed_version) -> str:
    """A download is checked against its own hash, so no layer lists `fetch`, and no edit repeats it."""
    covered: list[object] = []
    for sources, libraries, stages in [ENCODING] if stage == "encode" else LAYERS:
        covered += [*map(_source_hash, sources.split()), *map(version, libraries.split())]
        if stage in stages:
            return digest(covered)
    return ""


def software_now(stage: str) -> str:
    """A forked job inherits the hashes from the start of the run, so they are renewed if a file changed."""
    paths = [sysconfig.get_path("purelib")]
    for folder, folders, files in os.walk(PACKAGE):
        folders[:] = set(folders) - {"__pycache__"}
        paths += [folder, *(f"{folder}/{file}" for file in files)]
    if max(map(os.path.getctime, paths)) > _IMPORTED_AT - 1:
        for remembered in (_source_hash, software_hash, installed_version):
            remembered.cache_clear()
    return software_hash(stage)


class Loaded(NamedTuple):
    """A package and its version, or one of the user's modules with its file and that file's hash."""

    name: str
    file: str | None
    state: str


installed_packages = cache(metadata.packages_distributions)


def loaded_code(since: float) -> set[Loaded]:
    """All that this process has imported, apart from Python's own modules and labelgrove's."""
    found = set()
    for name, module in list(sys.modules.items()):
        file, top = getattr(module, "__dict__", {}).get("__file__"), name.partition(".")[0]
        if not file or file.startswith(f"{PACKAGE}/") or top in ("labelgrove", "__main__", "__mp_main__"):
            continue
        if _is_installed(file) and top in installed_packages():
            found |= {
                Loaded(package, None, installed_version(package)) for package in installed_packages()[top]
            }
            continue
        in_python = file.startswith(sysconfig.get_path("stdlib")) and not _is_installed(file)
        if not in_python and Path(file).is_file():
            if since < Path(file).stat().st_ctime:
                raise LabelgroveError(f"{file} changed during the run. Run again.")
            found.add(Loaded(name, file, file_sha256(file)))
    return found


def state_now(loaded: Loaded) -> str | None:
    """What a job would find in the place of `loaded` now. Nothing is imported for this."""
    try:
        if loaded.file is None:
            return installed_version(loaded.name)
        return file_sha256(loaded.file if _is_installed(loaded.file) else _find(loaded.name) or loaded.file)
    except (OSError, metadata.PackageNotFoundError):
        return None


def _is_installed(file: str) -> bool:
    return not {"site-packages", "dist-packages"}.isdisjoint(Path(file).parts)


def _find(name: str) -> str | None:
    """A module is looked for by its name, since the working directory may have been copied or moved."""
    folders, origin = sys.path, None
    for part in name.split("."):
        if not (spec := PathFinder.find_spec(part, folders)):
            return None
        # `spec.submodule_search_locations` would fail for a namespace package whose parent is not imported.
        origin, folders = spec.origin, [str(Path(folder, part)) for folder in folders]
    return origin
