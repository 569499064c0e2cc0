"""Find what stands between the tags of a cell, and cut cells there."""

import re

import polars as pl

from labelgrove.ingest.tag_cells import QUOTED, Unsure, unquote

# These separate tags wherever they occur. Other marks are often part of a tag, so they need evidence.
USUAL = [",", ";", "|", "\n", "\t"]
# A mark inside quotes or round brackets is part of a tag: Fruit (apples, pears)
ENCLOSED = rf"\B{QUOTED}\B|\(\w[^()]*\)"
# Any other separator stands right between two words, or has a space on each side. The # of c# does neither.
_OTHER_MARK = r"\b[^\w\s.'-]+\b| [^\w\s]+ "
_LINKING_WORD = r" (and|or|of|the|a|in|on|for|to|not|&|-) "
_ADVICE = "Set `tag_separator` to the mark between tags, or to one that no cell has."


def find_separator(text: pl.Series, one_each: bool) -> str | None:
    """The mark between the tags of a cell, or None if each cell is one tag.

    With `one_each`, a cell is taken for one tag unless its parts also occur as whole cells.
    """
    text = text.drop_nulls().str.replace_all(ENCLOSED, "_")
    cells = text.unique(maintain_order=True)
    if one_each:
        return next((mark for mark in USUAL if parts_stand_alone(cells, mark)), None)
    marks = [mark for mark in USUAL if cells.str.contains(mark, literal=True).any()]
    if marks:
        # doccano's # and SharePoint's ;# may stand between tags that have commas.
        marks += [mark for mark in ("#", ";#") if parts_stand_alone(cells, mark)]
        return _choose(text, marks) if len(marks) > 1 else marks[0]
    if _hashes_separate(cells):
        return "#"
    others = cells.filter(cells.str.contains(r"\pL")).str.extract_all(_OTHER_MARK).explode().drop_nulls()
    for mark in others.unique(maintain_order=True).head(5):
        # One cell is no proof, since TCP/IP may stand beside TCP and IP.
        if parts_stand_alone(cells, mark, fewest=2):
            return mark
    return " " if _spaces_separate(cells, len(text)) else None


def cut(cell: str, separator: str) -> list[str]:
    """The tags of a cell that has quotes or brackets, without the quotes around a whole tag."""
    mark = re.escape(separator)
    tags = re.findall(rf"(?s){mark}|((?:{ENCLOSED}|(?!{mark}).)+)", cell)
    return [unquote(tag) for tag in tags if tag]


def rejoin_names(lists: pl.Series) -> pl.Series:
    """Undo the cut in names such as "Arts, crafts", which forms join with commas and without quotes.

    Two parts are joined if every cell starts with a capital, the second part does not, and the two occur
    at least five times and never apart.
    """
    if not lists.list.first().str.contains(r"^\p{Lu}").all():
        return lists
    parts = lists.to_frame("part").with_row_index("row").explode("part")
    parts = parts.with_columns(tag=pl.col("part").str.strip_chars())
    parts = parts.with_columns(before=pl.col("tag").shift())
    together = pl.len().over("before", "tag")
    inseparable = (together == pl.len().over("before")) & (together == pl.len().over("tag"))
    continues = (pl.col("part").str.contains(r"^ \p{Ll}") & inseparable & (together >= 5)).fill_null(False)
    names = parts.group_by("row", name=(~continues).cum_sum(), maintain_order=True).agg(
        pl.col("part").str.join(",")
    )
    return names.group_by("row", maintain_order=True).agg("part")["part"]


def _parts(cells: pl.Series, mark: str) -> pl.Series:
    return cells.str.split(mark).list.eval(pl.element().str.strip_chars())


def _among(lists: pl.Series, known: pl.Series) -> pl.Series:
    return lists.list.eval(pl.element().is_in(known.implode()))


def parts_stand_alone(cells: pl.Series, mark: str, fewest: int = 1) -> bool:
    """Whether most of the distinct `cells` that have this mark are made of other whole cells."""
    joined = cells.filter(cells.str.contains(mark, literal=True))
    return _among(_parts(joined, mark), cells).list.all().sum() >= max(len(joined) / 2, fewest)


def _choose(text: pl.Series, marks: list[str]) -> str:
    """The mark that makes tags repeat most, provided that no other mark separates tags as well."""
    tags = {mark: _parts(text, mark).explode() for mark in marks}
    novelty = {mark: found.n_unique() / len(found) for mark, found in tags.items()}
    best, *others = sorted(marks, key=novelty.__getitem__)
    if novelty[best] == novelty[others[0]] or any(parts_stand_alone(tags[best].unique(), m) for m in others):
        raise Unsure(f"is among tags with both {best!r} and {others[0]!r}. {_ADVICE}", others[0])
    return best


def _hashes_separate(cells: pl.Series) -> bool:
    """Whether the cells are like #a #b or doccano's a#b, and not like c#, C#7 or always FOOD#PRICE."""
    joined = cells.str.contains(r"[\w)] ?#\w").sum()
    if not joined or cells.str.starts_with("#").all():
        return joined > 0
    common = joined >= max(len(cells) / 5, 3) and cells.str.count_matches("#").n_unique() > 1
    return common or parts_stand_alone(cells, "#")


def _spaces_separate(cells: pl.Series, rows: int) -> bool:
    """Whether a cell such as "a b" is two tags, and not one label with a name of two words.

    Tags recombine freely and also occur alone, whereas the words of a name stay together.
    """
    joined = cells.filter(cells.str.contains(" ", literal=True))
    if joined.is_empty() or 10 * joined.str.contains(_LINKING_WORD).sum() > len(joined):
        return False
    lists, words = _parts(joined, " "), _parts(cells, " ").explode().alias("word").value_counts()
    are_codes = 10 * words["word"].str.contains(r"[\d_]").sum() >= 9 * len(words)
    if are_codes or parts_stand_alone(cells, " "):
        return True
    if 2 * len(joined) < len(cells):
        return False

    def share_with(known: pl.Series) -> float:
        return int(_among(lists, known).list.any().sum()) / len(lists)

    # The words of names such as "card lost" and "card blocked" recombine too, but they keep their places.
    firsts = lists.list.first().unique()
    change_places = 3 * firsts.is_in(lists.list.last().implode()).sum() >= len(firsts)
    few_words = len(words) < len(cells) and change_places
    words_recur = len(joined) >= 15 and share_with(words.filter(pl.col("count") > 2)["word"]) >= 0.5
    cells_differ = len(joined) >= 10 and len(cells) >= 0.8 * rows
    like_tags = few_words or (words_recur and (cells_differ or share_with(cells) >= 0.25))
    like_names = 2 * joined.str.contains(r"^\p{Lu}\p{Ll}+ ").sum() > len(joined)
    if like_tags and not like_names:
        return True
    if few_words or cells_differ or (words_recur and 2 * len(cells) > rows):
        raise Unsure(f"has spaces, which may separate tags or belong to them. {_ADVICE}", " ")
    return False
