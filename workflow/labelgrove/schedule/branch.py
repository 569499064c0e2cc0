"""Note the steps that a method lists, and pack them into jobs. This is the workflow's `Steps`."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from labelgrove.jobs.job import Call, Job
from labelgrove.stages.steps import Cost
from labelgrove.storage.packing import digest, pickled, unpack

if TYPE_CHECKING:
    from labelgrove.schedule.graph import Graph

SECONDS_PER_JOB = 3  # steps are packed into one job until their guessed time reaches this
TRAINING = ("train", "route", "candidate")  # a number for `units_per_job` gives each such step its own job


class Waiting(Exception):
    """What follows is known only after a checkpoint has run."""


@dataclass(eq=False)
class Step:
    stage: str
    key: str
    work: Callable[..., Any]
    arguments: tuple[Any, ...]
    reads: list[Any]  # each `Output` and `UserFile` among the arguments
    cost: Cost
    about: tuple[str, str]  # its trial and what tells it from similar steps, for its job's title
    job: Any = None
    number: int = 0  # within its job

    def __getitem__(self, name: str) -> "Output":
        return Output(self, name, f"{self.key} {name}", packed=not name.endswith(".parquet"))

    def file(self, name: str = "") -> "Output":
        """A file that the step writes by itself, or its whole folder."""
        return replace(self[name], packed=False)

    def call(self) -> Call:
        """When a job unpickles the arguments, each `Output` loads itself and each `Later` runs."""
        replacing: Any = {
            Output: lambda output: (unpack, (output.path,)) if output.packed else (Path, (str(output.path),)),
            UserFile: lambda file: (str, (file.path,)),
            Later: tuple,
        }
        reads = {(read.step.job.output, read.step.number) for read in self.reads if isinstance(read, Output)}
        return Call(self.key, pickled((self.work, self.arguments), replacing), sorted(reads))


@dataclass(frozen=True)
class Output:
    """A reference to what a step stores. `identity` stands for it in the keys of the steps that read it."""

    step: Step
    name: str
    identity: str
    packed: bool

    @property
    def path(self) -> Path:
        return Path(self.step.job.output, str(self.step.number), self.name)


@dataclass(frozen=True)
class UserFile:
    path: str
    sha256: str

    @property
    def identity(self) -> str:
        """All that a result can depend on: the bytes, and the endings that tell their format."""
        return self.sha256 + "".join(Path(self.path).suffixes).lower()


class Later(NamedTuple):
    function: Callable[..., Any]
    arguments: tuple[Any, ...]


class Branch:
    """The steps of some trials that do the same work, such as the folds of one method on one data set.

    Each trial's function is run again from its start whenever a checkpoint lets it go further. The trials
    pass each checkpoint together, so that every run packs the same steps into the same jobs.
    """

    def __init__(
        self,
        graph: "Graph",
        subject: dict[str, str],
        title: str,
        trials: Sequence[tuple[str, Callable[["Branch"], Any]]],
        outside_code: bool = False,
    ) -> None:
        self.graph, self.subject, self.title, self.trials = graph, subject, title, trials
        self.units_per_job: int | str | None = graph.units_per_job
        self.module_folders = graph.module_folders if outside_code else None
        self.steps: dict[str, Step] = {}
        self._awaited: list[Step] = []
        self._results: list[Any] | None = None

    def results(self) -> list[Any]:
        """What each trial's function returns. Until that is known, this raises `Waiting`."""
        while self._results is None:
            if not self.graph.may_pass({step.job for step in self._awaited}):
                raise Waiting
            self._awaited, results = [], []
            self._new: dict[str, dict[str, list[Step]]] = defaultdict(lambda: defaultdict(list))
            for name, function in self.trials:
                self._trial = name
                with suppress(Waiting):
                    results.append(function(self))
            for by_trial in self._new.values():
                self._pack(list(by_trial.values()))
            self.graph.link(
                [step for by_trial in self._new.values() for own in by_trial.values() for step in own]
            )
            self._results = None if self._awaited else results
        return self._results

    def run(self, work: Callable[..., Any], *arguments: Any, cost: Cost = Cost(), about: str = "") -> Step:
        stage, reads = work.__module__.rpartition(".")[2], []

        def identity(read: Any) -> Any:
            reads.append(read)
            return str, (read.identity,)

        replacing: Any = {Output: identity, UserFile: identity, Later: tuple}
        key = digest((self.graph.software(stage), work, arguments), replacing)
        if key not in self.steps:
            self.steps[key] = Step(stage, key, work, arguments, reads, cost, (self._trial, about))
            self._new[stage][self._trial].append(self.steps[key])
        return self.steps[key]

    def wait(self, step: Step, stand_in: Any) -> Any:
        """From here on, the step's outputs are known by their content and no longer by how they were made."""
        if step.job is None or not self.graph.may_pass({step.job}):
            self._awaited.append(step)
            raise Waiting
        if not (receipt := self.graph.receipt(step.job)):
            return _Finished(step, stand_in, {})
        return _Finished(step, *receipt.outcomes[step.number][:2])

    def later(self, function: Callable[..., Any], *arguments: Any) -> Later:
        return Later(function, arguments)

    def each(self, listings: Sequence[Callable[[Any], Any]]) -> list[Any]:
        return [listing(self) for listing in listings]

    def narrow(self, output: Output, digest: str) -> Output:
        return replace(output, identity=digest or output.identity)

    def _pack(self, by_trial: list[list[Step]]) -> None:
        """Take the first step of every trial, then the second, and so on, and fill one job after another."""
        numbered = [(place, step) for steps in by_trial for place, step in enumerate(steps)]
        alone = isinstance(self.units_per_job, int) and numbered[0][1].stage in TRAINING
        packs: list[list[Step]] = [[]]
        for _, step in sorted(numbered, key=lambda pair: pair[0]):
            if packs[-1] and (alone or sum(one.cost.seconds for one in [*packs[-1], step]) > SECONDS_PER_JOB):
                packs.append([])
            packs[-1].append(step)
        for steps in packs:
            shared = (
                parts[0] for parts in zip(*(step.about for step in steps), strict=True) if len({*parts}) == 1
            )
            cost = Cost(max(step.cost.megabytes for step in steps), sum(step.cost.seconds for step in steps))
            stage, key = steps[0].stage, digest([step.key for step in steps])
            title = ", ".join(filter(None, [self.title, *shared]))
            job = Job(stage, key, self.graph.software(stage), title, self.subject, cost, self.module_folders)
            self.graph.add(job, steps)


@dataclass(frozen=True)
class _Finished:
    step: Step
    facts: Any
    digests: dict[str, str]

    def __getitem__(self, name: str) -> Any:
        if name == "facts":
            return self.facts
        return replace(self.step[name], identity=self.digests.get(name) or self.step[name].identity)
