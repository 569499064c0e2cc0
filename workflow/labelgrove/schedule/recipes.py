"""Recipes: each says what one job does, and its hash names the job's output.

A recipe names its inputs by their own hashes. So an output that exists is never stale, whatever its time.
"""

import json
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from labelgrove.schedule.fingerprint import KEY_LENGTH, digest, installed_version, software_hash
from labelgrove.storage.atomic import staged

STORE = ".labelgrove"
BLOBS = f"{STORE}/blobs"
KEY = f"[0-9a-f]{{{KEY_LENGTH}}}"
STORED = re.compile(rf"{re.escape(STORE)}/\w+/{KEY}(?:\.npz)?")
_SINGLE_FILE = ("train", "route", "tune", "search")


def output_of(stage: str, key: str = "{key}") -> str:
    return f"{STORE}/{stage}/{key}" + (".npz" if stage in _SINGLE_FILE else "")


@dataclass(frozen=True)
class Cost:
    megabytes: float = 0
    seconds: float = 0  # on one thread

    @property
    def threads(self) -> int:
        return int(min(16, 1 + self.seconds // 30))

    def mem_mb(self, attempt: int) -> int:
        return int((600 + self.megabytes) * 2 ** (attempt - 1))

    def runtime(self, attempt: int) -> int:
        """In minutes, with room for a first compilation and a slow node."""
        return int((10 + self.seconds / 15) * 2 ** (attempt - 1))


@dataclass(frozen=True)
class Recipe:
    stage: str
    key: str
    software: str
    arguments: dict[str, Any]
    # These do not change the result, so the key leaves them out.
    title: str
    cost: Cost = Cost()
    places: dict[str, str] = field(default_factory=dict)  # where the files that `arguments` names by hash are

    @classmethod
    def read(cls, key: str) -> "Recipe":
        values = json.loads(Path(STORE, "recipes", f"{key}.json").read_text(encoding="utf-8"))
        return cls(**values | {"cost": Cost(**values["cost"])})

    def write(self) -> None:
        path, text = (
            Path(STORE, "recipes", f"{self.key}.json"),
            json.dumps(vars(self) | {"cost": vars(self.cost)}, default=str),
        )
        if not path.exists() or path.read_text(encoding="utf-8") != text:
            with staged(path) as temporary:
                temporary.write_text(text, encoding="utf-8")

    @property
    def output(self) -> str:
        return output_of(self.stage, self.key)

    @property
    def finished(self) -> bool:
        return Path(self.output).exists()

    @property
    def inputs(self) -> list[str]:
        """The outputs of other jobs. Blobs and the user's files exist before a recipe can name them."""
        named = STORED.findall(json.dumps([self.arguments, self.places], default=str))
        return sorted({path for path in named if not path.startswith(BLOBS)})


class Book:
    """The recipes of one run. A cluster job, which has no book, reads its recipe from the store."""

    def __init__(self, pins: dict[str, str]) -> None:
        self.recipes: dict[str, Recipe] = {}
        self.pins = pins  # the libraries' versions, where jobs have an environment of their own
        self.record: Path | None = None

    def version(self, library: str) -> str:
        return self.pins.get(library) or installed_version(library)

    def start_recording(self, record: Path) -> None:
        """From now on recipes are stored, for jobs to read, and their keys are listed in `record`."""
        self.record = record
        record.write_text("")
        for recipe in self.recipes.values():
            self._store(recipe)

    def _store(self, recipe: Recipe) -> None:
        if self.record:
            recipe.write()
            with self.record.open("a") as record:
                print(recipe.key, file=record)
            if not recipe.finished:
                Path(recipe.output).unlink(missing_ok=True)  # a link into a shared cache that was emptied

    def add(
        self,
        stage: str,
        title: str,
        cost: Cost,
        /,
        places: dict[str, str] | None = None,
        salt: Any = "",
        **arguments: Any,
    ) -> Recipe:
        software = software_hash(stage, self.version)
        # A foreign learner's source is read here, but jobs may get it from their own environment.
        salt = salt and [salt, self.pins]
        # A download is checked against its hash, so no change of code can alter it.
        key = digest([stage, "" if stage == "fetch" else software, salt, arguments])
        if key not in self.recipes:
            recipe = self.recipes[key] = Recipe(stage, key, software, arguments, title, cost, places or {})
            self._store(recipe)
        return self.recipes[key]

    def __getitem__(self, key: str) -> Recipe:
        return self.recipes.get(key) or Recipe.read(key)
