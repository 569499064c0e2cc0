"""Check settings against their declarations, with messages that name the mistake."""

from collections.abc import Iterable, Mapping
from dataclasses import fields
from difflib import get_close_matches
from functools import cache
from typing import Any, TypeVar

from pydantic import TypeAdapter, ValidationError

from labelgrove.errors import ConfigError

Declared = TypeVar("Declared")
_adapter: Any = cache(TypeAdapter)


def unknown(what: str, name: object, known: Iterable[str]) -> str:
    known = list(known)
    close = get_close_matches(str(name), known, 1)
    return f"unknown {what} {name!r}. " + (
        f"Did you mean {close[0]!r}?" if close else f"Use one of: {', '.join(known)}."
    )


def validate(declaration: type[Declared], values: Any, where: str) -> Declared:
    """Build the dataclass `declaration` from `values`. Text such as '5' becomes the number that is meant."""
    if not isinstance(values, Mapping):
        raise ConfigError(f"{where}: expected `key: value` lines, not {values!r}.")
    known = [f.name for f in fields(declaration)]  # type: ignore[arg-type]
    for key in values:
        if key not in known:
            raise ConfigError(f"{where}: {unknown('key', key, known)}")
    try:
        checked = _adapter(declaration).validate_python(dict(values))
        if hasattr(checked, "check"):
            checked.check()
    except ValidationError as error:
        key = next(iter(error.errors()[0]["loc"]), "")
        reasons = dict.fromkeys(e["msg"] for e in error.errors() if e["loc"][:1] == (key,) or not key)
        wanted = (
            " or ".join(reasons).replace(" or Input should be", " or").replace("Input should", "it should")
        )
        fault = (
            f"{key} is {values[key]!r}, but {wanted}"
            if key in values
            else f"{key} is missing"
            if key
            else wanted
        )
        raise ConfigError(f"{where}: {fault}.") from None
    except ConfigError as error:
        raise ConfigError(f"{where}: {error}") from None
    return checked
