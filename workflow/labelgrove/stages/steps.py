"""A step is one call of a stage's function. A method lists its steps once, and they can run in two ways.

`InMemory` runs each step at once, for the estimators. The workflow's `Steps` only notes the call and hands
back references to its future outputs, which may be passed to later steps but not looked at.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol

# A stage's function returns its outputs by name. One that ends in .parquet is a table of NumPy columns.
# The output "facts" is small, and lets the caller decide on further steps.
Outputs = Any


@dataclass(frozen=True)
class Context:
    """The first argument of every stage's function. It has no say in the result."""

    threads: int
    folder: Path = Path()  # in the workflow, where a step may write files of its own
    spent: dict[str, float] = field(default_factory=dict)  # CPU seconds of the steps before it, by stage


@dataclass(frozen=True)
class Cost:
    """A rough guess of what a step needs, from which jobs are sized."""

    megabytes: float = 0
    seconds: float = 0  # on one thread


class Steps(Protocol):
    units_per_job: int | str | None  # None trains all units in one step

    def run(
        self, work: Callable[..., Outputs], *arguments: Any, cost: Cost = Cost(), about: str = ""
    ) -> Outputs:
        """Call work(context, *arguments) as a step. `about` tells it from similar steps in the log."""

    def wait(self, outputs: Outputs, stand_in: Any) -> Outputs:
        """The same outputs once they exist, so that their "facts" can be read. This is a checkpoint.

        `stand_in` serves as the facts where Snakemake draws the graph of a workflow that has not run.
        """

    def later(self, function: Callable[..., Any], *arguments: Any) -> Any:
        """The result of a cheap call. It is not stored, but made anew by each step that is given it."""

    def each(self, listings: Sequence[Callable[["Steps"], Any]]) -> list[Any]:
        """The results of functions that list steps of their own, and that may run side by side."""

    def narrow(self, output: Any, digest: str) -> Any:
        """`output`, for a step that reads only the part of it whose content has this digest."""


@dataclass
class InMemory:
    threads: int = 1
    units_per_job: int | str | None = None

    def run(
        self, work: Callable[..., Outputs], *arguments: Any, cost: Cost = Cost(), about: str = ""
    ) -> Outputs:
        return work(Context(self.threads), *arguments)

    def wait(self, outputs: Outputs, stand_in: Any) -> Outputs:
        return outputs

    def later(self, function: Callable[..., Any], *arguments: Any) -> Any:
        return function(*arguments)

    def each(self, listings: Sequence[Callable[[Steps], Any]]) -> list[Any]:
        from labelgrove.numeric.threads import map_threads, serial_blas

        with serial_blas():  # a step that ends would otherwise lift this limit for the others
            return map_threads(lambda listing: listing(self), listings, self.threads)

    def narrow(self, output: Any, digest: str) -> Any:
        return output
