"""Tag in a forked process, such as a worker of gunicorn --preload or of multiprocessing.

Polars starts its threads once. A fork has none of them, so its first query waits for them for ever, and
Polars cannot start them again. In such a fork, taggers therefore work in a fresh process, the stand-in,
which starts on first use and ends with the fork.
"""

import io
import os
import pickle
import signal
import socket
import subprocess
import sys
import threading
import weakref
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import wraps
from inspect import isgeneratorfunction
from itertools import count
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any, TypeVar, cast

import polars as pl

from labelgrove.errors import LabelgroveError
from labelgrove.tagger import polars_threads

Method = TypeVar("Method", bound=Callable[..., Any])

_stand_ins: dict[int, "_StandIn"] = {}  # The key is a process id, since a fork's own forks inherit this.


def fork_safe(method: Method) -> Method:
    """Run a tagger's method in another process if Polars cannot work in this one."""

    @wraps(method)
    def wrapper(tagger: Any, *arguments: Any, **keywords: Any) -> Any:
        if not polars_threads.lost():
            return method(tagger, *arguments, **keywords)
        stand_in = _stand_ins.get(os.getpid())
        if stand_in is None or stand_in.connection.closed:
            stand_in = _stand_ins[os.getpid()] = _StandIn()
        keywords = {name: _sendable(value) for name, value in keywords.items()}
        call = method.__name__, [*map(_sendable, arguments)], keywords
        if isgeneratorfunction(method):
            return stand_in.batches(tagger, *call)
        return stand_in.ask("call", stand_in.number_of(tagger), *call)

    return cast(Method, wrapper)


def _sendable(value: Any) -> Any:
    return list(value) if isinstance(value, Iterator) else value


class _Pickler(pickle.Pickler):
    """Pickle Polars data one column at a time, each in one chunk. Any other way needs Polars' threads."""

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, pl.DataFrame):
            return _frame, (value.get_columns(),)
        if isinstance(value, pl.Series):
            return value.rechunk().__reduce_ex__(pickle.HIGHEST_PROTOCOL)
        return NotImplemented


def _frame(columns: list[pl.Series]) -> pl.DataFrame:
    """Rebuild a frame in one chunk, so that a pool's worker can pickle it again without Polars' threads."""
    return pl.DataFrame([column.rechunk() for column in columns])


def _send(connection: Connection, message: Any) -> None:
    _Pickler(buffer := io.BytesIO()).dump(message)
    connection.send_bytes(buffer.getbuffer())


class _StandIn:
    """The fork's end of the connection to the stand-in, which holds taggers and open files by number."""

    def __init__(self) -> None:
        # multiprocessing would refuse to start a process from a pool's worker, and would import __main__.
        ours, theirs = socket.socketpair()
        with theirs:
            command = [sys.executable, "-P", "-m", __name__, str(theirs.fileno())]
            environment = os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))}
            process = subprocess.Popen(command, pass_fds=[theirs.fileno()], env=environment)
        threading.Thread(target=process.wait, daemon=True).start()
        self.connection, self.lock, self.numbers = Connection(ours.detach()), threading.Lock(), count()
        self.taggers = weakref.WeakKeyDictionary[Any, int]()
        self.abandoned: list[int] = []  # The next request tells the stand-in to drop these numbers.

    def number_of(self, tagger: Any) -> int:
        if tagger not in self.taggers:
            self.ask("hold", number := next(self.numbers), tagger)
            self.taggers[tagger] = number
            weakref.finalize(tagger, self.abandoned.append, number)
        return self.taggers[tagger]

    def ask(self, *request: Any) -> Any:
        with self.lock:
            try:
                abandoned = [self.abandoned.pop() for _ in range(len(self.abandoned))]
                _send(self.connection, (Path.cwd(), abandoned, request))
                failed, result = self.connection.recv()
            except BaseException as error:
                self.connection.close()  # a late answer must not be taken for that of the next request
                if isinstance(error, EOFError | ConnectionError):
                    raise LabelgroveError(
                        "The process that tags for this forked one has ended. Try again, or start workers "
                        "with multiprocessing's `spawn`, or without gunicorn's --preload."
                    ) from None
                raise
        if failed:
            raise result
        return result

    def batches(self, tagger: Any, *call: Any) -> Iterator[Any]:
        number = next(self.numbers)
        try:
            self.ask("open", number, self.number_of(tagger), *call)
            while (batch := self.ask("next", number)) is not None:
                yield batch
        finally:
            self.abandoned.append(number)


def _serve(connection: Connection) -> None:
    held: dict[int, Any] = {}
    while True:
        folder, abandoned, request = connection.recv()
        for number in abandoned:
            held.pop(number, None)
        try:
            os.chdir(folder)
            result = None
            match request:
                case "hold", number, tagger:
                    held[number] = tagger
                case "call", tagger, name, arguments, keywords:
                    result = getattr(held[tagger], name)(*arguments, **keywords)
                case "open", number, tagger, name, arguments, keywords:
                    held[number] = getattr(held[tagger], name)(*arguments, **keywords)
                case "next", number:
                    result = next(held[number], None)
            _send(connection, (False, result))
        except Exception as error:
            _send(connection, (True, error))


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the fork, whose end closes the connection
    # Pickles must name `_frame` by this module's real name. The fork could not find it in `__main__`.
    from labelgrove.tagger import forks

    with suppress(EOFError, ConnectionError):
        forks._serve(Connection(int(sys.argv[1])))
