"""One reader for each file format. Each has a `read` function that yields sheets."""

import re
from collections.abc import Iterator, Sequence
from importlib import import_module
from itertools import islice
from pathlib import Path

from labelgrove.errors import DataError
from labelgrove.ingest.lines import open_lines
from labelgrove.ingest.options import ReadOptions
from labelgrove.ingest.sheet import Sheet, merge_sheets

# format -> its reader's module, and the endings that stand for it.
FORMATS = {
    "arff": ("arff_rows", [".arff"]),
    "csv": ("delimited", [".csv", ".tsv", ".tab"]),
    "fasttext": ("fasttext", []),
    "jsonl": ("json_lines", [".jsonl", ".ndjson", ".json"]),
    "parquet": ("parquet", [".parquet", ".pq"]),
    "xlsx": ("workbook", [".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"]),
    "xmc": ("xmc", [".svm", ".libsvm", ".xmc"]),
}
_WITH_BLANK_ROWS = ("csv", "fasttext", "xlsx")
_UNREADABLE = (".zip", ".bz2", ".xz", ".zst", ".npz", ".pkl")


def read_sheets(
    path: Path,
    options: ReadOptions,
    wanted: Sequence[str],
    batch_rows: int | None = None,
    keep_blanks: bool = False,
) -> Iterator[Sheet]:
    """The file's rows, at most `batch_rows` at a time. The `wanted` columns help to find a header.

    With `keep_blanks`, a file without ids keeps its blank rows, so that predictions line up with its rows.
    """
    form = file_format(path, options)
    reader = import_module(f"labelgrove.ingest.formats.{FORMATS[form][0]}")
    further = {"keep_blanks": keep_blanks} if form in _WITH_BLANK_ROWS else {}
    return reader.read(path, options, wanted, batch_rows, **further)


def read_whole(path: Path, options: ReadOptions, wanted: Sequence[str]) -> Sheet:
    """All the file's rows as one sheet. A file without rows is an error."""
    if not (sheets := list(read_sheets(path, options, wanted))):
        raise DataError(f"{path} has no rows.")
    return merge_sheets(sheets)


def file_format(path: Path, options: ReadOptions) -> str:
    """The format that the ending stands for; else the `format` option; else what the first lines show."""
    if not path.exists():
        raise DataError(f"{path} does not exist. Check the path.")
    if path.is_dir():
        raise DataError(f"{path} is a folder. Name a file in it.")
    ending = Path(path.name.lower().removesuffix(".gz")).suffix
    if ending in _UNREADABLE:
        raise DataError(f"{path}: {ending} files cannot be read. Unpack it, or save it as CSV or Parquet.")
    for name, (_, endings) in FORMATS.items():
        if ending in endings:
            return name
    if options.format:
        return options.format
    if options.columns:
        return "csv"
    if not path.is_file():
        raise DataError(f"{path} can be read only once, so its format cannot be found out. Set `format`.")
    from labelgrove.ingest.formats.xmc import is_xmc

    with open_lines(path, options.encoding) as lines:
        head = [line for _, line in islice(lines, 20)]
    labelled = [bool(re.search(r"(^|\s)__label__\S", line)) for line in head if not line.isspace()]
    if 2 * sum(labelled) > len(labelled):
        return "fasttext"
    return "xmc" if is_xmc(head) else "csv"
