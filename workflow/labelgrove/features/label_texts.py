"""The texts that describe labels: those of the `label_texts` file, and the tags that are words themselves."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from labelgrove.ingest.dataset import Dataset


@dataclass(frozen=True, eq=False)
class LabelTexts:
    """Text i describes the label `labels[i]`. They are sorted by label, and a label may have none."""

    labels: np.ndarray
    texts: list[str]
    n_labels: int  # the labels that the model learns from rows, and then those that only have a text


def all_texts(dataset: Dataset) -> pl.DataFrame:
    """(label, text) for all labels. Those that the data set lacks are numbered after its own."""
    tags = pl.DataFrame({"text": dataset.label_names}, {"text": pl.String}).with_row_index("label")
    letters, digits = (pl.col("text").str.count_matches(kind) for kind in (r"\pL", r"\pN"))
    words = tags.filter(
        letters > 2 * digits, pl.col("text").str.contains(r"\pL\pM*\pL|\p{Han}")
    ).with_columns(
        pl.col("label").cast(pl.Int32),
        pl.col("text").str.replace_all(r"(\p{Ll})(\p{Lu})", "$1 $2").str.replace_all("_", " "),
    )
    given = [] if dataset.label_texts is None else [dataset.label_texts.select("label", "text")]
    return pl.concat([*given, words]).unique(maintain_order=True)


def texts_for_trial(dataset: Dataset, known: np.ndarray) -> tuple[LabelTexts | None, np.ndarray]:
    """The texts of a model that learns the labels `known`, and the data set's number for each of its labels.

    The model also gets the other labels of the `label_texts` file, in that file's order. Whether test rows
    have them makes no difference, so their own tags are not used as texts.
    """
    if not dataset.features.schema.texts:
        return None, known
    texts, labels = all_texts(dataset), known
    usable = pl.col("label").is_in(pl.Series(known).implode())
    if (given := dataset.label_texts) is not None:
        labels = np.append(known, given.filter(~usable)["label"].unique(maintain_order=True).to_numpy())
        texts = pl.concat([given.select("label", "text"), texts.filter(usable)]).unique(maintain_order=True)
    else:
        texts = texts.filter(usable)
    order = np.argsort(labels)
    own = order[np.searchsorted(labels[order], texts["label"].to_numpy())].astype(np.int32)
    by_label = np.argsort(own, kind="stable")
    found = LabelTexts(own[by_label], texts["text"].gather(by_label).to_list(), len(labels))
    return (found if len(texts) else None), labels
