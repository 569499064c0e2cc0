"""A job's description, which the Snakefile writes, and its receipt, which the job leaves with its output.

A job runs one or more steps of one stage. Its key is a hash of all that they read, and names its output
folder, `.labelgrove/STAGE/KEY`. Step i writes to the subfolder i.
"""

import pickle
import zlib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from labelgrove.jobs.software import Loaded
from labelgrove.stages.steps import Cost
from labelgrove.storage.atomic import staged
from labelgrove.storage.checksums import file_sha256

STORE = ".labelgrove"


class Call(NamedTuple):
    """One step, as its job sees it."""

    key: str
    work: bytes  # a function and its arguments, pickled; unpickling them loads the outputs that they name
    reads: list[tuple[str, int]]  # the steps that made those: each one's job's output folder, and its number


@dataclass(eq=False)
class Job:
    stage: str
    key: str
    software: str
    # The rest has no say in the result, and is not in the key.
    title: str
    subject: dict[str, str]  # its data set and method, as far as it has them
    cost: Cost
    module_folders: list[str] | None  # where the user's modules are, if the job may call outside code
    inputs: list[str] = field(default_factory=list)  # other jobs' output folders
    files: dict[str, str] = field(default_factory=dict)  # the user's files that it reads, with their hashes
    calls: list[Call] = field(default_factory=list)
    cache: Path | None = None  # a shared cache, which gets a copy of the output

    def __str__(self) -> str:
        return f"{self.stage} {self.title}"

    @property
    def output(self) -> str:
        return f"{STORE}/{self.stage}/{self.key}"

    @property
    def log(self) -> Path:
        return Path(STORE, "logs", f"{self.key}.log")

    @property
    def threads(self) -> int:
        return int(min(16, 1 + self.cost.seconds // 30))

    def mem_mb(self, attempt: int) -> int:
        return int((600 + self.cost.megabytes) * 2 ** (attempt - 1))

    def runtime(self, attempt: int) -> int:
        """In minutes, with room for a first compilation and a slow node."""
        return int((10 + self.cost.seconds / 15) * 2 ** (attempt - 1))

    @staticmethod
    def path_of(key: str) -> Path:
        return Path(STORE, "jobs", key)

    @classmethod
    def read(cls, key: str) -> "Job":
        return pickle.loads(cls.path_of(key).read_bytes())

    def write(self) -> None:
        with staged(self.path_of(self.key), flush=False) as temporary:  # each run writes it anew
            temporary.write_bytes(pickle.dumps(self))


class Outcome(NamedTuple):
    """What one step leaves besides its files."""

    facts: Any
    digests: dict[str, str]  # of its outputs' content, if it has facts
    # The stage and the CPU seconds of this step and of those that it builds on, by their keys.
    spent: dict[str, tuple[str, float]]


@dataclass(frozen=True)
class Receipt:
    checksums: dict[str, str]
    outcomes: list[Outcome]
    loaded: set[Loaded]  # the outside code of this job and of all that it builds on
    warnings: list[str]

    @staticmethod
    def read(folder: str | Path) -> "Receipt | None":
        """None if it is missing or damaged, which zlib's checksum reveals."""
        try:
            with open(f"{folder}/receipt", "rb") as file:  # noqa: PTH123  # a large graph has thousands
                return pickle.loads(zlib.decompress(file.read()))
        except (OSError, zlib.error):
            return None

    def write(self, folder: Path) -> None:
        (folder / "receipt").write_bytes(zlib.compress(pickle.dumps(self)))

    def matches(self, folder: str | Path) -> bool:
        """Are all the files there, with the content that the job wrote?"""
        files = {Path(folder, name): expected for name, expected in self.checksums.items()}
        return all(file.is_file() and file_sha256(file) == expected for file, expected in files.items())
