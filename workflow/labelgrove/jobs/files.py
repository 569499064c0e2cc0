"""The files that pass between jobs: blobs named by their content, and Parquet tables."""

import hashlib
import io
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from labelgrove.numeric import clock
from labelgrove.schedule.fingerprint import KEY_LENGTH
from labelgrove.schedule.recipes import BLOBS
from labelgrove.storage import archive
from labelgrove.storage.atomic import staged
from labelgrove.storage.sql import Table, connect


def put(value: Any) -> str:
    """Store `value`. Its readers are keyed by this path, so they outlive edits that leave it the same."""
    content = io.BytesIO()
    archive.dump(value, content)
    path = Path(BLOBS, hashlib.sha256(content.getbuffer()).hexdigest()[:KEY_LENGTH] + ".npz")
    if not path.exists():
        with staged(path) as temporary:
            temporary.write_bytes(content.getbuffer())
    return str(path)


@lru_cache(8)
def get(path: str) -> Any:
    with clock.paused():
        return archive.load(path, trusted=None)


def item(path: str, position: int) -> dict[str, Any]:
    """One part's `value` in a job's output, and the CPU `seconds` that it took."""
    return get(path)[position]


def write_table(path: Path, *parts: Table) -> None:
    if parts:
        columns = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
        with connect({"columns": columns}) as connection:
            connection.table("columns").write_parquet(str(path))


def read_table(path: Path, **equal: int) -> dict[str, Any]:
    with connect({}) as connection:
        rows = connection.read_parquet(str(path))
        for name, value in equal.items():
            rows = rows.filter(f"{name} = {value:d}")
        return rows.fetchnumpy()


def of_trial(trial: dict[str, Any], columns: dict[str, Any]) -> dict[str, np.ndarray]:
    """`columns`, after the trial's repeat and fold."""
    arrays = {name: np.atleast_1d(values) for name, values in columns.items()}
    length = len(next(iter(arrays.values())))
    return {name: np.full(length, trial[name], np.int32) for name in ("repeat", "fold")} | arrays
