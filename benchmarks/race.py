"""Run a case's entries in turn, each trial in a fresh process."""

import json
import signal
import subprocess
import sys
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.cases import Case, Entry
from benchmarks.environments import RELEASED, WORK, interpreter, variables
from benchmarks.fold import Fold
from benchmarks.trial import Figures, Job

THREAD_VARIABLES = (
    "MKL_NUM_THREADS",
    "NUMBA_NUM_THREADS",
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "POLARS_MAX_THREADS",
    "RAYON_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
)


def race(case: Case, folds: Sequence[Fold], repeats: int, limit: float) -> Iterator[Figures]:
    """One row per trial. Entries alternate, so that a slow spell of the machine falls on all of them."""
    for entry in case.entries:
        if entry.environment in (None, RELEASED):
            # Compiles the kernels for this data, which would otherwise add to one trial's time and memory.
            _run_trial(entry, case.task, folds[0], limit)
    running = list(case.entries)
    for repeat, (number, fold) in product(range(repeats), enumerate(folds)):
        for entry in list(running):
            figures = _run_trial(entry, case.task, fold, limit)
            if "stopped" in figures or "failed" in figures:
                running.remove(entry)
            yield {"entry": entry.name, "threads": entry.threads, "fold": number, "repeat": repeat} | figures


def _run_trial(entry: Entry, task: str, fold: Fold, limit: float) -> Figures:
    with TemporaryDirectory(dir=WORK) as scratch:
        job = Job(entry.adapter, entry.params, entry.threads, task, str(fold.folder), limit, scratch)
        path = Path(scratch) / "job.json"
        path.write_text(json.dumps(asdict(job)))
        process = subprocess.run(
            [interpreter(entry.environment), "-m", "benchmarks.trial", path],
            cwd=WORK.parents[1],
            env=variables(entry.environment) | dict.fromkeys(THREAD_VARIABLES, str(entry.threads)),
            capture_output=True,
            text=True,
        )
        if process.returncode in (0, -signal.SIGALRM):
            return json.loads(job.result.read_text())
    print(f"{entry.name} failed:\n{process.stderr[-2000:]}", file=sys.stderr)
    return {"failed": process.returncode}
