"""The lines of a text file, plain or gzipped."""

import gzip
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import numpy as np

from labelgrove.errors import DataError
from labelgrove.ingest.limits import LIMITS, check_limit
from labelgrove.ingest.options import OptionNeededError

# Parsing takes several times a text's size, so large files go through in pieces of this many characters.
PIECE = 4_000_000

Lines = Iterator[tuple[int, str]]


@contextmanager
def open_lines(path: Path, encoding: str) -> Iterator[Lines]:
    """Yield an iterator of (line number, line), and turn a failure to read into a `DataError`."""
    opener = gzip.open if path.suffix.lower() == ".gz" else open
    try:
        with opener(path, "rt", encoding="utf-8-sig" if encoding.lower() == "utf-8" else encoding) as file:
            yield _numbered(path, iter(partial(file.readline, LIMITS["characters in a line"] + 1), ""))
    except UnicodeError as error:
        raise OptionNeededError(
            f"{path} is not {encoding} text ({error}).",
            "Save it as UTF-8, or set `encoding`: Windows programs often write cp1252 or utf-16.",
        ) from None
    except (OSError, EOFError, zlib.error) as error:
        raise DataError(f"{path} cannot be read: {getattr(error, 'strerror', None) or error}.") from None


def _numbered(path: Path, lines: Iterable[str]) -> Lines:
    longest = LIMITS["characters in a line"]
    for number, line in enumerate(lines, 1):
        if len(line) > longest:
            check_limit("characters in a line", len(line), f"{path}, line {number}")
        yield number, line


def pieces(lines: Lines, rows: int | None) -> Iterator[tuple[np.ndarray, list[str]]]:
    """(line numbers, lines) in pieces of at most `rows` lines and about `PIECE` characters."""
    numbers: list[int] = []
    texts: list[str] = []
    size = 0
    for number, line in lines:
        numbers.append(number)
        texts.append(line)
        size += len(line)
        if size >= PIECE or len(texts) == rows:
            yield np.array(numbers), texts
            numbers, texts, size = [], [], 0
    if texts:
        yield np.array(numbers), texts
