"""Work spread over threads, in pieces whose results do not depend on the number of threads."""

import os
import threading
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from functools import cache
from typing import Any, TypeVar

from labelgrove.numeric import clock

Item = TypeVar("Item")
Result = TypeVar("Result")

_worker = threading.local()


def count_threads(n_jobs: int | None) -> int:
    """As in scikit-learn: None is one thread, -1 is one per core that this process may use, -2 one fewer."""
    if n_jobs is None or n_jobs >= 0:
        return n_jobs or 1
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return max(1, cores + 1 + n_jobs)


def map_threads(function: Callable[[Item], Result], items: Sequence[Item], threads: int) -> list[Result]:
    """`function` may call this too. Such calls share the outermost one's threads, and take up idle ones.

    A thread works only while it holds one of the outermost call's permits, and lends it out while it waits.
    """
    if threads == 1 or len(items) < 2:
        return [function(item) for item in items]
    outer = getattr(_worker, "permits", None)
    permits, numbers, results = outer or threading.Semaphore(threads), iter(range(len(items))), {}

    def work() -> None:
        with permits:
            _worker.permits = permits
            try:
                for number in numbers:
                    results[number] = function(items[number])
            finally:
                deque(numbers, 0)  # after an error, the other threads find nothing left to do

    with ThreadPoolExecutor(threads) as pool:
        if outer:
            permits.release()
        try:
            for worker in [pool.submit(work) for _ in range(min(threads, len(items)))]:
                worker.result()
        finally:
            deque(numbers, 0)  # and so they do after Ctrl-C
            if outer:
                permits.acquire()
    return [results[number] for number in range(len(items))]


@cache
def _libraries() -> Any:
    with clock.paused():
        import scipy.linalg  # noqa: F401  # its BLAS must be loaded before it can be found
        from threadpoolctl import ThreadpoolController

        return ThreadpoolController()


def serial_blas() -> AbstractContextManager[Any]:
    """Limit BLAS to one thread, since its rounding depends on the number of threads."""
    return _libraries().limit(limits=1, user_api="blas")
