"""Check the whole config before any job runs, and expand its sweeps."""

import itertools
import math
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import fields, replace
from typing import Any

from labelgrove.errors import ConfigError
from labelgrove.ingest.keywords import LISTS
from labelgrove.methods.method import Method
from labelgrove.methods.registry import find_method
from labelgrove.methods.tuned import TunedMethod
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

MAX_COMBINATIONS = 1000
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
        **{key: [entry[key]] for key in LISTS if isinstance(entry.get(key), str)},
    }
    if "synthetic" in entry:
        entry["synthetic"] = validate(Synthetic, entry["synthetic"] or {}, f"{where}, synthetic")
    return validate(DatasetConfig, entry, where)


def _methods(entry: Any, number: int, datasets: list[str], config: Config) -> Iterator[MethodConfig]:
    where, given = _where("method", entry, number), dict(entry)
    kind = given.pop("method", given.get("name"))
    try:
        declared, implied = find_method(kind)
    except ConfigError as error:
        raise ConfigError(f"{where}: {error}") from None
    family, own = str(given.pop("name", kind)), given.pop("datasets", None) or datasets
    own = own if isinstance(own, list) else [own]
    for name in own:
        if name not in datasets:
            raise ConfigError(f"{where}: {unknown('data set', name, datasets)}")
    grids = {key: grid for key in ("sweep", "tune") if (grid := given.pop(key, None))}
    sweep, tune = (_combinations(grids.get(key, {}), f"{where}: `{key}`") for key in ("sweep", "tune"))
    if shared := sweep[0].keys() & tune[0].keys():
        raise ConfigError(f"{where}: {shared.pop()} is in both `sweep` and `tune`. Keep it in one.")
    for name in tune[0].keys() & {"metric", "top_k", "inner_folds", "random_state"}:
        raise ConfigError(f"{where}: {name} says how `tune` compares, so it cannot be tuned itself.")
    given = {"random_state": config.evaluation.seed, **given, **implied}
    defaults = {f.name: f.default for f in fields(declared) if f.name != "n_jobs"}
    filled = {"name": family, "method": kind, **({"datasets": own} if own != datasets else {})}
    filled |= defaults | given | grids

    def method(chosen: dict[str, Any]) -> Method:
        values = given
        for name, value in chosen.items():
            values = declared.route_setting(values, str(name), value)
        return validate(declared, values, where)

    for swept in sweep:
        options = {_describe(tuned): method(swept | tuned) for tuned in tune}
        settings = TunedMethod(options=options) if "tune" in grids else options[""]
        shown = {name: value for name, value in filled.items() if name in defaults and name not in tune[0]}
        shown |= swept | ({"tune": grids["tune"]} if "tune" in grids else {})
        name = f"{family}[{_describe(swept)}]" if swept else family
        yield MethodConfig(name, kind, settings, shown, family, swept, own, filled)


def _combinations(grid: Any, where: str) -> list[dict[str, Any]]:
    if not isinstance(grid, Mapping) or not all(
        isinstance(values, list) and values for values in grid.values()
    ):
        raise ConfigError(f"{where} gives each parameter a list of values, such as `k: [2, 4]`.")
    if math.prod(map(len, grid.values())) > MAX_COMBINATIONS:
        raise ConfigError(f"{where} has more than {MAX_COMBINATIONS} combinations.")
    return [dict(zip(grid, values, strict=True)) for values in itertools.product(*grid.values())]


def _describe(values: dict[str, Any]) -> str:
    return ",".join(f"{name}={value}" for name, value in values.items())


def _tagger(tagger: TaggerConfig, datasets: list[str], methods: list[MethodConfig]) -> TaggerConfig:
    if tagger.dataset is None and len(datasets) > 1:
        raise ConfigError(f"tagger: say which `dataset` to fit, one of: {', '.join(datasets)}.")
    dataset = tagger.dataset or datasets[0]
    if dataset not in datasets:
        raise ConfigError(f"tagger: {unknown('data set', dataset, datasets)}")
    names = [method.name for method in methods if dataset in method.datasets]
    if not names or tagger.method not in ("best", *names):
        raise ConfigError(f"tagger: {unknown('method', tagger.method, ['best', *names])}")
    for method in methods if tagger.min_precision else []:
        if (
            method.name in names
            and tagger.method in ("best", method.name)
            and not method.settings.keeps_precision
        ):
            raise ConfigError(
                f"tagger: `min_precision` needs held-out figures, which {method.name!r} does not get. "
                "Give it `threshold: global` or `calibrate: true`, or name another as the tagger's `method`."
            )
    return replace(tagger, dataset=dataset)
