"""The steps that take a data set from its files to trials, and a method from those trials to metrics."""

from collections import ChainMap
from collections.abc import Callable
from dataclasses import asdict
from functools import cache, partial
from typing import Any, NamedTuple

from labelgrove.errors import LabelgroveError
from labelgrove.methods.method import Method
from labelgrove.schedule.branch import Branch, Step
from labelgrove.schedule.config import Config, DatasetConfig, MethodConfig, listed
from labelgrove.schedule.graph import Graph
from labelgrove.schedule.sources import Source, Sources
from labelgrove.split.rows import Size
from labelgrove.stages import encode, evaluate, features, generate, ingest, predict, shard, split
from labelgrove.stages.steps import Cost, Outputs


class Evaluated(NamedTuple):
    predict: Step
    evaluate: Step


class Experiments:
    """A data set has two splits: into folds, and the whole of its training rows against any test file.

    Each function raises `Waiting` while a checkpoint hides the rest of its steps.
    """

    def __init__(self, config: Config, sources: Sources, graph: Graph) -> None:
        self.config, self.sources, self.graph = config, sources, graph
        self.datasets: dict[str, DatasetConfig] = {dataset.name: dataset for dataset in config.datasets}
        self.methods: dict[str, MethodConfig] = {method.name: method for method in config.methods}
        self.files = cache(self._files)
        self._branches: dict[Any, Branch] = {}

    def branch(
        self, name: Any, subject: dict[str, str], title: str, trials: list[Any], outside_code: bool = False
    ) -> list[Any]:
        """The results of the branch `name`, which is made when it is first asked for."""
        if name not in self._branches:
            self._branches[name] = Branch(self.graph, subject, title, trials, outside_code)
        try:
            return self._branches[name].results()
        except LabelgroveError as error:
            raise type(error)(f"{title}: {error}") from None

    def _files(self, dataset: str) -> dict[str, Source]:
        entry = self.datasets[dataset]
        return {path: self.sources.of(entry, path) for path in entry.all_files()}

    def megabytes(self, dataset: str) -> float:
        synthetic = self.datasets[dataset].synthetic
        return (
            synthetic.rows / 2500
            if synthetic
            else sum(file.megabytes for file in self.files(dataset).values())
        )

    def file_names(self, dataset: str) -> list[str]:
        synthetic = self.datasets[dataset].synthetic
        if not synthetic:
            return list(self.files(dataset))
        return ["synthetic.arff" if synthetic.rows <= 20_000 else "synthetic.txt"]

    def data(self, dataset: str) -> Any:
        """The folder of the data set's tables."""
        entry = self.datasets[dataset]
        cost = Cost(12 * self.megabytes(dataset), 0.3 * self.megabytes(dataset))

        def read(steps: Branch) -> Any:
            files = {path: source.argument(steps) for path, source in self.files(dataset).items()}
            train, test = listed(entry.path or entry.train), listed(entry.test)
            if entry.synthetic:
                [name] = train = self.file_names(dataset)
                made = steps.run(generate.generate, name, *asdict(entry.synthetic).values(), cost=cost)
                files[name] = made.file(name)
            options = entry.options | {key: files[path] for key, path in entry.side_files.items()}
            paths = ([files[path] for path in paths] for paths in (train, test))
            return steps.run(ingest.ingest, *paths, options, list(files.values()), cost=cost).file()

        return self.branch(("ingest", dataset), {"dataset": dataset}, dataset, [("", read)])[0]

    def splits(self, dataset: str, folded: bool) -> Outputs:
        data, settings = self.data(dataset), asdict(self.config.evaluation)
        together = settings.pop("repeated_rows") == "together"

        def cut(steps: Branch) -> Outputs:
            cost = Cost(12 * self.megabytes(dataset), 0.1 * self.megabytes(dataset))
            step = steps.run(split.split, data, together, settings if folded else None, cost=cost)
            return steps.wait(step, split.Splits())

        return self.branch(("split", dataset, folded), *self._about(dataset, folded), [("", cut)])[0]

    def encoded(self, dataset: str) -> tuple[Any, dict[str, list[Any]]]:
        """The data set's encoder, and the encoded shards of its `rows` and of its `labels`."""
        entry, data = self.datasets[dataset], self.data(dataset)
        if not entry.encoder:
            return None, {"rows": [], "labels": []}

        def run(steps: Branch) -> tuple[Any, dict[str, list[Any]]]:
            name, files = self.sources.encoder(entry)
            found = steps.run(shard.find_encoder, name, entry.encoder_tokens, files, cost=Cost(1500, 10))
            cut = steps.run(shard.shard, data, entry.encoder_tokens, cost=Cost(12 * self.megabytes(dataset)))
            found, cut = steps.wait(found, ""), steps.wait(cut, {"rows": [1], "labels": [1]})
            encoder, shards = steps.narrow(found["encoder"], found["facts"]), {}
            for kind, sizes in cut["facts"].items():
                shards[kind] = [
                    steps.run(
                        encode.encode,
                        encoder,
                        cut[f"{kind} {number}"],
                        cost=Cost(1500, 10 + tokens / 2000),
                        about=f"{kind}, shard {number + 1} of {len(sizes)}",
                    )["vectors"]
                    for number, tokens in enumerate(sizes)
                ]
            return found["encoder"], shards

        return self.branch(("encode", dataset), {"dataset": dataset}, dataset, [("", run)])[0]

    def trials(self, dataset: str, folded: bool) -> list[Outputs]:
        """The outputs of `features` for each trial."""
        data, splits = self.data(dataset), self.splits(dataset, folded)
        scaling = self.datasets[dataset].features or self.config.features
        megabytes = splits["facts"].megabytes

        encoder, shards = self.encoded(dataset)

        def build(number: int, steps: Branch) -> Outputs:
            arguments = data, splits[f"trial {number}"], scaling, not folded, encoder, shards["rows"]
            step = steps.run(features.features, *arguments, cost=Cost(30 * megabytes, 0.15 * megabytes))
            outputs = steps.wait(step, Size(dimensions=bool(encoder), described=10 * bool(encoder)))
            # The labels' texts are encoded only if a step asks for their vectors.
            vectors = steps.later(features.label_vectors, outputs["label texts"], encoder, shards["labels"])
            wanted = encoder and outputs["facts"].described
            return ChainMap({"label vectors": vectors if wanted else None}, outputs)

        each = self._each_trial(splits, build)
        return self.branch(("features", dataset, folded), *self._about(dataset, folded), each)

    def evaluated(self, dataset: str, method: str, folded: bool) -> list[Evaluated]:
        splits, trials = self.splits(dataset, folded), self.trials(dataset, folded)
        settings: Method = self.methods[method].settings

        def run(number: int, steps: Branch) -> Evaluated:
            own, trial = trials[number], splits["facts"].trials[number]
            rows = features.training_rows(own)
            model = settings.seeded(number).model_steps(steps, rows)
            # The measures of the whole ranking take up to 500 MB.
            cost = Cost(
                rows.size.megabytes + min(500, rows.size.rows * rows.size.labels / 1e4),
                settings.cost(rows.size).seconds / 4,
            )
            predicted = steps.run(predict.predict, model, own["test X"], own["truth"], trial, cost=cost)
            cost = Cost(rows.size.megabytes / 4)
            return Evaluated(
                predicted, steps.run(evaluate.evaluate, predicted.file(), own["truth"], trial, cost=cost)
            )

        about, each = self._about(dataset, folded, method), self._each_trial(splits, run)
        return self.branch(("evaluate", dataset, method, folded), *about, each, settings.runs_outside_code)

    def _about(self, dataset: str, folded: bool, method: str | None = None) -> tuple[dict[str, str], str]:
        """The subject and the title of a branch's jobs."""
        subject = {"dataset": dataset} | ({"method": method} if method else {})
        purpose = {(True, True): ["to choose the tagger"], (False, False): ["all rows"]}
        return subject, ", ".join(
            [*subject.values(), *purpose.get((folded, bool(self.datasets[dataset].test)), [])]
        )

    @staticmethod
    def _each_trial(splits: Outputs, function: Callable[[int, Branch], Any]) -> list[Any]:
        trials = splits["facts"].trials
        names = (f"repeat {repeat}, " * bool(trials[-1][0]) + f"fold {fold}" for repeat, fold in trials)
        return [(name * (len(trials) > 1), partial(function, number)) for number, name in enumerate(names)]
