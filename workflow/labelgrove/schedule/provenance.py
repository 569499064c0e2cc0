"""What the report says about its run, so that a reader can make it again."""

import os
import platform
import shlex
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import yaml

from labelgrove.jobs.software import LIBRARIES
from labelgrove.schedule.config import Config


def provenance(
    config: Config,
    file: Path | None,
    studies: Path,
    overrides: Mapping[str, Any],
    version: Callable[[str], str],
) -> list[tuple[str, str]]:
    """`file` is the one given with --configfile. See the table `provenance` in report/schema.sql."""
    command, facts = ["labelgrove", "run"], [("title", config.report.title)]
    if file and file.parent.resolve() == studies.resolve():
        command += ["--study", file.stem, *["--config"] * bool(overrides)]
        command += [f"{key}={_plain(value)}" for key, value in overrides.items()]
    else:  # the resolved config holds the overrides; it replaces the file, beside which its paths may lie
        command += ["--configfile", os.path.relpath(file)] if file else []
        facts.append(("config_file", command[-1] if file else "config.yaml"))
    text = yaml.safe_dump(resolved(config), sort_keys=False, allow_unicode=True, default_flow_style=None)
    facts += [("command", shlex.join(command)), ("config", text), ("seed", str(config.evaluation.seed))]
    facts += [("note", note) for note in config.report.notes]
    facts += [("metric", name) for name in config.report.metrics]
    facts += [("tagger_metric", config.tagger.metric if config.tagger else None)]
    facts += [("version python", platform.python_version())]
    facts += [(f"version {name}", version(name)) for name in ("labelgrove", "snakemake", *LIBRARIES)]
    return [(key, value) for key, value in facts if value is not None]


def resolved(config: Config) -> dict[str, Any]:
    """The config with every default filled in, in a form that can be run again."""

    def filled(section: Any) -> Any:
        if not isinstance(section, dict):
            return section
        return {name: filled(value) for name, value in section.items() if value not in (None, [], {})}

    entries = {id(method.entry): method.entry for method in config.methods}.values()
    datasets = [filled({"name": dataset.name} | asdict(dataset)) for dataset in config.datasets]
    return _plain(filled(asdict(config)) | {"datasets": datasets, "methods": list(entries)})


def _plain(value: Any) -> Any:
    """Snakemake's mappings are of types that YAML cannot write."""
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items()}
    return list(map(_plain, value)) if isinstance(value, Sequence) and not isinstance(value, str) else value
