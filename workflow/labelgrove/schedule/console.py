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
SECONDS_BETWEEN_LINES = 20  # where the output is a file, in which a line cannot be redrawn


def _start_of(job: Job, since: float) -> float | None:
    """When a job of this run began, as near as its log can tell."""
    try:
        return changed if (changed := job.log.stat().st_mtime) >= since - 0.1 else None
    except OSError:
        return None


class Progress(threading.Thread):
    """It counts finished experiments, since the number of jobs is known only near the end."""

    def __init__(self, graph: Graph, results: Results, started: float) -> None:
        super().__init__(daemon=True)
        self.graph, self.results, self.started = graph, results, started
        self.over, self.done, self.running = threading.Event(), set[Job](), dict[Job, float]()

    def run(self) -> None:
        terminal = sys.stderr.isatty()
        while not self.over.wait(0.5 if terminal else SECONDS_BETWEEN_LINES):
            line = one_line(self.line())
            text = f"\r\x1b[K{line[: shutil.get_terminal_size().columns - 1]}" if terminal else f"{line}\n"
            print(text, end="", file=sys.stderr, flush=True)
        print("\r\x1b[K" * terminal, end="", file=sys.stderr, flush=True)

    def line(self) -> str:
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
        evaluated = f"{ready} of {len(self.results.wanted)} evaluated, " * bool(self.results.wanted)
        line = f"{minutes}:{seconds:02}  {evaluated}{len(self.done)} jobs"
        for job in sorted(self.running, key=self.running.__getitem__)[:1]:
            line += f"; for {now - self.running[job]:.0f} s: {job}"
        return line


def summary(graph: Graph, last: Job) -> str:
    """Warnings about the user's files are repeated by every run. Others are shown when their job runs."""
    lines, receipt = [], graph.receipt(last)
    for job in graph.jobs.values():
        if (job.key in graph.pending or job.stage in ("ingest", "tag")) and (own := graph.receipt(job)):
            lines += [
                f"Warning: {', '.join(job.subject.values()) or job.stage}: {text}" for text in own.warnings
            ]
    published, moved = receipt.outcomes[0].facts if receipt else ({}, {})
    lines = list(dict.fromkeys(lines))
    lines += [
        f"Kept the earlier {name} as {place}." for name, place in moved.items() if last.key in graph.pending
    ]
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
            see = f" (the traceback is in {job.log})" * ("Traceback" in log)
            found += f"Failed: {job}: {one_line(cause.strip())}{see}\n"
    return found


def not_yet_known(graph: Graph) -> str:
    if not (stages := sorted({f"`{job.stage}`" for job in graph.awaited})):
        return ""
    return f"More work is pending than is listed: it follows the {' and '.join(stages)} jobs above.\n"
