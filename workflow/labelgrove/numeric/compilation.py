"""The `compiled` decorator: Numba compiles a function once, caches it safely, and runs it without the GIL.

Numba notices edits only in a function's own file. So a compiled function may call only those of its own
file, of `lanes` and of `shuffling`.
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
from platformdirs import user_cache_path

from labelgrove.numeric import clock

_functions: list[Any] = []


@cache
def _cache_folder() -> Path | None:
    """A folder for this kind of CPU, so that the nodes of a cluster can share a file system."""
    cpu = numba.config.CPU_NAME or get_host_cpu_name() + get_host_cpu_features().flatten()
    shared = ("compilation.py", "lanes.py", "shuffling.py")
    shared_source = b"".join(Path(__file__).with_name(name).read_bytes() for name in shared)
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
        return f"{_cache_folder()}/{hashlib.sha256(Path(self._py_file).read_bytes()).hexdigest()[:16]}"


def compiled(function: Callable[..., Any]) -> Any:
    """Compile `function` on its first call. With no writable cache, each process compiles it again."""
    dispatcher = numba.njit(function, nogil=True, error_model="numpy")
    folder = _cache_folder()
    if folder is None:
        return dispatcher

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
