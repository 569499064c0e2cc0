"""The texts that describe labels: those of the `label_texts` file, and the tags that are words themselves."""

from dataclasses import dataclass

import numpy as np
import polars as pl
import scipy.sparse as sp

from labelgrove.ingest.dataset import Dataset


@dataclass(frozen=True, eq=False)
class LabelTexts:
    """Text i describes the label `labels[i]`. They are sorted by label, and a label may have none."""

    labels: np.ndarray
    texts: list[str]
    n_labels: int  # This counts the labels that only have a text too, which are numbered last.
    from_rows: np.ndarray  # for each text: is it a tag that is known only from the rows that have it?

    def known_from(self, Y: sp.csr_array) -> tuple["LabelTexts", np.ndarray]:
        """The texts that a model of these rows alone would have, and their positions."""
        has_rows = np.bincount(Y.indices, minlength=self.n_labels) > 0
        kept = np.flatnonzero(has_rows[self.labels] | ~self.from_rows)
        texts = [self.texts[i] for i in kept.tolist()]
        return LabelTexts(self.labels[kept], texts, self.n_labels, self.from_rows[kept]), kept


def all_texts(dataset: Dataset) -> pl.DataFrame:
    """The table (label, text). Labels that only the `label_texts` file has are numbered after the others.

    A tag that is mostly letters is also its own text, with lostCard and lost_card split into words.
    """
    tags = pl.DataFrame({"text": dataset.label_names}, {"text": pl.String})
    tags, given = tags.select(label=pl.int_range(pl.len(), dtype=pl.Int32), text="text"), []
    if dataset.label_texts is not None:
        given = [dataset.label_texts.select("label", "text")]
        tags = pl.concat([dataset.label_texts.select("label", text="name"), tags])
    letters, digits = (pl.col("text").str.count_matches(kind) for kind in (r"\pL", r"\pN"))
    words = tags.filter(letters > 2 * digits, pl.col("text").str.contains(r"\pL\pM*\pL|\p{Han}"))
    spaced = pl.col("text").str.replace_all(r"(\p{Ll})(\p{Lu})", "$1 $2").str.replace_all("_", " ")
    return pl.concat([*given, words.with_columns(spaced)]).unique(maintain_order=True)


def texts_for_trial(dataset: Dataset, known: np.ndarray) -> tuple[LabelTexts | None, np.ndarray]:
    """The texts of a model that learns the labels `known`, and the data set's number for each of its labels.

    The model also gets the other labels of the `label_texts` file, in that file's order. Whether test rows
    have them makes no difference, and a tag that only test rows have gives no text.
    """
    if not dataset.features.schema.texts:
        return None, known
    given = dataset.label_texts
    listed = known[:0] if given is None else given["label"].unique(maintain_order=True).to_numpy()
    labels = np.append(known, listed[~np.isin(listed, known)])
    texts = all_texts(dataset).filter(pl.col("label").is_in(pl.Series(labels).implode()))
    order, numbers = np.argsort(labels), texts["label"].to_numpy()
    own = order[np.searchsorted(labels[order], numbers)].astype(np.int32)
    from_rows = (numbers >= dataset.declared_labels) & ~np.isin(numbers, listed)
    by_label = np.argsort(own, kind="stable")
    found = LabelTexts(
        own[by_label], texts["text"].gather(by_label).to_list(), len(labels), from_rows[by_label]
    )
    return (found if len(texts) else None), labels
