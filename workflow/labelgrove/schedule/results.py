"""The steps that gather all experiments into results/: the tagger, the database and the report."""

import os
from collections import Counter
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from typing import Any

from labelgrove.errors import ConfigError
from labelgrove.ingest.options import ReadOptions
from labelgrove.schedule.branch import Branch, Step, Waiting
from labelgrove.schedule.config import TaggerConfig, listed
from labelgrove.schedule.experiments import Experiments
from labelgrove.schedule.published import read_published
from labelgrove.schedule.sources import MissingFileError
from labelgrove.stages import choose, collect, features, publish, report, save, tag
from labelgrove.stages.steps import Cost


class Results:
    def __init__(self, experiments: Experiments, provenance: list[tuple[str, str]]) -> None:
        """Every file is looked for here, so that a missing one stops the run before any job."""
        self.experiments, self.provenance = experiments, provenance
        self.config, sources = experiments.config, experiments.sources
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
        # (data set, method, whether in folds) for each row of the report
        self.reported = [
            (dataset, name, not entry.test)
            for dataset, entry in experiments.datasets.items()
            for name, method in experiments.methods.items()
            if dataset in method.datasets and dataset not in self.skipped
        ]
        tagger, published = self.config.tagger, self.config.report.published
        if not self.reported or (tagger and tagger.dataset in self.skipped):
            raise ConfigError(f"there is no data to run on. {' '.join(self.skipped.values())}")
        self.published = read_published(sources.local(published, "report").file.path) if published else []
        self.new_files = [sources.local(path, "tagger") for path in listed(tagger.predict)] if tagger else []
        stems = Counter(_stem(source.file.path) for source in self.new_files)
        for stem in (stem for stem, count in stems.items() if count > 1):
            raise ConfigError(f"tagger: two files to predict are both called {stem}. Rename one.")

        # `best` compares its contestants in folds of the training rows, and never on a given test file.
        own = [method for dataset, method, _ in self.reported if tagger and dataset == tagger.dataset]
        self.contestants = [tagger.method] if tagger and tagger.method in own else own
        self.wanted = list(self.reported)
        if tagger and len(self.contestants) > 1:
            self.wanted = list(
                dict.fromkeys(self.reported + [(str(tagger.dataset), name, True) for name in own])
            )
        self.tagger_only = False
        self.last_steps: dict[Any, list[Step]] = {}  # of each wanted experiment whose steps are all known

    def skip_comparison(self, targets: Collection[str]) -> None:
        """Evaluate nothing if only the tagger's files are asked for, and its method needs no choosing."""
        files = [os.path.relpath(target, publish.RESULTS) for target in targets]
        if self.config.tagger and len(self.contestants) == 1 and files:
            self.tagger_only = all(file.startswith(publish.OF_TAGGER) for file in files)
            self.wanted = [] if self.tagger_only else self.wanted

    def publish(self) -> Step:
        """The last step. Everything is listed as far as it can be before this raises `Waiting`."""
        for experiment in self.wanted:
            with suppress(Waiting):
                self.last_steps[experiment] = [
                    trial.evaluate for trial in self.experiments.evaluated(*experiment)
                ]
        tagger = self.config.tagger
        chosen, choice = self._chosen(tagger) if tagger else (None, None)
        files, saved = self._tagger(tagger, chosen) if tagger and chosen else ({}, None)
        if len(self.last_steps) < len(self.wanted):
            raise Waiting

        def gather(steps: Branch) -> Step:
            if self.tagger_only:
                return steps.run(publish.publish, [], files, True, about="results/")
            database = self._collect(steps, chosen, choice, saved)
            page = steps.run(
                report.report, database.file("results.duckdb"), cost=database.cost, about="report.html"
            )
            return steps.run(publish.publish, [database.file(), page.file()], files, about="results/")

        return self.experiments.branch("publish", {}, "", [("", gather)])[0]

    def _chosen(self, tagger: TaggerConfig) -> tuple[str, Any]:
        """The method to save, and the folder of the step that chose it, if one did."""
        if len(self.contestants) == 1:
            return self.contestants[0], None
        dataset = str(tagger.dataset)
        metrics = [
            [trial.evaluate["metrics.parquet"] for trial in self.experiments.evaluated(dataset, method, True)]
            for method in self.contestants
        ]

        def best(steps: Branch) -> tuple[str, Any]:
            step = steps.run(choose.choose, tagger.metric, metrics)
            return self.contestants[steps.wait(step, stand_in=0)["facts"]], step.file()

        return self.experiments.branch(
            "choose", {"dataset": dataset}, f"the best by {tagger.metric}", [("", best)]
        )[0]

    def _tagger(self, tagger: TaggerConfig, method: str) -> tuple[dict[str, Any], Any]:
        """The files to publish, by their names in results/, and the folder with the model's tables."""
        dataset, settings = str(tagger.dataset), self.experiments.methods[method].settings
        entry, [trial] = self.experiments.datasets[dataset], self.experiments.trials(dataset, folded=False)
        options = ReadOptions(
            **{key: value for key, value in entry.options.items() if key not in entry.side_files}
        )

        def fit(steps: Branch) -> tuple[dict[str, Any], Any]:
            rows, named = features.training_rows(trial), bool(entry.label_names or entry.label_xml())
            arguments = (
                method,
                options,
                trial["catalogue"],
                trial["transformer"],
                settings.model_steps(steps, rows),
            )
            cost = Cost(rows.size.megabytes)
            saved = steps.run(save.save, *arguments, rows.Y, named, tagger.min_precision, cost=cost)
            files = {"model.lgm": saved.file("model.lgm")}
            for source in self.new_files:
                cost, path = Cost(rows.size.megabytes, source.megabytes), source.file.path
                wanted = source.file, tagger.encoding, tagger.top_k, tagger.explain, tagger.format
                tags = steps.run(tag.tag, files["model.lgm"], *wanted, cost=cost, about=path)
                files[f"predictions/{_stem(path)}.{tagger.format}"] = tags.file("tags")
            return files, saved.file()

        subject, title = {"dataset": dataset, "method": method}, f"{dataset}, {method}, all rows"
        return self.experiments.branch("tagger", subject, title, [("", fit)], settings.runs_outside_code)[0]

    def _collect(self, steps: Branch, chosen: str | None, choice: Any, saved: Any) -> Step:
        experiments, tagged = self.experiments, self.config.tagger and self.config.tagger.dataset
        folded = {dataset: folded for dataset, _, folded in self.reported}
        datasets = [
            {
                "name": name,
                "synthetic": bool(experiments.datasets[name].synthetic),
                "scaling": experiments.datasets[name].features or self.config.features,
                "files": experiments.file_names(name),
                "ingest": experiments.data(name),
                "test_rows": (splits := experiments.splits(name, folded[name]))["test_rows.parquet"],
                "split": splits["facts"].rule,
                "show_text": self.config.report.show_text and name == tagged,
            }
            for name in folded
        ]
        methods = [
            {
                "name": m.name,
                "kind": m.kind,
                "family": m.family,
                "settings": m.shown,
                "swept": [*m.swept.items()],
            }
            for m in self.config.methods
        ]
        trials = [
            (
                dataset,
                method,
                [step.file() for trial in experiments.evaluated(dataset, method, cv) for step in trial],
            )
            for dataset, method, cv in self.reported
        ]
        published = [[*row, self.config.report.source] for row in self.published]
        # What the reader warned of, such as a row that it left out, belongs on the page too.
        read = (experiments.graph.receipt(experiments.data(name).step.job) for name in folded)
        notes = [("note", text) for receipt in read if receipt for text in receipt.warnings]
        provenance = self.provenance + notes
        if chosen:
            trials.append((str(tagged), chosen, [saved]))
            provenance.append(("tagger", chosen))
        cost = Cost(400 + 4 * sum(map(experiments.megabytes, folded)))
        tables = list(self.skipped.items()), published, provenance
        return steps.run(
            collect.collect, datasets, methods, trials, *tables, choice, cost=cost, about="results.duckdb"
        )


def _stem(path: str) -> str:
    return Path(path.removesuffix(".gz")).stem
