"""Match the names of columns as people do: exactly if possible, else whatever the case and spacing."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence

# Matches the name of a column of ids, as the file spells it.
ID_NAME = re.compile(
    r"(?i:^(id|uuid|key|index|row|row.?(number|no)|#|unnamed: \d+|__index_level_\d__)$)"
    r"|(?i:[\s_.-]id$)|[a-z]I[dD]$"
)
# These match a name after `fold`: that of a column about labels, and that of one that marks a split.
LABEL_NAME = re.compile(r"\b(tag|label|topic|genre|target|intent|keyword|class|categor(y|ie))(e?s)?(\b|\d)")

FOLD_NAME = re.compile(
    r"(cv |k ?|strat |data )?(fold|split|partition)( ?(id|no|number|index))?|cv|is (train|test|val)\w*"
)


def fold(name: str) -> str:
    """The name in lower case, with one space for each run of spaces, hyphens and underscores."""
    return re.sub(r"[\s_-]+", " ", unicodedata.normalize("NFKC", name)).strip().casefold()


def match_names(wanted: Iterable[str], present: Iterable[str]) -> dict[str, str]:
    """Wanted name -> its spelling in `present`, for those that are there."""
    wanted, spellings = list(wanted), set(present)
    found = {name: name for name in wanted if name in spellings}
    if len(found) < len(wanted):
        loose: dict[str, list[str]] = {}
        for spelling in spellings - found.keys():
            loose.setdefault(fold(spelling), []).append(spelling)
        for name in wanted:
            if name not in found and len(loose.get(fold(name), ())) == 1:
                found[name] = loose.pop(fold(name))[0]
    return found


def first_repeat(names: Sequence[str]) -> str | None:
    if len(set(names)) == len(names):
        return None
    return next(name for name, count in Counter(names).items() if count > 1)


def shorten(value: object) -> str:
    """A name or a cell, quoted for a message."""
    text = str(value)
    return repr(text if len(text) <= 60 else text[:57] + "...")


def listing(names: Sequence[str], most: int = 8) -> str:
    shown = ", ".join(shorten(name) for name in names[:most])
    return shown if len(names) <= most else f"{shown} and {len(names) - most:,} more"
