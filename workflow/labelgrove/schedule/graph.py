"""The jobs of one run, and which of them must run.

An output is named by its key, so one that exists is current, whatever its time. It is made again only if
it is damaged, or if outside code that went into it has changed.
"""

from collections.abc import Collection, Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path

from labelgrove.jobs.job import Job, Receipt
from labelgrove.jobs.software import Loaded, installed_version, software_hash, state_now
from labelgrove.jobs.store import copy_output
from labelgrove.schedule.branch import Output, Step, UserFile
from labelgrove.storage.atomic import remove

CACHED = ("encode", "train", "route", "candidate", "tune")  # the stages that --cache shares


class Graph:
    def __init__(self, units_per_job: int | str, module_folders: list[str], pins: dict[str, str]) -> None:
        self.units_per_job, self.module_folders = units_per_job, module_folders
        self.pins = pins  # the libraries' versions, where jobs have an environment of their own
        self.mode = "draw"  # or "dry", or "run"; only a run writes to the store
        self.cache: Path | None = None  # the shared one
        self.forced: tuple[str, ...] = ()  # how the outputs begin that --forcerun or --forceall asks for
        self.on_cluster = False
        self.jobs: dict[str, Job] = {}
        self.pending: dict[str, Job] = {}  # those that must run, whether or not they have by now
        self.awaited: set[Job] = set()  # the checkpoints that hide further jobs
        self._steps: dict[str, list[Step]] = {}
        self._receipts: dict[str, Receipt] = {}
        self._demanded: set[tuple[str, bool]] = set()
        self._is_forced = cache(self._follows_forced)
        self._state_now = cache(state_now)

    def version(self, library: str) -> str:
        return self.pins.get(library) or installed_version(library)

    def software(self, stage: str) -> str:
        return software_hash(stage, self.version)

    def add(self, job: Job, steps: list[Step]) -> None:
        """Branches that pack the same steps share the job."""
        self._steps.setdefault(job.key, steps)
        for number, step in enumerate(steps):
            step.job, step.number = self.jobs.setdefault(job.key, job), number

    def link(self, steps: list[Step]) -> None:
        """Fill in what the new steps' jobs read, now that every step has its job."""
        for job in {step.job for step in steps}:
            reads = [read for step in self._steps[job.key] for read in step.reads]
            job.inputs = sorted({read.step.job.output for read in reads if isinstance(read, Output)})
            job.files = {read.path: read.sha256 for read in reads if isinstance(read, UserFile)}

    def describe(self, job: Job) -> list[str]:
        """Write the file from which a job learns what to do, if it is about to run."""
        if self.mode != "run" or job.key not in self.pending:
            return []
        if not job.calls:
            job.calls = [step.call() for step in self._steps[job.key]]
            job.cache = self.cache if job.stage in CACHED else None
            job.write()
        return [str(Job.path_of(job.key))]

    def shown_inputs(self, job: Job) -> list[str]:
        """A run hides the jobs that finished before it began, since Snakemake is slow to walk a large graph.

        A drawing hides nothing. On a cluster a job shows all its inputs, so that --latency-wait covers them.
        """
        if self.mode == "draw" or (self.on_cluster and job.key in self.pending):
            return job.inputs
        if job.key not in self.pending:
            return []
        return [parent.output for parent in self._parents(job) if parent.key in self.pending]

    def receipt(self, job: Job) -> Receipt | None:
        """None while the job has yet to run."""
        if job.key in self._receipts:
            return self._receipts[job.key]
        if job.key in self.pending:
            found = Receipt.read(job.output) if self.mode == "run" else None
        else:
            forced = self.forced and self._is_forced(job)
            if not (found := None if forced else self._usable(job.output) or self._from_cache(job)):
                self.redo(job)
        return found and self._receipts.setdefault(job.key, found)

    def may_pass(self, checkpoints: Collection[Job]) -> bool:
        """A drawing of the graph passes unfinished checkpoints too, with stand-ins for their facts."""
        unfinished = {job for job in checkpoints if not self.receipt(job)}
        self.awaited |= unfinished
        return not unfinished or self.mode == "draw"

    def demand(self, jobs: Iterable[Job], to_read: bool = False) -> None:
        """Note as pending whatever it takes to have these outputs. Those that will be read are checked."""
        for job in jobs:
            if (job.key, to_read) not in self._demanded:
                self._demanded.add((job.key, to_read))
                receipt = self.receipt(job)
                if to_read and receipt and job.key not in self.pending and not receipt.matches(job.output):
                    self._receipts.pop(job.key)
                    if not self._from_cache(job):
                        self.redo(job)
                if job.key in self.pending:
                    self.demand(self._parents(job), to_read=True)

    def redo(self, job: Job) -> None:
        self.pending[job.key] = job
        self._receipts.pop(job.key, None)
        if self.mode == "run":
            remove(Path(job.output))

    def _parents(self, job: Job) -> list[Job]:
        return [self.jobs[output.rpartition("/")[2]] for output in job.inputs]

    def _follows_forced(self, job: Job) -> bool:
        return job.output.startswith(self.forced) or any(map(self._is_forced, self._parents(job)))

    def _usable(self, folder: str | Path) -> Receipt | None:
        receipt = Receipt.read(folder)
        return receipt if receipt and all(map(self._unchanged, receipt.loaded)) else None

    def _unchanged(self, loaded: Loaded) -> bool:
        if self.pins and loaded.file is None:  # of another environment's packages, only the pinned are known
            return self.pins.get(loaded.name.lower().replace("_", "-"), loaded.state) == loaded.state
        return self._state_now(loaded) == loaded.state

    def _from_cache(self, job: Job) -> Receipt | None:
        if self.mode != "run" or not self.cache or job.stage not in CACHED:
            return None
        with suppress(OSError):  # an entry that cannot be read counts as missing
            if (receipt := self._usable(shared := self.cache / job.key)) and receipt.matches(shared):
                copy_output(shared, Path(job.output))
                return receipt
        return None
