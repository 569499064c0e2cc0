"""Copy the results to their plain names in results/. No model and no file of the user's is ever lost."""

import json
import shutil
import time
from contextlib import ExitStack, suppress
from itertools import count
from pathlib import Path
from typing import Any

from labelgrove.stages.steps import Context, Outputs
from labelgrove.storage.atomic import staged
from labelgrove.storage.checksums import file_sha256

RESULTS = Path("results")
_RECORD = RESULTS / ".published.json"  # the hash of each published file, and of the report's model
_OUTDATED = RESULTS / "OUTDATED.txt"
OF_TAGGER = ("model.lgm", "predictions/")  # these are kept even though a run wrote them
_OLDER_REPORT = "The report and the scores are from before this model. `labelgrove run` renews them.\n"


def publish(
    context: Context, folders: list[Path], files: dict[str, Path], tagger_only: bool = False
) -> Outputs:
    """The facts are the published files' hashes, and where each file that was in the way has gone.

    With `tagger_only`, an earlier report stays, and is marked as outdated unless it describes this model.
    """
    files = files | {
        str(path.relative_to(folder)): path
        for folder in folders
        for path in folder.rglob("*")
        if path.is_file()
    }
    old, new = _published(), {name: file_sha256(path) for name, path in files.items()}
    kept = {name: old.pop(name) for name in list(old) if tagger_only and not name.startswith(OF_TAGGER)}
    described = _record().get("report_of", old.get("model.lgm")) if kept else new.get("model.lgm")
    for leftover in RESULTS.rglob(".tmp-????????????-*"):
        leftover.unlink()
    mark_outdated()
    aside, moved = _new_folder(), {}
    # All is copied before anything is replaced, so a full disk leaves the old results whole.
    with ExitStack() as renames:
        for name, source in files.items():
            shutil.copyfile(source, renames.enter_context(staged(RESULTS / name)))
        for name in old | new:
            path, found = RESULTS / name, _stamp(name)
            ours = found == old.get(name) and not name.startswith(OF_TAGGER)
            if found and found != new.get(name) and not ours and path.stat().st_size:
                (aside / name).parent.mkdir(parents=True, exist_ok=True)
                moved[str(path)] = str(path.rename(aside / name))
            elif name not in new:
                path.unlink(missing_ok=True)
    for folder in {(RESULTS / name).parent for name in old}:
        with suppress(OSError):
            folder.rmdir()
    with staged(_RECORD) as record:
        record.write_text(json.dumps({"files": kept | new, "report_of": described}))
    if described != new.get("model.lgm"):
        _OUTDATED.write_text(_OLDER_REPORT)
    else:
        _OUTDATED.unlink(missing_ok=True)
    return {"facts": (new, moved)}


def is_current(hashes: dict[str, str], tagger_only: bool = False) -> bool:
    """Does results/ hold exactly what a run published?"""
    untouched = all(_stamp(name) == stamp for name, stamp in hashes.items())
    if tagger_only:
        return untouched and hashes.items() <= _published().items() and outdated() in ("", _OLDER_REPORT)
    return untouched and hashes == _published() and not _OUTDATED.exists()


def outdated() -> str:
    """What is out of date in results/, if anything is."""
    return _OUTDATED.read_text() if _OUTDATED.exists() else ""


def mark_outdated() -> None:
    if _RECORD.exists():
        _OUTDATED.write_text("These results are those of an earlier run. The latest run has not finished.\n")


def _published() -> dict[str, str]:
    return _record().get("files", {})


def _record() -> dict[str, Any]:
    try:
        return json.loads(_RECORD.read_bytes())
    except (FileNotFoundError, ValueError):  # without a record, every file counts as the user's own
        return {}


def _stamp(name: str) -> str | None:
    path = RESULTS / name
    return "a folder" if path.is_dir() else file_sha256(path) if path.exists() else None


def _new_folder() -> Path:
    now = time.strftime("%Y-%m-%d_%H.%M.%S")
    names = (RESULTS / "earlier" / (f"{now}_{number}" if number > 1 else now) for number in count(1))
    return next(name for name in names if not name.exists())
