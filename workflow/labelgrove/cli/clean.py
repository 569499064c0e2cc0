"""`labelgrove clean`: free the space of old keyed outputs."""

import os
from argparse import Namespace
from pathlib import Path

from labelgrove.errors import LabelgroveError
from labelgrove.jobs.store import LATEST, lock_store, unused
from labelgrove.storage.atomic import remove


def main(arguments: Namespace) -> None:
    os.chdir(arguments.directory)
    if not LATEST.exists():
        raise LabelgroveError(f"The workflow has not run in {Path.cwd()}.")
    lock, sizes = lock_store(), []
    for path in list(unused()):
        sizes.append(sum(file.lstat().st_size for file in (path, *path.rglob("*"))))
        print(f"{sizes[-1] / 1e6:9.2f} MB  {path}")
        if not arguments.dry_run:
            remove(path)
    lock.release()
    done = "Would remove" if arguments.dry_run else "Removed"
    print(f"{done} {len(sizes)} outputs, {sum(sizes) / 1e6:,.1f} MB.")
