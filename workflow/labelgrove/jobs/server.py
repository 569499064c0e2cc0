"""Start local jobs in milliseconds: each is forked from a process that has the libraries loaded.

The job's own command hands over its output streams and waits. If that command is killed, so is the fork.
"""

import os
import socket
import sys
from pathlib import Path

ADDRESS = "LABELGROVE_JOB_SERVER"


def delegate(arguments: list[str]) -> int | None:
    """The job's exit status, or None if there is no server to run it."""
    with socket.socket(socket.AF_UNIX) as connection:
        if ADDRESS not in os.environ or connection.connect_ex(os.environ[ADDRESS]):
            return None
        socket.send_fds(connection, [" ".join(arguments).encode()], [1, 2])
        status = connection.recv(1)
    return status[0] if status else 137


def start(outside_code: bool) -> None:
    """Serve until this process ends. Jobs can connect at once, and are answered when the imports are done."""
    import atexit
    import subprocess
    import tempfile

    folder = Path(tempfile.mkdtemp(prefix="labelgrove-"))  # only this user can reach the socket
    with socket.socket(socket.AF_UNIX) as listener:
        try:
            listener.bind(f"{folder}/jobs")
        except OSError:  # the path is too long for a socket: jobs start on their own
            folder.rmdir()
            return
        listener.listen(1024)
        command = [sys.executable, "-P", "-m", __name__, str(listener.fileno()), str(int(outside_code))]
        process = subprocess.Popen(command, stdin=subprocess.PIPE, pass_fds=[listener.fileno()])
    os.environ[ADDRESS] = f"{folder}/jobs"
    atexit.register(process.communicate)


def _serve(listener: socket.socket, outside_code: bool) -> None:
    import select
    import shutil
    import signal

    from labelgrove.jobs.runner import preload

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    preload(outside_code)
    children: set[int] = set()
    # Standard input closes when Snakemake ends, however it ends.
    while sys.stdin not in select.select([listener, sys.stdin], [], [])[0]:
        with listener.accept()[0] as connection:
            if not (child := os.fork()):
                listener.close()
                _work(connection)
            children = {pid for pid in children if not os.waitpid(pid, os.WNOHANG)[0]} | {child}
    for pid in children:
        os.kill(pid, signal.SIGKILL)
        os.waitpid(pid, 0)
    shutil.rmtree(Path(listener.getsockname()).parent)


def _work(connection: socket.socket) -> None:
    import threading

    from labelgrove.jobs.runner import run_job

    def die_with_command() -> None:
        try:
            connection.recv(1)
        finally:
            os._exit(1)

    try:
        arguments, streams, *_ = socket.recv_fds(connection, 1024, 2)
        for stream, number in zip(streams, (1, 2), strict=True):
            os.dup2(stream, number)
        threading.Thread(target=die_with_command, daemon=True).start()
        connection.send(bytes([run_job(*arguments.decode().split())]))
    finally:
        os._exit(0)


if __name__ == "__main__":
    _serve(socket.socket(fileno=int(sys.argv[1])), sys.argv[2] == "1")
    os._exit(0)
