"""Find the columns that would flatter a score or that new rows lack, for `labelgrove init` to leave out."""

import re
from dataclasses import replace

import numpy as np
import polars as pl
import scipy.sparse as sp

from labelgrove.ingest.cells import as_text
from labelgrove.ingest.labels import Labels
from labelgrove.ingest.names import FOLD_NAME, ID_NAME, LABEL_NAME, fold, listing, shorten
from labelgrove.ingest.options import ReadOptions
from labelgrove.ingest.schema import Schema
from labelgrove.ingest.sheet import Sheet
from labelgrove.ingest.summary import labelset_codes
from labelgrove.numeric.arrays import from_pairs

# The values of a column that marks a split: the names of its parts, or the numbers or letters of folds.
_PARTS = r"(?i)^(train(ing)?|test(ing)?|dev|val|valid(ation)?|eval|hold.?out)$"
_FOLD_VALUE = r"(?i)^(\pL*[ _-]?-?\d+|\pL|true|false|yes|no)$"
# A column called `customer` identifies someone. One called `order`, `session` or `device` may be a count or
# a category, so it identifies something only with a suffix such as `id`.
_PERSON = "customer|client|user|account|patient|author|annotator|rater|reporter|requester|assignee|sender"
_OWNER_NAME = re.compile(
    rf"{_PERSON}|({_PERSON}|cust|member|order|ticket|session|thread|device)[ .]?(id|no|nr|number|code|key)"
    rf"|({_PERSON})[ .]?(name|login)|id \w+|number|.*\b(uuid|guid|hash)"
)
# Each key is a column that only Prodigy or Label Studio exports. Its value matches that tool's own columns.
_BOOKKEEPING = {
    "_task_hash": r"answer|_\w+|config\..+",
    "annotation_id": "annotator|annotation_id|lead_time",
    "total_annotations": r"file_upload|updated_by|inner_id|(total|cancelled)_\w+",
}
# Among more columns than this, as in a bag of words, some follow the labels by chance or by nature.
MOST_COLUMNS = 200
# A code with at most this many values is a kind of thing, such as a region, and not an identifier.
FEW_VALUES = 12
MOST_FOLDS = 30
# A column counts as derived from the labels, whatever its name, once this many rows confirm that.
FEWEST_CONFIRMING = 20

_WHY = {
    "labels": "it restates the labels",
    "split": "it marks a split. To evaluate on those folds, set `fold_column` to it",
    "id": "it identifies something. To keep the rows of each in one fold, set `groups` to it",
    "tool": "it describes the labelling, not the row",
}


def leave_out_unfit(
    sheet: Sheet, schema: Schema, labels: Labels, options: ReadOptions
) -> tuple[ReadOptions, list[str]]:
    """The options with such columns under `ignore`, and sentences that name them."""
    features, numbers = schema.columns(), set(schema.numbers)
    stated = set(sheet.spellings(options.named_columns()))
    wide = len(features) > MOST_COLUMNS
    tools = [own for sign, own in _BOOKKEEPING.items() if sign in sheet.names]
    verdicts = {}
    for name in features:
        if name in stated or (wide and name in sheet.block_position):
            continue
        # In a wide table or an ARFF file, a column of numbers is checked only if its name is suspicious.
        telling = ID_NAME.search(name) or LABEL_NAME.search(fold(name)) or FOLD_NAME.fullmatch(fold(name))
        if any(re.fullmatch(own, name) for own in tools):
            verdicts[name] = "tool"
        elif telling or name not in numbers or not (wide or name in sheet.block_position):
            verdicts[name] = _verdict(as_text(sheet.column(name)), name in schema.texts, labels, wide)
    unfit = [name for name, verdict in verdicts.items() if verdict in _WHY]
    if len(unfit) == len(features):
        return options, []
    notes = [f"Left out {shorten(name)}, since {_WHY[verdicts[name]]}." for name in unfit]
    if unfit:
        notes.append("To learn from such a column after all, take it out of `ignore` in the config.")
    if codes := [name for name, verdict in verdicts.items() if verdict == "code" and name in schema.numbers]:
        notes.append(f"The numbers in {listing(codes)} are codes, so they are read as categories.")
    return replace(
        options, ignore=[*options.ignore, *unfit], categorical=[*options.categorical, *codes]
    ), notes


def _verdict(cells: pl.Series, is_text: bool, labels: Labels, wide: bool) -> str:
    """A key of `_WHY`, or "code" for a category that is named like an id, or else "feature"."""
    name, values = fold(cells.name), cells.drop_nulls().unique()
    if is_text and not LABEL_NAME.search(name):
        return "labels" if _names_own_labels(cells, labels) else "feature"
    # A column is a measurement, whatever its name, if it has fractions or is a word's count in a wide table.
    measured = values.str.contains(r"^-?\d*[.,]\d*[1-9]").any() or (
        wide and 2 * (cells == "0").sum() > len(cells)
    )
    parts = values.str.contains(_PARTS).all() and values.str.contains("(?i)train").any()
    folds = FOLD_NAME.fullmatch(name) and len(values) <= MOST_FOLDS and values.str.contains(_FOLD_VALUE).all()
    if parts or (folds and not measured):
        return "split"
    if _names_own_labels(cells, labels) or (LABEL_NAME.search(name) and _implies_labels(cells, labels.Y)):
        return "labels"
    if not is_text and not wide and _follows_from_labels(cells, labels.Y):
        return "labels"
    if measured or is_text or len(values) <= 2 or name in ("key", "index", "row"):
        return "feature"
    owner = _OWNER_NAME.fullmatch(name) or values.str.contains(r"^\S+@\S+\.\w+$").all()
    if ID_NAME.search(cells.name):
        return "code" if not owner and len(values) <= min(FEW_VALUES, len(cells) / 5) else "id"
    return "id" if owner and len(values) > FEW_VALUES else "feature"


def _words(text: str) -> set[str]:
    return set(re.findall(r"[^\W_]+", text.casefold()))


def _names_own_labels(cells: pl.Series, labels: Labels) -> bool:
    """Whether most filled cells say nothing but names of labels that their row has."""
    Y, filled = labels.Y, (cells.is_not_null() & pl.Series(np.diff(labels.Y.indptr) > 0)).arg_true().head(300)
    hits = []
    for row in filled:
        own = " ".join(labels.names[j] for j in Y.indices[Y.indptr[row] : Y.indptr[row + 1]])
        if (words := _words(cells[row])) and words <= _words(own):
            hits.append(cells[row])
    # The bar is high, since a topic that the customer picked is often right too. A name about labels lowers
    # it, unless the cells are numbers, which often equal a label's by chance.
    named_so = LABEL_NAME.search(fold(cells.name)) and not all(hit.isdecimal() for hit in hits)
    enough = max((0.6 if named_so else 0.9) * len(filled), 5)
    return len(hits) >= enough and (len(set(hits)) > 1 or not hits[0].isdecimal())


def _implies_labels(cells: pl.Series, Y: sp.csr_array) -> bool:
    """Whether each value, or each item of a list, nearly always comes with one and the same label."""
    items = (
        cells.str.extract_all(r"[^,;|\[\]\s][^,;|\[\]]*").to_frame("item").with_row_index().explode("item")
    )
    rows, names = items.drop_nulls()
    if names.is_empty():
        return False
    codes = names.rank("dense").to_numpy() - 1
    holders = from_pairs(codes, rows.to_numpy(), (int(codes.max()) + 1, len(cells)))
    # A label that most rows have is no evidence, and neither is an item's first row, which is subtracted.
    telling = Y[:, Y.sum(axis=0) < 0.8 * len(cells)].astype(np.int32)
    if not telling.nnz:
        return False
    confirming = np.maximum((holders @ telling).max(axis=1).toarray() - 1, 0).sum()
    return confirming >= max(0.98 * (holders.nnz - holders.shape[0]), 5)


def _follows_from_labels(cells: pl.Series, Y: sp.csr_array) -> bool:
    """Whether rows with the same labels always have the same value, as with a count of the tags."""
    pairs = pl.DataFrame({"set": labelset_codes(Y), "value": cells})
    sets = pairs["set"].n_unique()
    # With one label a row, a value that several classes share is a real feature, such as a number of legs.
    trait = (
        np.diff(Y.indptr).max() < 2 and cells.n_unique() < sets and not LABEL_NAME.search(fold(cells.name))
    )
    if trait or pairs.n_unique() > sets:
        return False
    repeats = pairs.filter(~pl.col("set").is_first_distinct())["value"].value_counts()["count"].to_numpy()
    return repeats.sum() - repeats.max(initial=0) >= FEWEST_CONFIRMING
