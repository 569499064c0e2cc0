"""Check the whole config before any job runs, and expand its sweeps."""

import itertools
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import fields, replace
from typing import Any

from labelgrove.errors import ConfigError
from labelgrove.methods.settings import KINDS
from labelgrove.methods.validation import unknown, validate
from labelgrove.schedule.config import (
    Config,
    DatasetConfig,
    Download,
    Evaluation,
    MethodConfig,
    Report,
    Synthetic,
    TaggerConfig,
    Training,
)

MAX_METHODS = 1000
_SECTIONS = {
    "evaluation": Evaluation,
    "training": Training,
    "report": Report,
    "tagger": TaggerConfig,
    "download": Download,
}


def load_config(given: Mapping[str, Any], demo: Mapping[str, Any]) -> Config:
    """`demo` supplies the data sets and the methods where `given` has none."""
    values = {"datasets": demo["datasets"], "methods": demo["methods"], **given}
    for name in _SECTIONS.keys() & values.keys():
        values[name] = validate(_SECTIONS[name], {} if values[name] is None else values[name], name)
    config = validate(Config, values, "config")

    datasets = [_dataset(entry, number) for number, entry in enumerate(config.datasets, 1)]
    names = [dataset.name for dataset in datasets]
    methods = [
        m for number, entry in enumerate(config.methods, 1) for m in _methods(entry, number, names, config)
    ]
    for what, entries in (("data sets", names), ("methods", [method.name for method in methods])):
        name, count = Counter(entries).most_common(1)[0]
        if count > 1:
            raise ConfigError(
                f"duplicate name: {count} {what} are called {name!r}. Give each a name of its own."
            )
    for name in config.folders.keys() - names:
        raise ConfigError(f"folders: {unknown('data set', name, names)}")
    tagger = config.tagger and _tagger(config.tagger, names, methods)
    return replace(config, datasets=datasets, methods=methods, tagger=tagger)


def _where(what: str, entry: Any, number: int) -> str:
    if not isinstance(entry, Mapping):
        raise ConfigError(f"{what} {number}: expected `key: value` lines, not {entry!r}.")
    return f"{what} {entry.get('name', number)!r}"


def _dataset(entry: Any, number: int) -> DatasetConfig:
    where = _where("data set", entry, number)
    entry = {
        **entry,
        **{
            key: [entry[key]]
            for key in ("text", "categorical", "ignore", "terms")
            if isinstance(entry.get(key), str)
        },
    }
    if "synthetic" in entry:
        entry["synthetic"] = validate(Synthetic, entry["synthetic"] or {}, f"{where}, synthetic")
    return validate(DatasetConfig, entry, where)


def _methods(entry: Any, number: int, datasets: list[str], config: Config) -> Iterator[MethodConfig]:
    where, parameters = _where("method", entry, number), dict(entry)
    kind = parameters.pop("method", parameters.get("name"))
    if not isinstance(kind, str) or kind not in KINDS:
        raise ConfigError(f"{where}: {unknown('method', kind, KINDS)}")
    family, sweep = str(parameters.pop("name", kind)), parameters.pop("sweep", None) or {}
    own = parameters.pop("datasets", None) or datasets
    own = own if isinstance(own, list) else [own]
    for name in own:
        if name not in datasets:
            raise ConfigError(f"{where}: {unknown('data set', name, datasets)}")
    if not isinstance(sweep, Mapping) or not all(
        isinstance(values, list) and values for values in sweep.values()
    ):
        raise ConfigError(f"{where}: `sweep` gives each parameter a list of values, such as `k: [2, 4]`.")
    combinations = list(itertools.islice(itertools.product(*sweep.values()), MAX_METHODS + 1))
    if len(combinations) > MAX_METHODS:
        raise ConfigError(f"{where}: the sweep has more than {MAX_METHODS} combinations.")

    for values in combinations:
        swept = dict(zip(sweep, values, strict=True))
        settings = validate(
            KINDS[kind], {"random_state": config.evaluation.seed, **parameters, **swept}, where
        )
        name = f"{family}[{','.join(f'{key}={value}' for key, value in swept.items())}]" if swept else family
        yield MethodConfig(name, settings, family, swept, own)


def _tagger(tagger: TaggerConfig, datasets: list[str], methods: list[MethodConfig]) -> TaggerConfig:
    if tagger.dataset is None and len(datasets) > 1:
        raise ConfigError(f"tagger: say which `dataset` to fit, one of: {', '.join(datasets)}.")
    dataset = tagger.dataset or datasets[0]
    if dataset not in datasets:
        raise ConfigError(f"tagger: {unknown('data set', dataset, datasets)}")
    names = [method.name for method in methods if dataset in method.datasets]
    if not names or tagger.method not in ("best", *names):
        raise ConfigError(f"tagger: {unknown('method', tagger.method, ['best', *names])}")
    return replace(tagger, dataset=dataset)


def resolved(config: Config) -> dict[str, Any]:
    """The config with every default filled in, in a form that can be run again."""

    def plain(section: Any) -> Any:
        if not hasattr(section, "__dataclass_fields__"):
            return section
        values = {f.name: plain(getattr(section, f.name)) for f in fields(section)}
        return {name: value for name, value in values.items() if value not in (None, [], {})}

    def method(entry: MethodConfig) -> dict[str, Any]:
        own = {"datasets": entry.datasets} if len(entry.datasets) < len(config.datasets) else {}
        return {
            "name": entry.name,
            "method": entry.settings.kind,
            **own,
            **entry.settings.for_stage("predict"),
        }

    datasets = [{"name": dataset.name, **plain(dataset)} for dataset in config.datasets]
    return plain(config) | {"datasets": datasets, "methods": [method(entry) for entry in config.methods]}
