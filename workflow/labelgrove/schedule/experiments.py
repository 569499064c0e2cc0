"""The jobs that take one method on one data set from raw files to metrics."""

import json
from collections.abc import Callable
from dataclasses import asdict
from functools import cache
from pathlib import Path
from typing import Any, Literal

from labelgrove.errors import TooLargeError
from labelgrove.methods.settings import FastRAkELSettings, UnitSettings
from labelgrove.schedule.config import Config, DatasetConfig, MethodConfig, listed
from labelgrove.schedule.fingerprint import learner_hash
from labelgrove.schedule.recipes import Book, Cost, Recipe
from labelgrove.schedule.sources import Source, Sources
from labelgrove.train.limits import check_size

# What the rows are split for: the report; choosing a method without the test file; the model to save.
Purpose = Literal["evaluate", "select", "final"]
Trial = dict[str, Any]


class Experiments:
    """Each function adds the recipes that its result needs to the book.

    Jobs after `plan` are keyed by the features and targets themselves, so they are known only once it has
    run. Until then `wait_for` interrupts, as a Snakemake checkpoint does.
    """

    def __init__(
        self, config: Config, sources: Sources, book: Book, wait_for: Callable[[Recipe], None]
    ) -> None:
        self.config, self.sources, self.book, self._wait_for = config, sources, book, wait_for
        self.datasets: dict[str, DatasetConfig] = {dataset.name: dataset for dataset in config.datasets}
        self.methods: dict[str, MethodConfig] = {method.name: method for method in config.methods}
        self.awaited: set[str] = set()
        for step in ("files", "ingest", "plan", "evaluations"):
            setattr(self, step, cache(getattr(self, step)))

    def read(self, checkpoint: Recipe) -> Any:
        if checkpoint.key in self.awaited or not checkpoint.finished:
            self.awaited.add(checkpoint.key)
            self._wait_for(checkpoint)
        return json.loads(Path(checkpoint.output, f"{checkpoint.stage}.json").read_text(encoding="utf-8"))

    def files(self, dataset: str) -> dict[str, Source]:
        entry = self.datasets[dataset]
        if not entry.synthetic:
            return {path: self.sources.of(entry, path) for path in entry.all_files()}
        name = "synthetic.arff" if entry.synthetic.rows <= 20_000 else "synthetic.txt"
        megabytes = entry.synthetic.rows / 2500
        made = self.book.add("generate", dataset, Cost(12 * megabytes), name=name, **asdict(entry.synthetic))
        return {name: Source(f"{made.output}/{name}", made.key, megabytes)}

    def _data_cost(self, dataset: str, memory: float, seconds: float) -> Cost:
        megabytes = sum(source.megabytes for source in self.files(dataset).values())
        return Cost(memory * megabytes, seconds * megabytes)

    def ingest(self, dataset: str) -> Recipe:
        entry, files = self.datasets[dataset], self.files(dataset)
        train = list(files) if entry.synthetic else listed(entry.path or entry.train)
        sides = {
            key: files[path].name
            for key, path in entry.options.items()
            if path in entry.files() and key in _SIDE_FILES
        }
        return self.book.add(
            "ingest",
            dataset,
            self._data_cost(dataset, 12, 0.3),
            places={source.name: source.path for source in files.values()},
            train=[files[path].name for path in train],
            test=[files[path].name for path in listed(entry.test)],
            options={key: value for key, value in entry.options.items() if key not in sides},
            side_files=sides,
        )

    def split(self, dataset: str, purpose: Purpose) -> Recipe:
        entry = self.datasets[dataset]
        folded = purpose == "select" or (purpose == "evaluate" and not entry.test)
        return self.book.add(
            "split",
            _title(dataset, purpose),
            self._data_cost(dataset, 15, 0.3),
            data=self.ingest(dataset).output,
            scaling=entry.features or self.config.features,
            folds=asdict(self.config.evaluation) if folded else None,
            final=purpose == "final",
        )

    def plan(self, dataset: str, method: str, purpose: Purpose) -> Recipe:
        settings = self.methods[method].settings
        return self.book.add(
            "plan",
            _title(f"{dataset}, {method}", purpose),
            self._data_cost(dataset, 10, 0.3),
            split=self.split(dataset, purpose).output,
            kind=settings.kind,
            settings=settings.for_stage("plan"),
            inner_folds=settings.held_out_folds if isinstance(settings, UnitSettings) else 0,
            units_per_job=self.config.training.units_per_job,
        )

    def fitted(self, dataset: str, method: str, purpose: Purpose) -> list[tuple[list[Trial], Cost]]:
        """Groups of trials that share their jobs. Each trial names the files that make up its model."""
        settings, title = self.methods[method].settings, _title(f"{dataset}, {method}", purpose)
        groups = self.read(self.plan(dataset, method, purpose))["groups"]
        for group in groups:
            trials, cost = group["trials"], Cost(**group["cost"])
            where = title if len(trials) > 1 else f"{title}, fold {trials[0]['fold']}"
            if isinstance(settings, UnitSettings):
                self._train(settings, group, where, cost)
            else:
                training = [_pick(trial, "features", "labels", "seed") for trial in trials]
                search = self.book.add(
                    "search", where, cost, settings=settings.for_stage("tune"), trials=training
                )
                _refer(trials, "model", search)
        return [(group["trials"], Cost(**group["cost"])) for group in groups]

    def _train(self, settings: UnitSettings, group: dict[str, Any], where: str, cost: Cost) -> None:
        trials = group["trials"]
        try:
            check_size(settings, *group["size"])
        except TooLargeError as error:
            raise TooLargeError(f"{where}: {error}") from None
        inner = [part for trial in trials for part in trial["inner"]]
        slower = 1 if settings.base_learner.built_in else 30
        for parts, batches in ((trials, group["batches"]), (inner, group["inner_batches"])):
            title = where if parts is trials else f"{where}, inner folds"
            for number, batch in enumerate(batches, 1):
                own = [parts[task["part"]] for task in batch["tasks"]]
                train = self.book.add(
                    "train",
                    f"{title}, batch {number} of {len(batches)}",
                    Cost(cost.megabytes, batch["seconds"] * slower),
                    salt=learner_hash(settings.learner),
                    learner=_pick(vars(settings.base_learner), "kind", "params", "C", "prune"),
                    tasks=[
                        _pick(part, "features", "seed") | _pick(task, "targets")
                        for part, task in zip(own, batch["tasks"], strict=True)
                    ],
                )
                for position, part in enumerate(own):
                    part.setdefault("units", []).append([train.output, position])
            if parts and isinstance(settings, FastRAkELSettings):
                route = self.book.add(
                    "route",
                    title,
                    cost,
                    salt=learner_hash(settings.router),
                    settings=settings.for_stage("route"),
                    parts=[_pick(part, "features", "labels", "rows", "plan", "seed") for part in parts],
                )
                _refer(parts, "router", route)
        if inner:
            held_out = [_pick(trial, "features", "labels", "inner") for trial in trials]
            tune = self.book.add(
                "tune", where, cost, kind=settings.kind, settings=settings.for_stage("tune"), trials=held_out
            )
            _refer(trials, "choices", tune)

    def evaluations(self, dataset: str, method: str, purpose: Purpose) -> list[dict[str, str]]:
        settings, title, found = self.methods[method].settings, _title(f"{dataset}, {method}", purpose), []
        for trials, cost in self.fitted(dataset, method, purpose):
            arguments: dict[str, Any] = {
                "kind": settings.kind,
                "settings": settings.for_stage("predict"),
                "trials": trials,
            }
            predict = self.book.add("predict", title, Cost(cost.megabytes, cost.seconds / 10), **arguments)
            tests = [_pick(trial, "repeat", "fold", "truth") for trial in trials]
            evaluate = self.book.add(
                "evaluate", title, Cost(cost.megabytes / 4), predictions=predict.output, trials=tests
            )
            found.append({"predict": predict.output, "evaluate": evaluate.output})
        return found


_SIDE_FILES = ("labels", "label_names", "hierarchy")


def _title(subject: str, purpose: Purpose) -> str:
    return subject + {"evaluate": "", "select": ", to choose the tagger", "final": ", all rows"}[purpose]


def _pick(values: dict[str, Any], *names: str) -> dict[str, Any]:
    return {name: values[name] for name in names if name in values}


def _refer(parts: list[dict[str, Any]], name: str, recipe: Recipe) -> None:
    """The job's output is a list with one item for each part."""
    for position, part in enumerate(parts):
        part[name] = [recipe.output, position]
