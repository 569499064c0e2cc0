"""Files and folders that appear whole or not at all, even if the power fails."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


def remove(path: Path) -> None:
    """A folder is renamed first, since one that is half removed would pass for a whole one."""
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path if path.name.startswith(".tmp-") else path.rename(_temporary(path)))
    else:
        path.unlink(missing_ok=True)


@contextmanager
def staged(path: Path, flush: bool = True) -> Iterator[Path]:
    """A name to write to, which becomes `path` on success. A folder that is already there stays."""
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = _temporary(path)
    try:
        yield temporary
        for file in [temporary, *temporary.rglob("*")] if flush else []:
            if file.is_file():
                with file.open("rb") as written:
                    os.fsync(written.fileno())
        if not (temporary.is_dir() and path.is_dir() and any(path.iterdir())):
            temporary.replace(path)
    finally:
        remove(temporary)


def _temporary(path: Path) -> Path:
    return path.with_name(f".tmp-{secrets.token_hex(6)}-{path.name}")
