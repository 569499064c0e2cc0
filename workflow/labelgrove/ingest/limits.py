"""Limits on the size of an input, well above real use.

A size that a file states is checked before any memory is allocated for it.
"""

from labelgrove.errors import DataError

LIMITS = {
    "rows": 1_000_000_000,
    "features": 20_000_000,
    "labels": 5_000_000,
    "columns": 100_000,  # of a CSV file
    "implied values": 200_000_000,  # values that sparse ARFF rows leave out and that are not zero
    "characters in a line": 64_000_000,
}


def check_limit(what: str, count: int, where: object) -> None:
    if count > LIMITS[what]:
        raise DataError(
            f"{where}: {count:,} {what} is past the limit of {LIMITS[what]:,}. "
            "Check that the number is right, or use a part of the data."
        )
