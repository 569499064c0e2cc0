"""Look after the store: one run at a time, and removing what the latest run did not use."""

import re
from collections.abc import Iterator
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from labelgrove.errors import LabelgroveError
from labelgrove.schedule.recipes import KEY, STORE
from labelgrove.storage.atomic import remove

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


def unused() -> Iterator[Path]:
    """What the latest run did not need, and leftovers of killed jobs. Manifests precede their blobs."""
    live = set(LATEST.read_text().split()) if LATEST.exists() else set()
    for manifest in (*Path(STORE).glob("split/*/split.json"), *Path(STORE).glob("plan/*/plan.json")):
        if manifest.parent.name in live:
            live.update(re.findall(KEY, manifest.read_text(encoding="utf-8")))
    folders = [folder for folder in Path(STORE).glob("*/") if not folder.is_symlink()]
    for folder in sorted(folders, key=lambda folder: (folder.name == "blobs", folder.name)):
        for path in sorted(folder.iterdir()):
            match = re.fullmatch(rf"(\.tmp-\w+-)?({KEY})(\.npz|\.json|\.log)?", path.name)
            if match and (match[1] or match[2] not in live):
                yield path


def discard(path: Path) -> None:
    """A folder is renamed first, since one that is half removed would pass for a finished output."""
    remove(path if path.name.startswith(".") else path.rename(path.with_name(f".tmp-old-{path.name}")))
