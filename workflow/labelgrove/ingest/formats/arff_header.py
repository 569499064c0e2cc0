"""The header of an ARFF file. liac-arff decodes the types and the quoted names."""

import re
from dataclasses import dataclass
from pathlib import Path

import arff

from labelgrove.errors import DataError
from labelgrove.ingest.limits import check_limit
from labelgrove.ingest.lines import Lines
from labelgrove.ingest.names import shorten
from labelgrove.ingest.tag_cells import QUOTED

# liac-arff's own pattern runs on to the last quote of the line, and leaves escapes in a name.
ATTRIBUTE = re.compile(rf"@attribute\s+({QUOTED}|[^\s{{]+)\s*(\S.*)", re.IGNORECASE)
# Weka separates values by commas or white space, and takes % as the start of a comment.
TOKEN = re.compile(rf"{QUOTED}|%.*|[{{}}]|[^\s,{{}}]+")
MEKA_OPTION = re.compile(r"""(?:^|[\s:])-C\s+(-?\d{1,12})(?=[\s'"]|$)""")

NUMBER, STRING = "number", "string"
Type = str | tuple[str, ...]


@dataclass(frozen=True)
class Header:
    names: list[str]
    # NUMBER, STRING or the declared values.
    types: list[Type]
    meka_labels: list[str]
    date_patterns: dict[str, str]


def split_values(text: str) -> list[str | None] | dict[int, str | None]:
    """The values of a dense or a sparse row, unquoted; None is `?`. Raises ValueError."""
    try:
        # The public decoder cannot mix sparse and dense rows without making them all dense.
        return arff._parse_values(text)
    except arff.ArffException:
        raise ValueError("check its quotes, commas and braces") from None


def tokens(text: str) -> tuple[list[str], str]:
    """The values and braces of a line as Weka finds them, and the line without its comment."""
    found = TOKEN.findall(text)
    if found and found[-1].startswith("%"):
        return found[:-1], text.removesuffix(found[-1]).rstrip()
    return found, text


def read_header(path: Path, lines: Lines, use_meka: bool) -> Header:
    """Read up to and including the @data line."""
    relation = ""
    attributes: dict[str, Type] = {}
    known_types: dict[str, Type] = {}
    dates = {}
    for number, raw in lines:
        line = raw.strip()
        if match := ATTRIBUTE.fullmatch(line):
            name, declaration = match.groups()
            try:
                if declaration not in known_types:
                    known_types[declaration] = _decode_type(declaration)
                name = _unquote(name)
                if declaration.lower().startswith("date"):
                    dates[name] = _unquote(tokens(declaration)[1][4:].strip() or "yyyy-MM-dd'T'HH:mm:ss")
            except ValueError as error:
                raise DataError(
                    f"{path}, line {number}: attribute {shorten(name)} is malformed: {error}."
                ) from None
            if name in attributes:
                raise DataError(
                    f"{path}, line {number}: attribute {shorten(name)} is declared twice. Rename one."
                )
            attributes[name] = known_types[declaration]
        elif line.lower().startswith("@relation"):
            relation = line
        elif line.lower().startswith("@data") and attributes:
            check_limit("features", len(attributes), path)
            names = list(attributes)
            meka_labels = _meka_labels(path, relation, names) if use_meka else []
            return Header(names, list(attributes.values()), meka_labels, dates)
        elif line and not line.startswith("%"):
            raise DataError(
                f"{path}, line {number}: {shorten(line)} is not @relation, @attribute NAME TYPE or @data."
            )
    raise DataError(f"{path} has no @data line. Check that it is a whole ARFF file.")


def _unquote(name: str) -> str:
    if name[0] not in "'\"":
        return name
    try:
        return split_values(name)[0] or ""
    except ValueError:
        # As in Weka, a backslash before any other character just stands for that character.
        return re.sub(r"\\(.)", r"\1", name[1:-1])


def _decode_type(declaration: str) -> Type:
    words, declaration = tokens(declaration)
    # A range may follow a number's type, as in `integer [1,10]`.
    declaration = re.sub(r"^(\w+)\s*([\[(].*|%.*)", r"\1", declaration)
    if declaration.startswith("{") and declaration.endswith("}"):
        values = split_values(",".join(words[1:-1]) or "?")
        declared = tuple(dict.fromkeys(value for value in values if isinstance(value, str)))
        if declared:
            return declared
    elif declaration.lower().startswith("date"):
        return STRING
    elif declaration.isalpha():
        try:
            decoded = arff.loads(f"@relation r\n@attribute a {declaration}\n@data")
            return STRING if decoded["attributes"][0][1] == "STRING" else NUMBER
        except arff.ArffException:
            pass
    raise ValueError(
        f"its type is {shorten(declaration)}, not numeric, string, date or a list of values in braces"
    )


def _meka_labels(path: Path, relation: str, names: list[str]) -> list[str]:
    """MEKA's `-C n` makes the first n attributes the labels, and `-C -n` the last n."""
    match = MEKA_OPTION.search(relation)
    count = int(match[1]) if match else 0
    if abs(count) > len(names):
        raise DataError(f"{path}: @relation says -C {count}, but there are only {len(names)} attributes.")
    return names[:count] if count >= 0 else names[count:]
