"""Find out whether this process was forked after Polars had started its threads. forks.py acts on that.

`import labelgrove` imports this module so that it sees every fork. It must therefore import little,
and least of all Polars.
"""

import os
import sys
from contextlib import suppress

_started = _lost = False


def lost() -> bool:
    """Was this process forked from one in which Polars had started its threads?"""
    return _lost


def _before_fork() -> None:
    global _started
    _started = _started or ("polars" in sys.modules and _running())


def _in_child() -> None:
    global _lost
    _lost = _started


def _running() -> bool:
    """Only Linux lists a process's threads by name. Elsewhere, they are taken to be running."""
    import re
    from pathlib import Path

    threads = Path("/proc/self/task")
    if not threads.is_dir():
        return True
    for thread in threads.iterdir():
        with suppress(OSError):  # the thread may have ended meanwhile
            if re.match(rb"polars-\d|tokio|async-exec", (thread / "comm").read_bytes()):
                return True
    return False


if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_before_fork, after_in_child=_in_child)
