"""Start local jobs in milliseconds: each is forked from a process that has the libraries loaded.

The job's own command hands over its output streams and its folder, and waits. If that command is killed,
so is the fork. That command imports this module, which therefore imports all else inside its functions.
"""

import os
import socket
import sys

ADDRESS = "LABELGROVE_JOB_SERVER"
_address = _process = None


def delegate(arguments: list[str]) -> int | None:
    """The job's exit status, or None if there is no server to run it."""
    with socket.socket(socket.AF_UNIX) as connection:
        if ADDRESS not in os.environ or connection.connect_ex(os.environ[ADDRESS]):
            return None
        socket.send_fds(connection, [" ".join(arguments).encode()], [1, 2, os.open(".", os.O_RDONLY)])
        status = connection.recv(1)
    return status[0] if status else 137


def use() -> None:
    """Have the server run the jobs that this process starts from now on."""
    import atexit

    start()
    if _address and _process:
        os.environ[ADDRESS] = _address
        atexit.register(_process.communicate)  # wait until it has ended its jobs


def start() -> None:
    """Serve until this process ends. Jobs can connect at once, and are answered when the imports are done."""
    import atexit
    import subprocess
    import tempfile

    global _address, _process
    if _process:
        return
    folder = tempfile.mkdtemp(prefix="labelgrove-")  # only this user can reach the socket
    with socket.socket(socket.AF_UNIX) as listener:
        try:
            listener.bind(_address := f"{folder}/jobs")
        except OSError:  # the path is too long for a socket: jobs start on their own
            os.rmdir(folder)  # noqa: PTH106
            return
        listener.listen(1024)
        command = [sys.executable, "-P", "-m", __name__, str(listener.fileno())]
        _process = subprocess.Popen(command, stdin=subprocess.PIPE, pass_fds=[listener.fileno()])
    atexit.register(dismiss)


def dismiss() -> None:
    """End a server that was never used, which may still be importing. One in use ends by itself."""
    import shutil

    if _address and _process and os.environ.get(ADDRESS) != _address:
        _process.kill()
        shutil.rmtree(_address.removesuffix("/jobs"), ignore_errors=True)


if __name__ == "__main__":
    import signal

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # after Ctrl-C, it still has to end its jobs
    from labelgrove.jobs.forking import serve

    serve(socket.socket(fileno=int(sys.argv[1])))
    os._exit(0)
