"""What a run tells its user: its progress, and at its end its results or its failures."""

import shutil
import sys
import threading
import time
from pathlib import Path

from labelgrove.jobs.job import Job
from labelgrove.report.escape import one_line
from labelgrove.schedule.graph import Graph
from labelgrove.schedule.results import Results
from labelgrove.stages.publish import RESULTS, outdated

DEMO_NOTICE = (
    "No config names any `datasets`, so this is the demo, on synthetic data.\n"
    "For your own data, run `labelgrove init FILE` first, or give --configfile."
)
# In a log file the progress line cannot be redrawn, so a new one is printed this often.
SECONDS_BETWEEN_LINES = 20
_CLEAR_LINE = "\r\x1b[K"


def _start_of(job: Job, since: float) -> float | None:
    """The time at which the job's log was last written, or None if that was before the run began."""
    try:
        return changed if (changed := job.log.stat().st_mtime) >= since - 0.1 else None
    except OSError:
        return None


class Progress(threading.Thread):
    """Print a line of progress until `over` is set.

    The line counts finished evaluations, since the total number of jobs is known only near the end.
    """

    def __init__(self, graph: Graph, results: Results, started: float) -> None:
        super().__init__(daemon=True)
        self.graph, self.results, self.started = graph, results, started
        self.over, self.done, self.running = threading.Event(), set[Job](), dict[Job, float]()

    def run(self) -> None:
        terminal = sys.stderr.isatty()
        while not self.over.wait(0.5 if terminal else SECONDS_BETWEEN_LINES):
            line = one_line(self.line())
            text = _CLEAR_LINE + line[: shutil.get_terminal_size().columns - 1] if terminal else f"{line}\n"
            print(text, end="", file=sys.stderr, flush=True)
        if terminal:
            print(_CLEAR_LINE, end="", file=sys.stderr, flush=True)

    def line(self) -> str:
        # Snakemake's thread adds to `pending` and `last_steps` meanwhile, so copies of them are read.
        pending = set(self.graph.pending.copy().values())
        for job in pending - self.done:
            if Path(job.output).exists():
                self.done.add(job)
                self.running.pop(job, None)
            elif start := _start_of(job, self.started):
                self.running.setdefault(job, start)
        unfinished, now = pending - self.done, time.time()
        ready = sum(
            unfinished.isdisjoint(s.job for s in steps) for steps in self.results.last_steps.copy().values()
        )
        minutes, seconds = divmod(int(now - self.started), 60)
        evaluated = f"{ready} of {len(self.results.wanted)} evaluated, " if self.results.wanted else ""
        line = f"{minutes}:{seconds:02}  {evaluated}{len(self.done)} jobs"
        if self.running:
            longest = min(self.running, key=self.running.__getitem__)
            line += f"; for {now - self.running[longest]:.0f} s: {longest}"
        return line


def summary(graph: Graph, last: Job) -> str:
    """The text that ends a successful run: its warnings, its scores, and where its results are."""
    lines, receipt = _warnings(graph), graph.receipt(last)
    published, moved = receipt.outcomes[0].facts if receipt else ({}, {})
    if last.key in graph.pending:
        lines += [f"Kept the earlier {name} as {place}." for name, place in moved.items()]
    folder = RESULTS.absolute()
    if "report.html" in published:
        lines += [
            "",
            (folder / "summary.txt").read_text(encoding="utf-8"),
            f"Report: {folder / 'report.html'}",
        ]
    lines += outdated().splitlines()
    for caption, start in (("Model: ", "model.lgm"), ("Tags:  ", "predictions/")):
        lines += [f"{caption} {folder / name}" for name in published if name.startswith(start)]
    return "\n".join(lines)


def _warnings(graph: Graph) -> list[str]:
    """Warnings about the user's files are repeated by every run. Others are shown when their job runs."""
    lines = []
    for job in graph.jobs.values():
        if (job.key in graph.pending or job.stage in ("ingest", "tag")) and (receipt := graph.receipt(job)):
            subject = ", ".join(job.subject.values()) or job.stage
            lines += [f"Warning: {subject}: {text}" for text in receipt.warnings]
    return list(dict.fromkeys(lines))


def failures(graph: Graph, started: float) -> str:
    """The error of each job that this run began and that left no output."""
    found = ""
    for job in graph.jobs.values():
        if _start_of(job, started) and not Path(job.output).exists():
            log = "\n" + job.log.read_text(encoding="utf-8", errors="replace")
            _, told, cause = log.rpartition("\nError: ")
            if not told:
                stopped = "it was stopped from outside, as happens when memory or time runs out."
                cause = log.strip().rpartition("\n")[2] if "Traceback" in log else stopped
            see = f" (the traceback is in {job.log})" if "Traceback" in log else ""
            found += f"Failed: {job}: {one_line(cause.strip())}{see}\n"
    return found


def not_yet_known(graph: Graph) -> str:
    """The note that ends a dry run if unfinished checkpoints hide some of the jobs."""
    if not (stages := sorted({f"`{job.stage}`" for job in graph.awaited})):
        return ""
    return f"More work is pending than is listed: it follows the {' and '.join(stages)} jobs above.\n"
