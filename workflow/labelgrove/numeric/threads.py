"""Work spread over threads, in pieces whose results do not depend on the number of threads."""

import os
import threading
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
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

    The first error, or Ctrl-C, ends all of these calls as soon as the items that have begun are done.
    """
    if threads == 1 or len(items) < 2:
        return [function(item) for item in items]
    call = _Call(function, items)
    if team := getattr(_worker, "team", None):
        team.join_in(call)
    else:
        _Team(threads).lead(call)
    return [call.results[number] for number in range(len(items))]


@dataclass(eq=False)
class _Call:
    function: Callable[[Any], Any]
    items: Sequence[Any]
    begun: int = 0
    results: dict[int, Any] = field(default_factory=dict)

    @property
    def is_done(self) -> bool:
        return len(self.results) == len(self.items)


class _Team:
    """Some threads. Each works on the call that it waits for, or if that has no item left, on later ones."""

    def __init__(self, size: int) -> None:
        self.size, self.changed = size, threading.Condition()
        self.calls: list[_Call] = []  # the unfinished ones, from the outermost on
        self.members: list[threading.Thread] = []
        self.error: BaseException | None = None

    def lead(self, call: _Call) -> None:
        """The outermost caller only waits, since Numba would turn its Ctrl-C into another error."""
        try:
            self._offer(call)
            with self.changed:
                self.changed.wait_for(lambda: self.error or call.is_done)
        except BaseException as error:
            self._fail(error)
        for member in self.members:
            member.join()
        if self.error:
            raise self.error

    def join_in(self, call: _Call) -> None:
        self._offer(call)
        self._work(call)
        if self.error:
            raise self.error
        with self.changed:
            self.calls.remove(call)

    def _offer(self, call: _Call) -> None:
        with self.changed:
            self.calls.append(call)
            self.changed.notify_all()
            for _ in range(min(self.size - len(self.members), len(call.items))):
                (member := threading.Thread(target=self._work, args=self.calls[:1])).start()
                self.members.append(member)

    def _fail(self, error: BaseException) -> None:
        with self.changed:
            self.error = self.error or error
            self.changed.notify_all()

    def _work(self, awaited: _Call) -> None:
        _worker.team = self
        try:
            while taken := self._take(awaited):
                call, number = taken
                call.results[number] = call.function(call.items[number])
                if call.is_done:
                    with self.changed:
                        self.changed.notify_all()
        except BaseException as error:
            self._fail(error)

    def _take(self, awaited: _Call) -> tuple[_Call, int] | None:
        """A call and the number of its next item, or None once there is nothing more to wait for."""
        with self.changed:
            while not self.error and not awaited.is_done:
                for call in self.calls[self.calls.index(awaited) :]:
                    if call.begun < len(call.items):
                        call.begun += 1
                        return call, call.begun - 1
                self.changed.wait()
        return None


@cache
def _libraries() -> Any:
    with clock.paused():
        import scipy.linalg  # noqa: F401  # its BLAS must be loaded before it can be found
        from threadpoolctl import ThreadpoolController

        return ThreadpoolController()


def serial_blas() -> AbstractContextManager[Any]:
    """Limit BLAS to one thread, since its rounding depends on the number of threads."""
    return _libraries().limit(limits=1, user_api="blas")
