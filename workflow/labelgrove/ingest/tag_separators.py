"""Find what stands between the tags of a cell, and cut cells there."""

import re

import polars as pl

from labelgrove.ingest.tag_cells import QUOTED, Unsure, literal

# These separate tags wherever they occur. Other marks are often part of a tag, so they need evidence.
USUAL = [",", ";", "|", "\n", "\t"]
# A mark inside quotes or round brackets is part of a tag: Fruit (apples, pears)
ENCLOSED = rf"\B{QUOTED}\B|\([^()]*\)"
_OTHER_MARK = r" and | - | ?[^\w\s.'-]+ ?"
_LINKING_WORD = r" (and|or|of|the|a|in|on|for|to|not|&|-) "


def find_separator(text: pl.Series, one_each: bool) -> str | None:
    """With `one_each`, a cell is taken for one tag unless other cells show its parts alone."""
    text = text.drop_nulls().str.replace_all(ENCLOSED, "_")
    cells = text.unique(maintain_order=True)
    if one_each:
        return next((mark for mark in USUAL if parts_stand_alone(cells, mark)), None)
    marks = [mark for mark in USUAL if cells.str.contains(mark, literal=True).any()]
    if marks == [","] and _commas_are_in_names(cells, text):
        return None
    # Any other run of marks separates tags if it joins tags that also occur alone, as in a::b or a & b.
    runs = cells.filter(cells.str.contains(r"\pL")).str.extract_all(_OTHER_MARK).explode().drop_nulls()
    for run in runs.unique(maintain_order=True).head(5):
        if all(mark in run for mark in marks) and run.strip() not in USUAL and parts_stand_alone(cells, run):
            return run
    # doccano writes a#b, while c# is one tag.
    hashed = cells.str.contains(r"[\w)]#\w")
    if hashed.any() and (5 * hashed.sum() >= len(cells) or parts_stand_alone(cells, "#")):
        marks.append("#")
    if len(marks) > 1:
        return _choose(text, marks)
    return marks[0] if marks else " " if _spaces_separate(cells, len(text)) else None


def cut(cell: str, separator: str) -> list[str]:
    """The tags of a cell that has quotes or brackets, without the quotes around a whole tag."""
    mark = re.escape(separator)
    tags = [tag.strip() for tag in re.findall(rf"(?s){mark}|((?:{ENCLOSED}|(?!{mark}).)+)", cell)]
    return [_unquote(tag) if re.fullmatch(QUOTED, tag) else tag for tag in tags]


def _unquote(tag: str) -> str:
    try:
        return literal(tag)
    except ValueError:
        return tag[1:-1]


def _parts(cells: pl.Series, mark: str) -> pl.Series:
    return cells.str.split(mark).list.eval(pl.element().str.strip_chars())


def _share(lists: pl.Series, known: pl.Series, every: bool) -> float:
    """The share of `lists` that have every item, or else some item, among the `known` ones."""
    found = lists.list.eval(pl.element().is_in(known.implode()))
    return int((found.list.all() if every else found.list.any()).sum()) / max(len(lists), 1)


def parts_stand_alone(cells: pl.Series, mark: str) -> bool:
    """Whether most of the distinct `cells` that have this mark are made of other whole cells."""
    joined = cells.filter(cells.str.contains(mark, literal=True))
    return _share(_parts(joined, mark), cells, every=True) >= 0.5


def _commas_are_in_names(cells: pl.Series, text: pl.Series) -> bool:
    """Whether a few cells such as "Arts, crafts" keep recurring, and their parts occur nowhere else."""
    joined = cells.filter(cells.str.contains(", ", literal=True))
    rows = text.str.contains(",", literal=True).sum()
    recur = 0 < 2 * len(joined) <= min(len(cells), rows) and text.is_in(joined.implode()).sum() == rows
    return recur and _parts(cells, ",").explode().is_unique().all()


def _choose(text: pl.Series, marks: list[str]) -> str:
    """The mark that makes tags repeat most, provided that no other mark separates tags as well."""
    tags = {mark: _parts(text, mark).explode() for mark in marks}
    novelty = {mark: found.n_unique() / len(found) for mark, found in tags.items()}
    best, *others = sorted(marks, key=novelty.__getitem__)
    if novelty[best] == novelty[others[0]] or any(parts_stand_alone(tags[best].unique(), m) for m in others):
        raise Unsure(f"the tags contain both {best!r} and {others[0]!r}", others[0])
    return best


def _spaces_separate(cells: pl.Series, rows: int) -> bool:
    """Tags recombine freely and also occur alone, whereas the words of a label's name stay together."""
    joined = cells.filter(cells.str.contains(" ", literal=True))
    if joined.is_empty() or 10 * joined.str.contains(_LINKING_WORD).sum() > len(joined):
        return False
    lists, words = _parts(joined, " "), _parts(cells, " ").explode().alias("word").value_counts()
    codes = 10 * words["word"].str.contains(r"[\d_]").sum() >= 9 * len(words)
    if codes or parts_stand_alone(cells, " "):
        return True
    if 2 * len(joined) < len(cells):
        return False
    few_words = len(words) < len(cells) and _parts(cells, " ").list.len().n_unique() > 1
    recombined = len(joined) >= 15 and _share(lists, words.filter(pl.col("count") > 2)["word"], False) >= 0.5
    rarely_repeat = len(joined) >= 10 and len(cells) >= 0.8 * rows
    capitalised = 2 * joined.str.contains(r"^\p{Lu}\p{Ll}+ ").sum() > len(joined)
    if not capitalised and (
        few_words or (recombined and (rarely_repeat or _share(lists, cells, False) >= 0.25))
    ):
        return True
    if few_words or rarely_repeat or (recombined and len(cells) > 0.5 * rows):
        raise Unsure("spaces may separate tags or belong to them", " ")
    return False
