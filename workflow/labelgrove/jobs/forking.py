"""The job server's own process: it loads the libraries once, and then forks for each job that connects."""

import gc
import os
import select
import shutil
import signal
import socket
import sys
import threading
from pathlib import Path

from labelgrove.jobs import preloading
from labelgrove.jobs.runner import run_job


def serve(listener: socket.socket) -> None:
    gc.disable()  # the imports leave little garbage, and a fork's collections would copy every page
    preloading.for_most_jobs()
    gc.freeze()
    gc.enable()
    children: set[int] = set()
    # Standard input closes when Snakemake ends, however it ends.
    while sys.stdin not in select.select([listener, sys.stdin], [], [])[0]:
        with listener.accept()[0] as connection:
            message, files, *_ = socket.recv_fds(connection, 1024, 3)
            if not files:  # the command was killed before it had spoken
                continue
            (*streams, folder), arguments = files, message.decode().split()
            os.fchdir(folder)
            with preloading.around(arguments[0]):
                if not (child := os.fork()):
                    listener.close()
                    _work(connection, arguments, streams)
                for file in files:
                    os.close(file)
                connection.close()
            children = {pid for pid in children if not os.waitpid(pid, os.WNOHANG)[0]} | {child}
    for pid in children:
        os.kill(pid, signal.SIGKILL)
        os.waitpid(pid, 0)
    shutil.rmtree(Path(listener.getsockname()).parent, ignore_errors=True)


def _work(connection: socket.socket, arguments: list[str], streams: list[int]) -> None:
    def die_with_command() -> None:
        try:
            connection.recv(1)
        finally:
            os._exit(1)

    try:
        for stream, number in zip(streams, (1, 2), strict=True):
            os.dup2(stream, number)
        threading.Thread(target=die_with_command, daemon=True).start()
        connection.send(bytes([run_job(*arguments)]))
    finally:
        os._exit(0)
