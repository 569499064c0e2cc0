"""The pieces of a raw row that a model can go by: its words, its categories and its numbers."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

import numpy as np
import polars as pl
import scipy.sparse as sp

from labelgrove.features.tokens import TOKEN
from labelgrove.features.transformer import FeatureTransformer, documents
from labelgrove.ingest.categories import one_hot
from labelgrove.ingest.dataset import Features
from labelgrove.numeric.arrays import from_pairs, owners, with_values

# A text is scored once for each of its words, so the time grows with the square of this number.
MOST_WORDS = 1000
_ROWS_AT_ONCE, _CHARACTERS_AT_ONCE = 2000, 2_000_000


class Removals(NamedTuple):
    """Copies of some rows, each without the piece that `names` gives."""

    rows: np.ndarray
    names: list[str]
    features: Features


def blank_rows(transformer: FeatureTransformer, features: Features) -> np.ndarray:
    """For each row: does the model know none of its words, or without words, nothing of it at all?"""
    numbers = features.numbers
    known = np.diff(with_values(numbers, np.nan_to_num(numbers.data)).indptr)
    if not _zero_is_absence(transformer):
        known = numbers.shape[1] - np.bincount(owners(numbers.indptr), np.isnan(numbers.data), len(features))
    for name, values in transformer.categories.items():
        known = known + np.diff(one_hot(features.strings[name], values).indptr)
    if not transformer.text:
        return known == 0
    # Text in any language has these marks and numbers, so numbers count only in a text without letters.
    text = documents(features).str.normalize("NFKC").str.replace_all(r"[!?]", " ")
    has_letters = text.str.contains(r"\pL")
    words = text.str.replace_all(r"\b\d+\b", " ").zip_with(has_letters, text)
    unknown = np.diff(transformer.text.transform(words).indptr) == 0
    return unknown & ((known == 0) | has_letters.to_numpy())


def shortened(features: Features) -> Features:
    """The rows with each text cut to `MOST_WORDS`, and with its characters in the form that words have."""
    if not features.schema.texts:
        return features
    parts = pl.col(features.schema.texts).str.normalize("NFKC").str.extract_all(rf"(?s).*?(?:{TOKEN})")
    return replace(features, strings=features.strings.with_columns(parts.list.head(MOST_WORDS).list.join("")))


def removals(transformer: FeatureTransformer, features: Features) -> Iterator[Removals]:
    """Every row without each of its pieces in turn, a bounded number of copies at a time."""
    yield from _without_words(features)
    for name in transformer.categories:
        if len(rows := features.strings[name].is_not_null().arg_true().to_numpy()):
            copies = features.take(rows)
            strings = copies.strings.with_columns(pl.lit(None, pl.String).alias(name))
            names = [f"{name}={value}" for value in copies.strings[name]]
            yield Removals(rows, names, replace(copies, strings=strings))
    yield from _without_numbers(transformer, features)


def _without_words(features: Features) -> Iterator[Removals]:
    """A word goes from all text columns together, since the model reads them as one text."""
    columns = features.schema.texts

    def copies() -> Iterator[tuple[int, int, str, list[str]]]:
        parts = features.strings.select(pl.col(columns).fill_null("").str.extract_all(f"(?s){TOKEN}|."))
        folded = pl.element().str.to_lowercase().str.extract(f"({TOKEN})")
        words = parts.select(pl.all().list.eval(folded))
        filled = 0.0
        for row, (own_parts, own_words) in enumerate(zip(parts.iter_rows(), words.iter_rows(), strict=True)):
            places: dict[str, list[tuple[int, int]]] = defaultdict(list)
            for column, cell in enumerate(own_words):
                for place, word in enumerate(cell):
                    if word:
                        places[word].append((column, place))
            for word, own in places.items():
                cells = list(map(list, own_parts))
                for column, place in own:
                    cells[column][place] = " "
                texts = list(map("".join, cells))
                filled += 1 / _ROWS_AT_ONCE + sum(map(len, texts)) / _CHARACTERS_AT_ONCE
                yield int(filled), row, word, texts

    for _, batch in groupby(copies() if columns else [], lambda copy: copy[0]):
        _, rows, words, texts = zip(*batch, strict=True)
        taken = features.take(rows)
        strings = taken.strings.with_columns(pl.DataFrame(texts, columns, orient="row"))
        yield Removals(np.array(rows), list(words), replace(taken, strings=strings))


def _without_numbers(transformer: FeatureTransformer, features: Features) -> Iterator[Removals]:
    """A count becomes 0. Any other number becomes missing, so the training rows' mean takes its place."""
    numbers, counts = features.numbers, _zero_is_absence(transformer)
    rows, columns = owners(numbers.indptr), numbers.indices
    if not counts:
        rows, columns = np.nonzero(~np.isnan(numbers.toarray()))
    for start in range(0, len(rows), _ROWS_AT_ONCE):
        own_rows, own_columns = rows[start : start + _ROWS_AT_ONCE], columns[start : start + _ROWS_AT_ONCE]
        copies, count = features.take(own_rows), len(own_rows)
        change = -numbers[own_rows, own_columns] if counts else np.full(count, np.nan)
        changed: sp.csr_array = copies.numbers + from_pairs(
            np.arange(count), own_columns, copies.numbers.shape, change
        )
        names = features.schema.numbers
        names = [names[column] if names else str(column) for column in own_columns]
        yield Removals(own_rows, names, replace(copies, numbers=changed))


def _zero_is_absence(transformer: FeatureTransformer) -> bool:
    schema = transformer.schema
    return schema.sparse or bool(schema.numbered) or transformer.scaler.kind == "tfidf"
