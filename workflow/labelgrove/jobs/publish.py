"""Copy the keyed results to their plain names in results/, touching no file of the user's own."""

import json
import shutil
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from labelgrove.schedule.fingerprint import file_sha256
from labelgrove.schedule.recipes import Recipe
from labelgrove.storage.atomic import staged

if TYPE_CHECKING:
    from labelgrove.jobs.runner import Job

RESULTS = Path("results")
_RECORD = RESULTS / ".published.json"
_OUTDATED = RESULTS / "OUTDATED.txt"


def run(job: "Job", folders: list[str], files: dict[str, str]) -> None:
    files = files | {
        str(path.relative_to(folder)): str(path)
        for folder in folders
        for path in Path(folder).rglob("*")
        if path.is_file() and not path.name.startswith(".")
    }
    for leftover in RESULTS.rglob(".tmp-????????????-*"):
        leftover.unlink()
    mark_outdated()
    # All is copied before anything is replaced, so a full disk leaves the old results whole.
    with ExitStack() as renames:
        for name, source in files.items():
            shutil.copyfile(source, renames.enter_context(staged(RESULTS / name)))
        old = _record()["files"]
        _write_record("", dict.fromkeys([*old, *files]))
        for name in old:
            (RESULTS / name).unlink(missing_ok=True)
    for folder in {(RESULTS / name).parent for name in old}:
        with suppress(OSError):
            folder.rmdir()
    _write_record(job.recipe.key, {name: _stamp(name) for name in files})
    _OUTDATED.unlink(missing_ok=True)
    (job.output / "published.txt").write_text("\n".join(files), encoding="utf-8")


def is_current(recipe: Recipe) -> bool:
    record = _record()
    untouched = all(_stamp(name) == stamp for name, stamp in record["files"].items())
    return record["key"] == recipe.key and untouched and not _OUTDATED.exists()


def published_names() -> list[str]:
    return sorted(_record()["files"])


def mark_outdated() -> None:
    if _RECORD.exists():
        _OUTDATED.write_text("These results are those of an earlier run. The latest run has not finished.\n")


def _record() -> dict:
    return json.loads(_RECORD.read_text()) if _RECORD.exists() else {"key": "", "files": {}}


def _write_record(key: str, files: dict) -> None:
    with staged(_RECORD) as temporary:
        temporary.write_text(json.dumps({"key": key, "files": files}))


def _stamp(name: str) -> str | None:
    path = RESULTS / name
    return file_sha256(path) if path.exists() else None
