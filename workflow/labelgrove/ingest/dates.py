"""Read dates and timestamps as people and programs write them."""

import re
from contextlib import suppress
from datetime import datetime

import polars as pl

# Commas are dropped, and "/", "-" and "." become spaces, before a day is matched with these.
_CLEAR = ("%Y %m %d", "%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y", "%d %b %y", "%Y %m", "%m %Y", "%b %Y")
_DAY_FIRST = ("%d %m %Y", "%d %m %y")
_MONTH_FIRST = ("%m %d %Y", "%m %d %y")
_JAVA = {"yyyy": "%Y", "yy": "%y", "MMMM": "%B", "MMM": "%b", "MM": "%m", "M": "%m", "dd": "%d", "d": "%d"}
_JAVA |= {"HH": "%H", "H": "%H", "hh": "%I", "mm": "%M", "ss": "%S", "SSS": "%f", "a": "%p", "Z": "%z"}
_STAMP = (
    r"(?i)^(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?(?<day>.{6,30}?)"
    r"(?:[T, ]+(?<hour>[01]?\d|2[0-3]):(?<minute>[0-5]\d)(?::(?<second>[0-6]\d(?:\.\d+)?))? ?(?<half>[ap]m)?"
    r" ?(?:z|utc|gmt)?(?:(?<sign>[+-])(?<zone_hour>\d\d?):?(?<zone_minute>\d\d)?)?)?$"
)


def readings(text: pl.Series) -> tuple[pl.Series, pl.Series]:
    """The cells as microseconds since 1970, with null for one that is no date.

    The first result reads 01/02/2024 with the day first, and the second with the month first.
    """
    parts = text.str.extract_groups(_STAMP).struct.unnest()

    def number(name: str) -> pl.Expr:
        return pl.col(name).cast(pl.Float64, strict=False).fill_null(0)

    afternoon = 12 * (pl.col("half").str.to_lowercase() == "pm")
    hour = (number("hour") % 12 + afternoon).fill_null(number("hour"))
    zone = (60 * number("zone_hour") + number("zone_minute")) * pl.when(sign="-").then(-1).otherwise(1)
    seconds = 60 * (60 * hour + number("minute") - zone) + number("second")
    clock = parts.select((seconds * 1e6).round().cast(pl.Int64)).to_series()
    days = parts["day"].drop_nulls().unique()

    def read(order: tuple[str, ...]) -> pl.Series:
        # Nobody writes the month first with dots.
        found = [_day(day, _DAY_FIRST if "." in day else order) for day in days]
        return parts["day"].replace_strict(days, pl.Series(found, dtype=pl.Datetime("us")), default=None)

    return read(_DAY_FIRST).cast(pl.Int64) + clock, read(_MONTH_FIRST).cast(pl.Int64) + clock


def holds_dates(text: pl.Series) -> bool:
    """Whether nearly all of the first cells are dates. The name of a time zone may follow each."""
    head = text.head(50).str.replace(r"(\d|[AP]M) [A-Z]{3,5}$", "$1")
    if 2 * head.str.contains(r"^.{0,25}\d\d.{0,30}$").sum() < len(head):
        return False
    day_first, month_first = readings(head)
    return 10 * (day_first.is_null() & month_first.is_null()).sum() <= len(head)


def from_java_pattern(text: pl.Series, pattern: str) -> pl.Series:
    """Rewrite the cells that fit an ARFF date pattern, such as yyyyMMdd, as ISO dates. Others stay."""
    form = re.sub(r"'(.*?)'|([a-zA-Z])\2*", lambda part: part[1] or _JAVA.get(part[0], part[0]), pattern)
    read = {}
    for cell in text.drop_nulls().unique():
        with suppress(ValueError, re.error):
            read[cell] = str(datetime.strptime(cell, form))
    return text.replace(read)


def _day(text: str, order: tuple[str, ...]) -> datetime | None:
    words = " ".join(text.translate(str.maketrans(",/-.", "    ")).split())
    for form in (*_CLEAR, *order):
        with suppress(ValueError):
            return datetime.strptime(words, form)
    return None
