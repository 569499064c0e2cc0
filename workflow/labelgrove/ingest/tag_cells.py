"""The forms in which programs print a row's tags into one cell, and the tags that each form holds."""

import ast
import json
import re
import warnings
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from typing import Any

import polars as pl

from labelgrove.ingest.options import ReadOptions

QUOTED = r"""(?:"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')"""
_NUMBER = r"(?:-?\d+\.?\d*(?:e[-+]\d+)?|True|False)"
# Only a cell that starts like this can have one of the forms.
FORM_START = r'^(?:[\w.]*"?[\[({<]|&lt;|__label__)'
# The fields of a record that may hold its tag or its list of tags, the likeliest first.
TAG_FIELDS = (
    *("name", "label", "tag", "tag_name", "labels", "tags", "choices", "result", "nodes", "edges", "node"),
    *("display_name", "title", "term", "value", "category", "topic", "genre", "class"),
)


class Bare(str):
    """The inside of a list without quotes, such as [a, b]. It is split later, at the column's separator."""


class Unsure(ValueError):
    """A cell is ambiguous.

    The first argument ends the message that `read_tags` starts by quoting the cell. The second is a piece
    of the cell, by which `read_tags` finds its row. `read_structures` adds that one where it is missing.
    """


def _literal(text: str) -> Any:
    """The value of JSON or of a Python literal. Raises ValueError for other text."""
    with suppress(ValueError, RecursionError):
        return json.loads(text)
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.literal_eval(text)
    except (SyntaxError, TypeError, RecursionError, MemoryError):
        raise ValueError(text) from None


@lru_cache(maxsize=100_000)
def unquote(text: str) -> str:
    """What stands between the quotes, if the text is in quotes."""
    if not re.fullmatch(QUOTED, quoted := text.strip()):
        return text
    with suppress(ValueError):
        return _literal(quoted)
    return quoted[1:-1]


def _arguments(inside: str) -> Any:
    return _parse(inside if inside.startswith(("[", "{", "(")) else f"[{inside}]")


# Each form is a pattern for the whole cell, and a function from the pattern's group to the cell's value.
# The first form that matches and gives a value is taken.
FORMS: list[tuple[str, Callable[[str], Any]]] = [
    # Stack Exchange: <a><b>, which its XML dumps escape.
    (r"<([^<>]+)>", Bare),
    (r"<([^<>]+(?:>\s*<[^<>]+)+)>", re.compile(r">\s*<").split),
    (r"&lt;(.+)&gt;", re.compile("&gt;&lt;").split),
    # [a][b]
    (r"\[([^][]+(?:\]\s*\[[^][]+)+)\]", re.compile(r"\]\s*\[").split),
    # fastText: __label__a __label__b
    (r"((?:__label__\S++\s*)+)", lambda cell: [tag.strip(" ,;|") for tag in cell.split("__label__")]),
    # R's empty vector.
    (r"(character|integer|numeric|logical)\(0\)", lambda _: []),
    # R, NumPy, PyTorch, Spark and Python: c("a", "b"), array(['a'], dtype=object), set()
    (r"(?:c|[lL]ist|array|WrappedArray|tensor|(?:frozen)?set)\((.*?)(?:,\s*dtype=.*)?\)", _arguments),
    # NumPy prints no commas, and pandas leaves nan for no tag: ['a' 'b'], ['a', nan], [0 1 3], [1. 0.]
    (
        rf"\[((?:\s*(?:{QUOTED}|nan|None),?)++)\s*\]",
        lambda inside: list(map(unquote, re.findall(QUOTED, inside))),
    ),
    (rf"\[\s*({_NUMBER}(?:\s+{_NUMBER})*)\s*\]", str.split),
    # Numbers keep their order and their spelling, which a Python set or float would lose: {1,0,0}, [4.10]
    (r"[\[({]([-\d.,\s]*)[\])}]", re.compile(r"[,\s]+").split),
    # A list that was printed as JSON twice.
    (r'("[\[{].*")', lambda cell: _parse(str(_literal(cell)))),
    # JSON and Python: lists, tuples, sets and records.
    (r"([\[({].*[\])}])", _literal),
    # Lists that need no quotes. Java and Spark: [a, b] or (a, b). Postgres: {a,"b c",NULL}
    (rf'\[((?:{QUOTED}|[^][{{}}"])*+)\]', Bare),
    (r"\(([^][{}()]*)\)", Bare),
    (
        r"""\{((?!')(?:"(?:[^"\\]|\\.)*"(?!\s*:)|[^{}"=])*+)\}""",
        lambda inside: Bare(re.sub(r"\bNULL\b", "", inside)),
    ),
]
_COMPILED = [(re.compile(pattern, re.DOTALL), read) for pattern, read in FORMS]
# NumPy 2 prints the items of a list as np.str_('a'), np.int64(3) and np.True_.
_NUMPY_SCALAR = re.compile(rf"\bnp\.(?:\w+\(({QUOTED}|{_NUMBER})\)|(True|False)_)")


def _parse(cell: str) -> Any:
    for pattern, read in _COMPILED:
        if match := pattern.fullmatch(cell):
            with suppress(ValueError):
                return read(match[1])
    raise ValueError(cell)


def read_structures(cells: pl.Series, options: ReadOptions) -> dict[str, list[str] | Bare]:
    """Those of the distinct, filled `cells` that are printed structures, each with its tags."""
    found: dict[str, list[str] | Bare] = {}
    for cell in cells.filter(cells.str.contains(FORM_START)):
        try:
            found[cell] = _cell_tags(cell, options)
        except Unsure as doubt:
            raise Unsure(*doubt.args, cell) from None
        except (ValueError, RecursionError):
            continue
    # R prints consecutive ids as a range, so beside cells such as c(1, 3), the cell 1:3 means c(1, 2, 3).
    if any(cell.startswith("c(") for cell in found):
        for cell in cells.filter(cells.str.contains(r"^\d{1,4}:\d{1,4}$")):
            first, last = sorted(map(int, cell.split(":")))
            found[cell] = list(map(str, range(first, last + 1)))
    if len(found) == len(cells):
        return found
    # Beside plain cells, [wip] is a tag, unless another cell shows that such brackets hold a list.
    listing = {cell[0] for cell, tags in found.items() if not isinstance(tags, Bare) or "," in tags}
    return {cell: tags for cell, tags in found.items() if cell[0] in listing}


def _cell_tags(cell: str, options: ReadOptions) -> list[str] | Bare:
    value = _parse(_NUMPY_SCALAR.sub(r"\1\2", cell))
    if isinstance(value, Bare):
        return value
    # spaCy's form is a record with 1 or 0 for each label.
    flags = isinstance(value, dict) and all(flag in (0, 1, None) for flag in value.values())
    if flags and not (options.tag_field or options.tag_form):
        return [str(name) for name, flag in value.items() if flag]
    return _tags(value, options)


def _tags(value: Any, options: ReadOptions) -> list[str]:
    if isinstance(value, dict):
        return _tags(_field({key: item for key, item in value.items() if item is not None}, options), options)
    if not isinstance(value, list | tuple | set):
        if value is ...:
            raise Unsure("was cut short when it was printed. Export the whole list.")
        return [] if value is None else [str(value).removesuffix(".0" * isinstance(value, float))]
    if any(isinstance(item, list | tuple) for item in value):
        raise Unsure(
            "holds lists within a list. Export one list of tags a row, or set `labels` to another column."
        )
    found = [_tags(item, options) for item in value]
    # Label Studio lists one `result` for each annotator.
    results = {frozenset(tags) for item, tags in zip(value, found, strict=True) if _is_annotation(item)}
    if len(results) > 1:
        raise Unsure("holds annotations that disagree. Keep one annotation for each row.")
    return [tag for tags in found for tag in tags]


def _is_annotation(item: Any) -> bool:
    return isinstance(item, dict) and "result" in item and not item.get("was_cancelled")


def _field(record: dict, options: ReadOptions) -> Any:
    """The part of a record that holds its tags."""
    if options.tag_form in ("keys", "values"):
        return list(record if options.tag_form == "keys" else record.values())
    fields = {str(key).lower(): item for key, item in record.items()}
    for name in (options.tag_field.lower(),) if options.tag_field else TAG_FIELDS:
        if name in fields:
            return fields[name]
    if all(isinstance(item, list) for item in fields.values()) and len(fields) <= 1:
        return next(iter(fields.values()), None)
    raise Unsure(
        "does not show which of its parts are the tags. Set `tag_form` to keys or values, "
        "or `tag_field` to the field that holds a tag."
    )
