"""The `compiled` decorator: Numba compiles a function once, caches it safely, and runs it without the GIL.

Numba notices edits only in a function's own file. So the cache is also filed by `lanes`, and by each file
from which that file imports a compiled function by name. Do not use a constant from any other file.
"""

import hashlib
import os
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numba
from filelock import FileLock
from llvmlite.binding import get_host_cpu_features, get_host_cpu_name
from numba.core.caching import UserWideCacheLocator
from numba.core.compiler_lock import global_compiler_lock
from numba.core.dispatcher import Dispatcher
from platformdirs import user_cache_path

from labelgrove.numeric import clock

_functions: list[Any] = []
_source_hashes: dict[str, str] = {}  # by file


@cache
def _cache_folder() -> Path | None:
    """A folder for this kind of CPU, so that the nodes of a cluster can share a file system."""
    cpu = numba.config.CPU_NAME or get_host_cpu_name() + get_host_cpu_features().flatten()
    shared_source = Path(__file__).read_bytes() + Path(__file__).with_name("lanes.py").read_bytes()
    name = hashlib.sha256(f"{cpu} {numba.__version__}".encode() + shared_source).hexdigest()[:16]
    folder = Path(numba.config.CACHE_DIR or user_cache_path("labelgrove")) / f"compiled-{name}"
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError:
        return None
    return folder if os.access(folder, os.W_OK) else None


class _Locator(UserWideCacheLocator):
    """Subfolders are named by the source's hash, so that all installs and versions can share the cache."""

    def get_cache_path(self) -> str:
        return f"{_cache_folder()}/{_source_hashes[self._py_file]}"


def compiled(function: Callable[..., Any]) -> Any:
    """Compile `function` on its first call. With no writable cache, each process compiles it again."""
    dispatcher = numba.njit(function, nogil=True, error_model="numpy", no_cfunc_wrapper=True)
    folder = _cache_folder()
    if folder is None:
        return dispatcher

    if (file := function.__code__.co_filename) not in _source_hashes:
        imported = (one.py_func for one in function.__globals__.values() if isinstance(one, Dispatcher))
        others = sorted({_source_hashes.get(one.__code__.co_filename, "") for one in imported})
        _source_hashes[file] = hashlib.sha256(Path(file).read_bytes() + "".join(others).encode()).hexdigest()[
            :16
        ]
    usual, numba.config.CACHE_LOCATOR_CLASSES = numba.config.CACHE_LOCATOR_CLASSES, f"{__name__}._Locator"
    dispatcher.enable_caching()
    numba.config.CACHE_LOCATOR_CLASSES = usual
    load_or_compile = dispatcher.compile

    def compile_once(signature: Any) -> Any:
        with global_compiler_lock, clock.paused():
            dispatcher.targetctx.refresh()
            # Jobs that start together wait for the first one's result instead of all compiling.
            with FileLock(folder / f"{function.__name__}.lock"):
                return load_or_compile(signature)

    dispatcher.compile = compile_once
    _functions.append(dispatcher)
    return dispatcher


def load_cached() -> None:
    """Load the machine code that earlier processes left for the functions imported so far."""
    for dispatcher in _functions:
        dispatcher.targetctx.refresh()
        for signature, *_ in dispatcher._cache._cache_file._load_index():
            dispatcher.compile(signature)
