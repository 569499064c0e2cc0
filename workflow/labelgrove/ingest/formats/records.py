"""Split delimited text into records."""

import csv
from itertools import chain
from pathlib import Path

from labelgrove.errors import DataError
from labelgrove.ingest.limits import LIMITS
from labelgrove.ingest.lines import Lines

# Stands between the fields of a record, so that Polars can split a whole batch of them at once.
BETWEEN = "\x1f"


def records(path: Path, lines: Lines, separator: str, quote: str, blanks: bool = False) -> Lines:
    """Yield each record's first line number, and its fields joined by `BETWEEN`. Blank ones need `blanks`."""
    csv.field_size_limit(max(csv.field_size_limit(), LIMITS["characters in a line"]))
    further = (line for _, line in lines)
    for number, line in lines:
        if quote and quote in line:
            reader = csv.reader(
                chain([line], further),
                delimiter=separator,
                quotechar=quote,
                skipinitialspace=True,
                strict=True,
            )
            try:
                record = BETWEEN.join(fields := next(reader))
            except csv.Error as error:
                raise DataError(
                    f"{path}, line {number}: a quoted field is not closed properly ({error}). Double each "
                    f"{quote} inside a quoted field, or set `quote` to '' if this file does not quote fields."
                ) from None
            if record.count(BETWEEN) >= len(fields):
                record = BETWEEN.join([field.replace(BETWEEN, " ") for field in fields])
        else:
            record = line.removesuffix("\n").replace(BETWEEN, " ").replace(separator, BETWEEN)
        # `isspace` counts BETWEEN as white space, so a record of empty fields is blank too.
        if blanks or (record and not record.isspace()):
            yield number, record
