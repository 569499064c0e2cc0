"""One run of the workflow: all that the Snakefile asks of the package."""

import atexit
import os
import signal
import sys
import time
from collections.abc import Mapping, Sequence
from contextlib import chdir, suppress
from pathlib import Path
from typing import Any

from labelgrove.errors import ConfigError
from labelgrove.jobs import server
from labelgrove.jobs.job import Job
from labelgrove.jobs.store import LATEST, lock_store
from labelgrove.schedule import console
from labelgrove.schedule.branch import Waiting
from labelgrove.schedule.config_file import read_yaml
from labelgrove.schedule.experiments import Experiments
from labelgrove.schedule.graph import Graph
from labelgrove.schedule.loading import load_config
from labelgrove.schedule.provenance import provenance
from labelgrove.schedule.results import Results
from labelgrove.schedule.sources import Sources
from labelgrove.stages import publish
from labelgrove.storage.atomic import staged


class Run:
    def __init__(
        self,
        config: Mapping[str, Any],
        home: Path,
        config_files: Sequence[Path] = (),
        overrides: Mapping[str, Any] | None = None,
        pins: dict[str, str] | None = None,
    ) -> None:
        """Check the config and its files. Nothing is written until `begin`."""
        folders = [Path(), *(path.parent for path in config_files)]
        module_folders = [str(folder.absolute()) for folder in folders]
        sys.path += module_folders  # at the end, so that no file there hides an installed module
        self.config = load_config(config, read_yaml(home / "config.yaml"))
        self.graph = Graph(self.config.training.units_per_job, module_folders, pins or {})
        file = config_files[-1] if config_files else None
        facts = provenance(self.config, file, home / "workflow/studies", overrides or {}, self.graph.version)
        self.results = Results(Experiments(self.config, Sources(self.config, folders), self.graph), facts)
        self.is_demo, self.begun, self.started = "datasets" not in config, False, time.time()
        self.errors: list[str] = []  # those of Snakemake that the console did not show
        self.partial = False  # was it asked to stop before the results, as by --until?
        self._last: Job | None = None
        self._progress: console.Progress | None = None
        self._warm = self._working = self._interrupted = False

    def begin(self, dry: bool, warm: bool, cache: bool, show_progress: bool) -> None:
        """With `warm`, jobs are forked from a process that has the libraries loaded."""
        self._warm, self.graph.mode = warm, "dry" if dry else "run"
        if cache:
            folder = Path(os.environ.get("SNAKEMAKE_OUTPUT_CACHE", "")).absolute()
            if not os.environ.get("SNAKEMAKE_OUTPUT_CACHE") or not folder.is_dir():
                raise ConfigError("--cache needs SNAKEMAKE_OUTPUT_CACHE to name an existing folder.")
            self.graph.cache = folder
        if self.is_demo:
            print(console.DEMO_NOTICE, file=sys.stderr)
        if not dry:
            atexit.register(lock_store().release)
            signal.signal(signal.SIGINT, self._interrupt)
            self._progress = (
                console.Progress(self.graph, self.results, self.started) if show_progress else None
            )
        # Snakemake's own hooks stay silent in a module, and when there is nothing to do.
        atexit.register(self._close, Path.cwd())

    def targets(self, result: str | None = None) -> list[str]:
        """The outputs to ask Snakemake for. It asks again whenever a checkpoint among them finishes."""
        if result and result.startswith(publish.OF_TAGGER) and not self.config.tagger:
            raise ConfigError(f"results/{result} is made only by a config with a `tagger` section.")
        graph = self.graph
        if not self._last:
            graph.awaited.clear()
            with suppress(Waiting):
                self._last = last = self.results.publish().job
                if graph.receipt(last) and not self._is_published():
                    graph.redo(last)
            graph.demand([self._last] if self._last else list(graph.jobs.values()))
            if graph.mode == "run":
                with staged(LATEST, flush=False) as latest:
                    latest.write_text("\n".join(graph.jobs))
                if graph.pending:
                    self._expect_work()
        if self._last and graph.mode == "draw":
            return [self._last.output]
        # Snakemake drops a job that no target needs, even while it runs. So ask for every pending job that
        # no other pending job reads, and for the checkpoints.
        read = {output for job in graph.pending.values() for output in job.inputs}
        ends = [job for job in graph.pending.values() if job.output not in read or job in graph.awaited]
        return list(dict.fromkeys(job.output for job in (*ends, self._last) if job))

    def _is_published(self) -> bool:
        receipt = self._last and self.graph.receipt(self._last)
        return bool(receipt and publish.is_current(receipt.outcomes[0].facts[0], self.results.tagger_only))

    def _expect_work(self) -> None:
        if self._working:
            return
        self._working = True
        if any(job.stage != "publish" for job in self.graph.pending.values()):
            publish.mark_outdated()
        light = ("fetch", "collect", "report", "publish")
        if self._warm and any(job.stage not in light for job in self.graph.pending.values()):
            server.use()
        if self._progress:
            self._progress.start()

    def _interrupt(self, *_: Any) -> None:
        self._interrupted = True
        raise KeyboardInterrupt

    def _close(self, folder: Path) -> None:
        if self._progress and self._progress.is_alive():
            self._progress.over.set()
            self._progress.join()
        with chdir(folder):
            if self.graph.mode == "dry":
                print(console.not_yet_known(self.graph), end="")
            elif self._last and self._is_published():
                print(console.summary(self.graph, self._last))
                for error in self.errors:
                    print(error, file=sys.stderr)
            else:
                told = console.failures(self.graph, self.started) or "".join(f"{e}\n" for e in self.errors)
                told = "Interrupted. Run the same command again to go on.\n" if self._interrupted else told
                print(told or "This run did not bring results/ up to date.\n", end="", file=sys.stderr)
                if self._interrupted or not self.partial:  # whatever Snakemake thinks, that is no success
                    sys.stdout.flush()
                    sys.stderr.flush()
                    os._exit(130 if self._interrupted else 1)
