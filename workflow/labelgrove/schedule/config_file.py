"""Read a config file. An error names the faulty line, where Snakemake would only call the file invalid."""

from pathlib import Path
from typing import Any

import yaml

from labelgrove.errors import ConfigError


class _Loader(yaml.SafeLoader):
    """Refuse a repeated key. PyYAML would silently keep the last, which drops a block of the config."""

    def compose_mapping_node(self, anchor: Any) -> Any:
        node, seen = super().compose_mapping_node(anchor), set()
        for key, _ in node.value:
            if isinstance(key.value, str) and key.value != "<<":
                if key.value in seen:
                    problem = f"`{key.value}` is given twice. Join the two"
                    raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
                seen.add(key.value)
        return node


def read_yaml(path: Path) -> dict[str, Any]:
    try:
        config = yaml.load(path.read_text(encoding="utf-8"), _Loader)
    except FileNotFoundError:
        raise ConfigError(f"There is no config file {path}.") from None
    except UnicodeError:
        raise ConfigError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
    except yaml.MarkedYAMLError as error:
        marks = [mark.line + 1 for mark in (error.problem_mark, error.context_mark) if mark]
        begun = f" ({error.context} that begins on line {marks[-1]})" if error.context else ""
        raise ConfigError(f"{path}, line {marks[0]}: {error.problem}{begun}.") from None
    except yaml.YAMLError as error:
        raise ConfigError(f"{path} is not YAML: {error}") from None
    if not isinstance(config, dict):
        raise ConfigError(f"{path} must hold `key: value` lines, such as `datasets:`.")
    return config
