"""One reader for each file format. Each has a `read` function that yields sheets."""

from collections.abc import Iterator, Sequence
from importlib import import_module
from pathlib import Path

from labelgrove.errors import DataError
from labelgrove.ingest.lines import open_lines
from labelgrove.ingest.options import ReadOptions
from labelgrove.ingest.sheet import Sheet

ENDINGS = {
    "arff": (".arff",),
    "csv": (".csv", ".tsv", ".tab"),
    "jsonl": (".jsonl", ".ndjson", ".json"),
    "parquet": (".parquet", ".pq"),
    "xmc": (".svm", ".libsvm", ".xmc"),
}
_READERS = {
    "arff": "arff_rows",
    "csv": "delimited",
    "jsonl": "json_lines",
    "parquet": "parquet",
    "xmc": "xmc",
}
_UNREADABLE = (".xls", ".xlsx", ".xlsm", ".ods", ".zip", ".bz2", ".xz", ".zst", ".npz", ".pkl")


def read_sheets(
    path: Path,
    options: ReadOptions,
    wanted: Sequence[str],
    batch_rows: int | None = None,
    line_up: bool = False,
) -> Iterator[Sheet]:
    """The file's rows, at most `batch_rows` at a time. The `wanted` columns help to find a header."""
    form = file_format(path, options)
    reader = import_module(f"labelgrove.ingest.formats.{_READERS[form]}")
    return reader.read(path, options, wanted, batch_rows, **({"line_up": line_up} if form == "csv" else {}))


def file_format(path: Path, options: ReadOptions) -> str:
    """The format that the ending stands for; else the `format` option; else LIBSVM or delimited text."""
    if not path.exists():
        raise DataError(f"{path} does not exist. Check the path.")
    if path.is_dir():
        raise DataError(f"{path} is a folder. Name a file in it.")
    ending = Path(path.name.lower().removesuffix(".gz")).suffix
    if ending in _UNREADABLE:
        raise DataError(f"{path}: {ending} files cannot be read. Unpack it, or save it as CSV or Parquet.")
    for name, endings in ENDINGS.items():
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
        return "xmc" if is_xmc(lines) else "csv"
