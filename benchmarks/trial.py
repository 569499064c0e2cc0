"""One contestant on one fold, as a process: `python -m benchmarks.trial JOB.json`."""

import json
import resource
import signal
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from pkgutil import resolve_name
from tempfile import mkdtemp
from typing import Any

import numpy as np

from benchmarks.accuracy import f1_scores, precisions
from benchmarks.contestants import Contestant
from benchmarks.fold import Fold

Figures = dict[str, Any]

WARM_UP_ROWS, WARM_UP_LABELS = 300, 20
SINGLE_ROWS = 1000
# A sample may not reach all the code that the whole data does. A trial this short would feel the
# loading of that code, so it serves as a further warm-up and is run again.
SHORT_SECONDS = 2.0


@dataclass(frozen=True)
class Job:
    adapter: str
    params: dict[str, Any]
    threads: int
    task: str
    fold: str
    limit: float
    scratch: str

    @property
    def result(self) -> Path:
        return Path(self.scratch) / "figures.json"


class Trial:
    """`read` gives the parts of a fold, each when it is needed, so that none adds to another's peak."""

    def __init__(self, job: Job, read: Callable[[str], Any]) -> None:
        self.job, self.read = job, read
        adapter = resolve_name(f"benchmarks.contestants.{job.adapter}")
        self.contestant: Contestant = adapter(job.threads, Path(mkdtemp(dir=job.scratch)), **job.params)
        self.figures: Figures = {}

    def run(self) -> Figures:
        self._fit()
        self.figures["fit_peak_mb"] = _peak_mb()
        {"classify": self._classify, "rank": self._rank, "serve": self._serve}[self.job.task]()
        return self.figures | {"peak_mb": _peak_mb()}

    def _fit(self) -> None:
        data = self.contestant.training_data(self.read("X_train"), self.read("Y_train"))
        self._timed("fit", lambda: self.contestant.fit(*data))

    def _classify(self) -> None:
        X = self.contestant.features(self.read("X_test"))
        predicted = self._timed("predict", lambda: self.contestant.predict(X))
        self.figures |= f1_scores(predicted, self.read("Y_test"))

    def _rank(self) -> None:
        X = self.contestant.features(self.read("X_test"))
        found = self._timed("predict", lambda: self.contestant.top(X))
        self.figures |= precisions(self.contestant.ranking(found), self.read("Y_test"))

    def _serve(self) -> None:
        """Rank with the saved model, in one batch and then one row at a time."""
        self.contestant.reload()
        files = [path for path in self.contestant.saved.rglob("*") if path.is_file()]
        self.figures["model_mb"] = sum(path.stat().st_size for path in files) / 1e6
        rows = [self.contestant.features(row) for row in self.read("X_test")[:SINGLE_ROWS]]
        self.contestant.top(rows[0])  # whatever a first call builds is part of loading
        self._rank()
        self._timed("row", lambda: [self.contestant.top(row) for row in rows], calls=len(rows))

    def _timed(self, step: str, action: Callable[[], Any], calls: int = 1) -> Any:
        # The alarm ends the process even inside native code, and leaves this lower bound behind.
        bound = {f"{step}_s": self.job.limit / calls, "stopped": step}
        self.job.result.write_text(json.dumps(self.figures | bound))
        signal.setitimer(signal.ITIMER_REAL, self.job.limit)
        cpu, wall = time.process_time(), time.perf_counter()
        result = action()
        self.figures[f"{step}_s"] = (time.perf_counter() - wall) / calls
        self.figures[f"{step}_cpu_s"] = (time.process_time() - cpu) / calls
        signal.setitimer(signal.ITIMER_REAL, 0)
        return result


def _peak_mb() -> float:
    """The process's largest resident size so far, with its imports and its input."""
    if sys.platform == "darwin":
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
    # On Linux, ru_maxrss would start at the parent's size.
    return int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) * 1024 / 1e6


def _sample(fold: Fold) -> dict[str, Any]:
    X, Y = fold.read("X_train")[:WARM_UP_ROWS], fold.read("Y_train")[:WARM_UP_ROWS]
    Y = Y[:, np.sort(np.argsort(-Y.getnnz(axis=0))[:WARM_UP_LABELS])]
    return {"X_train": X, "Y_train": Y, "X_test": X[:10], "Y_test": Y[:10]}


def main(job: Job) -> None:
    fold = Fold(Path(job.fold))
    Trial(replace(job, limit=0), _sample(fold).__getitem__).run()
    figures = Trial(job, fold.read).run()
    if figures["fit_s"] < SHORT_SECONDS:
        peaks = {name: figures[name] for name in ("fit_peak_mb", "peak_mb")}
        figures = Trial(job, fold.read).run() | peaks
    job.result.write_text(json.dumps(figures))


if __name__ == "__main__":
    main(Job(**json.loads(Path(sys.argv[1]).read_text())))
