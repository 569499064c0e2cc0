"""One run of the workflow: all that the Snakefile asks of the package."""

import atexit
import os
import shlex
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import chdir
from pathlib import Path
from typing import Any

import yaml

from labelgrove.jobs import publish, server
from labelgrove.schedule import closing
from labelgrove.schedule.experiments import Experiments
from labelgrove.schedule.loading import load_config
from labelgrove.schedule.recipes import Book, Recipe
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
        self.book, self.begun, self.outdated, self._warm = book, False, False, False
        self._publish: Recipe | None = None
        checked = load_config(config, yaml.safe_load(demo.read_bytes()))
        sources = Sources(checked, [path.parent for path in config_files], book)
        command = ["labelgrove", "run"]
        command += ["--configfile", *map(os.path.relpath, config_files)] if config_files else []
        command += ["--config", *(f"{key}={value}" for key, value in overrides.items())] if overrides else []
        self.results = Results(Experiments(checked, sources, book, wait_for), shlex.join(command))

    def targets(self) -> list[Callable[[], list[str]]]:
        return [*self.results.evaluations(), self._published]

    def begin(self, dry: bool, warm: bool) -> None:
        """With `warm`, jobs are forked from a process that has the libraries loaded."""
        self.begun, self._warm = True, warm
        if not dry:
            atexit.register(lock_store().release)
            self.book.start_recording(LATEST)
        # Snakemake's own hooks stay silent in a module, and when there is nothing to do.
        atexit.register(self._close, Path.cwd(), dry, time.time())

    def _published(self) -> list[str]:
        if not self._publish:
            try:
                self._publish = self.results.publish()
            finally:  # also while a checkpoint is awaited
                if not (self._publish and self._publish.finished and publish.is_current(self._publish)):
                    self.expect_work(self._fitting_is_pending())
        return [self._publish.output]

    def _fitting_is_pending(self) -> bool:
        others = ("fetch", "collect", "report", "publish")
        return any(r.stage not in others and not r.finished for r in self.book.recipes.values())

    def expect_work(self, fitting: bool = True) -> None:
        if not self.outdated and self.book.record:
            publish.mark_outdated()
            if self._warm and fitting:
                server.start()
        self.outdated = True

    def outdated_outputs(self, result: str | None) -> list[str]:
        """What must be made again although it may exist, given the name asked for in results/."""
        outputs = [self._publish.output] if self._publish else []
        return [*outputs, str(publish.RESULTS / result)] if result else outputs

    def _close(self, folder: Path, dry: bool, started: float) -> None:
        with chdir(folder):
            if dry:
                print(closing.not_yet_known(self.book), end="")
            elif self._publish and publish.is_current(self._publish):
                print(closing.summary())
            else:
                print(closing.failures(self.book, started), end="", file=sys.stderr)
