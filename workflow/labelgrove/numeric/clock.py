"""CPU time that leaves out one-off costs, such as compiling a function, so that methods compare fairly."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

_left_out = 0.0


def now() -> float:
    return time.process_time() - _left_out


@contextmanager
def paused() -> Iterator[None]:
    global _left_out
    before, start = _left_out, time.thread_time()
    try:
        yield
    finally:
        _left_out = before + time.thread_time() - start
