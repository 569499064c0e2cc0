"""Work spread over threads, in pieces whose results do not depend on the number of threads."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from functools import cache
from typing import Any, TypeVar

from labelgrove.numeric import clock

Item = TypeVar("Item")
Result = TypeVar("Result")


def count_threads(n_jobs: int | None) -> int:
    """As in scikit-learn: None is one thread, -1 is one per core that this process may use, -2 one fewer."""
    if n_jobs is None or n_jobs >= 0:
        return n_jobs or 1
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return max(1, cores + 1 + n_jobs)


def map_threads(function: Callable[[Item], Result], items: Sequence[Item], threads: int) -> list[Result]:
    if threads == 1 or len(items) < 2:
        return [function(item) for item in items]
    with ThreadPoolExecutor(threads) as pool:
        return list(pool.map(function, items))


@cache
def _libraries() -> Any:
    with clock.paused():
        import scipy.linalg  # noqa: F401  # its BLAS must be loaded before it can be found
        from threadpoolctl import ThreadpoolController

        return ThreadpoolController()


def serial_blas() -> AbstractContextManager[Any]:
    """Limit BLAS to one thread, since its rounding depends on the number of threads."""
    return _libraries().limit(limits=1, user_api="blas")
