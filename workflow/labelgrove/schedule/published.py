"""Published figures to compare with: a CSV file with the columns dataset, method, metric, value and sd."""

import csv
import math
import re
from pathlib import Path

from labelgrove.errors import ConfigError

_NEEDED = ("dataset", "method", "metric", "value")


def read_published(path: str) -> list[list[str | float | None]]:
    try:
        lines = Path(path).read_text(encoding="utf-8-sig").splitlines(keepends=True)
    except UnicodeError:
        raise ConfigError(f"{path} is not UTF-8 text. Save it as CSV UTF-8.") from None
    words = (set(re.findall(r"\w+", line.lower())) for line in lines)
    start = next((i for i, found in enumerate(words) if found >= set(_NEEDED)), None)
    if start is None:
        raise ConfigError(f"{path} needs a header with the columns {', '.join(_NEEDED)}, and optionally sd.")
    separator = max(",;\t", key=lines[start].count)
    header, *records = csv.reader(lines[start:], delimiter=separator)
    names, rows = [name.strip().lower() for name in header], []
    for number, record in enumerate(records, start + 2):
        cells = {name: cell.strip() or None for name, cell in zip(names, record, strict=False)}
        if not any(cells.values()):
            continue
        if any(record[len(names) :]) or not cells.get("dataset") or not cells.get("metric"):
            raise ConfigError(
                f"{path}, line {number}: expected one value each for {', '.join(filter(None, names))}."
            )
        figures = [_number(cells.get(name), f"{path}, line {number}") for name in ("value", "sd")]
        rows.append([cells["dataset"], cells.get("method"), cells["metric"], *figures])
    return rows


def _number(cell: str | None, where: str) -> float | None:
    if cell is None or cell.upper() in ("NA", "N/A"):
        return None
    try:
        if math.isfinite(value := float(cell)):
            return value
    except ValueError:
        pass
    raise ConfigError(f"{where}: {cell!r} is not a number. Write it plainly, such as 0.45 or 12920.")
