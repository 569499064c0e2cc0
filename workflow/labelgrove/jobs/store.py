"""Look after the store: one run at a time, copies to and from a shared cache, and what is no longer used."""

import os
import re
import shutil
from collections.abc import Iterator
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from labelgrove.errors import LabelgroveError
from labelgrove.jobs.job import STORE
from labelgrove.storage.atomic import remove, staged
from labelgrove.storage.packing import KEY_LENGTH

KEY = f"[0-9a-f]{{{KEY_LENGTH}}}"
LATEST = Path(STORE, "latest.txt")  # the keys of the latest run


def lock_store() -> BaseFileLock:
    """The operating system frees this lock when its process dies, so a killed run never blocks the next."""
    Path(STORE).mkdir(exist_ok=True)
    lock = FileLock(Path(STORE, "lock"), thread_local=False)
    try:
        lock.acquire(timeout=2)
    except Timeout:
        raise LabelgroveError(
            f"another run is working in {Path.cwd()}. Wait for it, or use another folder."
        ) from None
    return lock


def copy_output(source: Path, target: Path) -> None:
    """Replace `target`. On one file system the files are hard links, which take no room."""

    def link_or_copy(file: str, copy: str) -> None:
        try:
            os.link(file, copy)
        except OSError:
            shutil.copyfile(file, copy)

    with staged(target) as temporary:
        shutil.copytree(source, temporary, copy_function=link_or_copy)
        remove(target)


def unused() -> Iterator[Path]:
    """What the latest run did not need, and the leftovers of killed jobs."""
    live = set(LATEST.read_text().split())
    for folder in sorted(folder for folder in Path(STORE).glob("*/") if not folder.is_symlink()):
        for path in sorted(folder.iterdir()):
            match = re.fullmatch(rf"(\.tmp-\w+-)?({KEY})(\.\w+)?", path.name)
            if match and (match[1] or match[2] not in live):
                yield path
