"""Check reading options, which may come from a Python call as well as from a config."""

import codecs
import os
from dataclasses import fields
from typing import Any, get_args

from labelgrove.errors import ConfigError
from labelgrove.ingest.options import Format, ReadOptions, TagForm, Terms

LISTS = ("text", "categorical", "ignore", "columns", "terms")  # one name may stand for a list of one
_CHOICES = {
    "format": (None, *get_args(Format)),
    "decimal": (None, ".", ","),
    "tag_form": (None, *get_args(TagForm)),
}


def options_from_keywords(**keywords: Any) -> ReadOptions:
    """Accept what Python callers write: paths, any sequence of names, and one name for a list of one."""
    known = [field.name for field in fields(ReadOptions)]
    values = {}
    for name, value in keywords.items():
        if name not in known:
            raise ConfigError(f"Unknown reading option {name!r}. The options are {', '.join(known)}.")
        if isinstance(value, os.PathLike):
            value = os.fspath(value)
        if isinstance(value, str):
            values[name] = [value] if name in LISTS else value
        elif value is not None:
            if name not in (*LISTS, "labels") or not hasattr(value, "__iter__"):
                raise ConfigError(f"The reading option {name!r} cannot be {value!r}.")
            values[name] = [str(item) for item in value]
    return ReadOptions(**values)  # type: ignore[arg-type]


def check_options(options: ReadOptions) -> None:
    for name, choices in _CHOICES.items():
        if getattr(options, name) not in choices:
            allowed = ", ".join(repr(choice) for choice in choices if choice)
            raise ConfigError(f"`{name}` is {getattr(options, name)!r}, but must be one of {allowed}.")
    if len(ways := options.split_by()) > 1:
        raise ConfigError(f"`{'` and `'.join(ways)}` each say how to split the rows. Keep one of them.")
    if not options.terms or not set(options.terms) <= set(get_args(Terms)):
        raise ConfigError(f"`terms` is {options.terms}, but must list some of {', '.join(get_args(Terms))}.")
    if options.separator is not None and (
        len(options.separator) != 1 or options.separator in "\r\n" + options.quote
    ):
        raise ConfigError(f'`separator` is {options.separator!r}, but must be one character. A tab is "\\t".')
    if len(options.quote) > 1:
        raise ConfigError(f"`quote` is {options.quote!r}, but must be one character, or '' for none.")
    try:
        codecs.lookup(options.encoding)
    except LookupError:
        raise ConfigError(
            f"`encoding` is {options.encoding!r}, which is unknown. Try utf-8 or cp1252."
        ) from None
