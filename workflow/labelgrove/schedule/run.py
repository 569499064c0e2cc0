"""One run of the workflow: all that the Snakefile asks of the package."""

import atexit
import os
import shlex
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import yaml

from labelgrove.jobs import publish, server
from labelgrove.schedule.experiments import Experiments
from labelgrove.schedule.loading import load_config
from labelgrove.schedule.recipes import STORE, Book, Recipe
from labelgrove.schedule.results import Results
from labelgrove.schedule.sources import Sources
from labelgrove.schedule.store import LATEST, lock_store


class Run:
    def __init__(
        self,
        config: Mapping[str, Any],
        demo: Path,
        config_files: Sequence[Path],
        overrides: Mapping[str, Any],
        book: Book,
        wait_for: Callable[[Recipe], None],
    ) -> None:
        """Check the config and its files. Nothing is written until `begin`."""
        self.book, self.started, self._warm = book, time.time(), False
        self._publish: Recipe | None = None
        checked = load_config(config, yaml.safe_load(demo.read_bytes()))
        sources = Sources(checked, [path.parent for path in config_files], book)
        command = ["labelgrove", "run"]
        command += ["--configfile", *map(os.path.relpath, config_files)] if config_files else []
        command += ["--config", *(f"{key}={value}" for key, value in overrides.items())] if overrides else []
        self.results = Results(Experiments(checked, sources, book, wait_for), shlex.join(command))

    def targets(self) -> list[Callable[[], list[str]]]:
        return [*self.results.evaluations(), self._published]

    def begin(self, warm: bool) -> None:
        """Make it a real run. With `warm`, jobs are forked from a process that has the libraries loaded."""
        if not self.book.record:
            atexit.register(lock_store().release)
            self.book.start_recording(LATEST)
            self._warm = warm

    def _published(self) -> list[str]:
        if not self._publish:
            try:
                self._publish = self.results.publish()
            finally:  # also while a plan is awaited
                if not (self._publish and publish.is_current(self._publish)):
                    self._expect_work()
        return [self._publish.output]

    def _expect_work(self) -> None:
        if self._publish:
            publish.withdraw(self._publish)
        if self.book.record:
            publish.mark_outdated()
            if self._warm:
                self._warm = False
                server.start()

    def summary(self) -> str:
        if not (self._publish and publish.is_current(self._publish)):  # only some jobs were asked for
            return ""
        folder = publish.RESULTS.absolute()
        lines = [(folder / "summary.txt").read_text(encoding="utf-8"), f"Report: {folder / 'report.html'}"]
        if self.results.config.tagger:
            lines += [
                f"Model:  {folder / 'model.lgm'}",
                *(f"Tags:   {path}" for path in sorted(folder.glob("predictions/*"))),
            ]
        return "\n" + "\n".join(lines)

    def failures(self) -> list[str]:
        """The last line that each failed job of this run printed."""
        found = []
        for recipe in self.book.recipes.values():
            log = Path(STORE, "logs", f"{recipe.key}.log")
            if not Path(recipe.output).exists() and log.exists() and log.stat().st_mtime >= self.started - 1:
                last = log.read_text(encoding="utf-8", errors="replace").strip().rpartition("\n")[2]
                found.append(
                    f"{recipe.stage} {recipe.title}: {last or 'stopped with no message; was it out of memory?'}"
                )
        return found
