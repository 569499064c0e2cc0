"""The methods that a config can name."""

from typing import Any

from labelgrove.errors import ConfigError
from labelgrove.methods import units
from labelgrove.methods.auto import AutoMethod
from labelgrove.methods.method import Method
from labelgrove.methods.outside import OutsideMethod
from labelgrove.methods.validation import unknown
from labelgrove.train.outside_classes import is_import_path

METHODS: dict[str, type[Method]] = {
    method.kind: method
    for method in (
        units.BinaryRelevanceMethod,
        units.LabelPowersetMethod,
        units.RAkELMethod,
        units.FastRAkELMethod,
        units.HOMERMethod,
        AutoMethod,
    )
}


def find_method(kind: Any) -> tuple[type[Method], dict[str, Any]]:
    """The class for a `method:` of the config, and the parameters that this name implies."""
    if isinstance(kind, str) and kind in METHODS:
        return METHODS[kind], {}
    if is_import_path(kind):
        return OutsideMethod, {"method": kind}
    raise ConfigError(unknown("method", kind, [*METHODS, "a class's import path"]))
