"""Build the estimators that a config names by import path. The Snakefile imports this, so it stays light."""

import re
from collections.abc import Mapping
from pkgutil import resolve_name
from typing import Any

from labelgrove.errors import ConfigError
from labelgrove.numeric import clock


def is_import_path(name: Any) -> bool:
    return isinstance(name, str) and ("." in name or ":" in name)


def build(path: str, params: Mapping[str, Any] | None, seed: int) -> Any:
    """An unfitted estimator, seeded unless it has a seed of its own.

    A parameter may be an estimator too, written {class: path, params: {...}}. A name such as `estimator__C`
    sets a parameter of such an inner estimator.
    """
    try:
        with clock.paused():  # an import is no part of the time to fit
            declared = resolve_name(path)
    except Exception as error:  # importing runs the user's module, which may raise anything
        raise ConfigError(
            f"{path} cannot be imported ({type(error).__name__}: {error}). Give a class that is installed or "
            "is in a file beside the config, such as sklearn.tree.DecisionTreeClassifier."
        ) from None
    values = {name: _value(name, value, seed) for name, value in (params or {}).items()}
    try:
        estimator = declared(**{name: value for name, value in values.items() if "__" not in name})
        if inner := {name: value for name, value in values.items() if "__" in name}:
            estimator.set_params(**inner)
    except (TypeError, ValueError, AttributeError) as error:
        raise ConfigError(f"{path} does not take these parameters: {error}") from None
    return seeded(estimator, seed)


def seeded(estimator: Any, seed: int) -> Any:
    if hasattr(estimator, "get_params"):
        unset = [name for name, value in estimator.get_params().items() if value is None]
        estimator.set_params(**{name: seed for name in unset if name.endswith("random_state")})
    elif getattr(estimator, "random_state", seed) is None:
        estimator.random_state = seed
    return estimator


def _value(name: str, value: Any, seed: int) -> Any:
    if isinstance(value, list):  # such as a pipeline's steps
        return [_value("", item, seed) for item in value]
    if isinstance(value, str) and re.fullmatch(r"[-+]?\d+\.?\d*[eE][-+]?\d+", value):
        return float(value)  # YAML reads 1e-3 as text
    if isinstance(value, str) and name.endswith(("estimator", "classifier")) and "." in value:
        return build(value, None, seed)
    if isinstance(value, Mapping) and "." in str(path := value.get("class") or value.get("method")):
        if others := value.keys() - {"class", "method", "params"}:
            raise ConfigError(f"{path}: put {', '.join(map(str, others))} under `params`.")
        return build(str(path), value.get("params"), seed)
    return value
