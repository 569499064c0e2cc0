"""The jobs that gather all experiments into results/: the database, the report and the tagger."""

import json
from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import yaml

from labelgrove.errors import ConfigError
from labelgrove.schedule.config import TaggerConfig, listed
from labelgrove.schedule.experiments import Experiments, Purpose
from labelgrove.schedule.fingerprint import LIBRARIES
from labelgrove.schedule.loading import resolved
from labelgrove.schedule.published import read_published
from labelgrove.schedule.recipes import Cost, Recipe
from labelgrove.schedule.sources import MissingFileError


class Results:
    def __init__(self, experiments: Experiments, command: str) -> None:
        """Every file is looked for here, so that a missing one stops the run before any job."""
        self.experiments, self.command = experiments, command
        self.config, self.book, sources = experiments.config, experiments.book, experiments.sources
        self.skipped: dict[str, str] = {}
        for dataset in self.config.datasets:
            try:
                experiments.files(dataset.name)
            except MissingFileError:
                if not dataset.optional or dataset.name in self.config.folders:
                    raise
                names = ", ".join(Path(path).name for path in dataset.all_files())
                self.skipped[dataset.name] = (
                    f"Its files ({names}) were not supplied. "
                    f"Give their folder with --config 'folders={{{dataset.name}: FOLDER}}'."
                )
        self.pairs = [
            (dataset, name)
            for dataset in experiments.datasets
            for name, method in experiments.methods.items()
            if dataset in method.datasets and dataset not in self.skipped
        ]
        tagger, published = self.config.tagger, self.config.report.published
        if not self.pairs or (tagger and tagger.dataset in self.skipped):
            raise ConfigError(f"there is no data to run on. {' '.join(self.skipped.values())}")
        self.published = read_published(sources.local(published, "report").path) if published else []
        self.new_files = [sources.local(path, "tagger") for path in listed(tagger.predict)] if tagger else []
        stems = Counter(_stem(source.path) for source in self.new_files)
        for stem in (stem for stem, count in stems.items() if count > 1):
            raise ConfigError(f"tagger: two files to predict are both called {stem}. Rename one.")

    def evaluations(self) -> list[Callable[[], list[str]]]:
        """One for each experiment, so that one that waits for its plan holds up no other."""
        wanted: list[tuple[str, str, Purpose]] = [
            (dataset, method, "evaluate") for dataset, method in self.pairs
        ]
        if self.config.tagger:
            wanted += self._contest(self.config.tagger)
        return [partial(self._evaluated, *experiment) for experiment in wanted]

    def _evaluated(self, dataset: str, method: str, purpose: Purpose) -> list[str]:
        return [found["evaluate"] for found in self.experiments.evaluations(dataset, method, purpose)]

    def _contest(self, tagger: TaggerConfig) -> list[tuple[str, str, Purpose]]:
        """The experiments that `best` chooses from. They never use a given test file."""
        methods = [method for dataset, method in self.pairs if dataset == tagger.dataset]
        if tagger.method != "best" or tagger.method in methods or len(methods) == 1:
            return []
        return [(str(tagger.dataset), method, "select") for method in methods]

    def _chosen(self, tagger: TaggerConfig) -> str:
        if contest := self._contest(tagger):
            entries = [self._evaluated(*experiment) for experiment in contest]
            choose = self.book.add(
                "choose", f"the best by {tagger.metric}", Cost(), metric=tagger.metric, entries=entries
            )
            return contest[self.experiments.read(choose)["best"]][1]
        methods = [method for dataset, method in self.pairs if dataset == tagger.dataset]
        return tagger.method if tagger.method in methods else methods[0]

    def _tagger(self, tagger: TaggerConfig, method: str) -> dict[str, str]:
        dataset, settings = str(tagger.dataset), self.experiments.methods[method].settings
        [([trial], cost)] = self.experiments.fitted(dataset, method, "final")
        options = self.experiments.ingest(dataset).arguments["options"]
        arguments: dict[str, Any] = {
            "kind": settings.kind,
            "settings": settings.for_stage("predict"),
            "trial": trial,
        }
        save = self.book.add(
            "save", f"{dataset}, {method}", Cost(cost.megabytes), method=method, options=options, **arguments
        )
        files = {"model.lgm": f"{save.output}/model.lgm"}
        for source in self.new_files:
            arguments = {
                "model": files["model.lgm"],
                "file": source.name,
                "top_k": tagger.top_k,
                "form": tagger.format,
            }
            tag = self.book.add(
                "tag",
                source.path,
                Cost(cost.megabytes, source.megabytes),
                places={source.name: source.path},
                **arguments,
            )
            files[f"predictions/{_stem(source.path)}.{tagger.format}"] = f"{tag.output}/tags"
        return files

    def _dataset(self, name: str) -> dict[str, Any]:
        entry, experiments = self.experiments.datasets[name], self.experiments
        return {
            "name": name,
            "synthetic": bool(entry.synthetic),
            "scaling": entry.features or self.config.features,
            "files": {path: source.name for path, source in experiments.files(name).items()},
            "ingest": experiments.ingest(name).output,
            "split": experiments.split(name, "evaluate").output,
        }

    def _provenance(self, chosen: str | None) -> list[tuple[str, Any]]:
        report = self.config.report
        facts = [("title", report.title), *(("note", note) for note in report.notes), ("tagger", chosen)]
        facts += [("command", self.command), ("seed", str(self.config.evaluation.seed))]
        facts += [
            (
                "config",
                yaml.safe_dump(
                    json.loads(json.dumps(resolved(self.config), default=str)),
                    sort_keys=False,
                    allow_unicode=True,
                    default_flow_style=None,
                ),
            )
        ]
        facts += [
            (f"version {name}", self.book.version(name))
            for name in ("labelgrove", "snakemake", *LIBRARIES.values())
        ]
        return [(key, value) for key, value in facts if value is not None]

    def publish(self) -> Recipe:
        experiments, tagger = self.experiments, self.config.tagger
        trials = [
            {
                "dataset": dataset,
                "method": method,
                "jobs": experiments.evaluations(dataset, method, "evaluate"),
            }
            | {"plan": experiments.plan(dataset, method, "evaluate").output}
            for dataset, method in self.pairs
        ]
        chosen = self._chosen(tagger) if tagger else None
        names = list(dict.fromkeys(dataset for dataset, _ in self.pairs))
        cost = Cost(
            400 + sum(source.megabytes for name in names for source in experiments.files(name).values()) * 4
        )
        collect = self.book.add(
            "collect",
            "results.duckdb",
            cost,
            datasets=[self._dataset(name) for name in names],
            skipped=list(self.skipped.items()),
            methods=[
                {
                    "name": m.name,
                    "kind": m.settings.kind,
                    "family": m.family,
                    "settings": m.settings.for_stage("predict"),
                    "swept": list(m.swept.items()),
                }
                for m in self.config.methods
            ],
            experiments=trials,
            published=[[*row, self.config.report.source] for row in self.published],
            provenance=self._provenance(chosen),
        )
        report = self.book.add("report", "report.html", cost, database=f"{collect.output}/results.duckdb")
        files = self._tagger(tagger, chosen) if tagger and chosen else {}
        return self.book.add(
            "publish", "results/", Cost(), folders=[collect.output, report.output], files=files
        )


def _stem(path: str) -> str:
    return Path(path.removesuffix(".gz")).stem
