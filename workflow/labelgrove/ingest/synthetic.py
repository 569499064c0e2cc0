"""Synthetic documents: bags of words with correlated, long-tailed labels."""

from os import PathLike
from pathlib import Path

import numpy as np
import polars as pl
import scipy.sparse as sp

from labelgrove.errors import ConfigError
from labelgrove.ingest.limits import check_limit
from labelgrove.numeric.arrays import canonical, from_pairs, from_rows, owners

LABELS_PER_TOPIC = 8
WORDS_PER_LABEL = 8
BLOCK_ROWS = 100_000


def generate(rows: int, labels: int, features: int, seed: int) -> tuple[sp.csr_array, sp.csr_array]:
    """Word counts (rows x features) and labels (rows x labels).

    Labels come in topics. A row draws a topic, and then most of its labels from that topic. Its words
    are a mix of its labels' own words, their topics' words and words that any row uses.
    """
    for what, count in (("rows", rows), ("labels", labels), ("features", features)):
        if count < 1:
            raise ConfigError(f"Synthetic data needs at least one of {what}, not {count}.")
        check_limit(what, count, "Synthetic data")
    rng = np.random.default_rng(seed)
    topics = -(-labels // LABELS_PER_TOPIC)
    label_words = rng.integers(features, size=(labels, WORDS_PER_LABEL), dtype=np.int32)
    topic_words = rng.integers(features, size=(topics, WORDS_PER_LABEL), dtype=np.int32)
    X, Y = [], []
    for start in range(0, rows, BLOCK_ROWS):
        Y.append(_draw_labels(rng, min(BLOCK_ROWS, rows - start), labels, topics))
        X.append(_draw_words(rng, Y[-1], label_words, topic_words, features))
    return canonical(sp.vstack(X, format="csr")), canonical(sp.vstack(Y, format="csr"), np.int32)


def _long_tail(rng: np.random.Generator, size: int, count: int | np.ndarray, offset: float) -> np.ndarray:
    """Draws from 0 .. count - 1, with chances that fall about as 1 / (rank + offset)."""
    draws = offset * ((count + offset) / offset) ** rng.random(size) - offset
    return np.minimum(draws.astype(np.int32), count - 1)


def _draw_labels(rng: np.random.Generator, rows: int, labels: int, topics: int) -> sp.csr_array:
    row = np.repeat(np.arange(rows), 1 + rng.poisson(2.5, rows))
    own_topic = _long_tail(rng, rows, topics, 1)[row]
    topic = np.where(rng.random(len(row)) < 0.85, own_topic, _long_tail(rng, len(row), topics, 1))
    members = (labels - topic + topics - 1) // topics
    return from_pairs(row, topic + topics * _long_tail(rng, len(row), members, 0.5), (rows, labels))


def _draw_words(
    rng: np.random.Generator, Y: sp.csr_array, label_words: np.ndarray, topic_words: np.ndarray, features: int
) -> sp.csr_array:
    # A row's words are one passage for each of its labels.
    lengths = 1 + rng.poisson(12, Y.nnz)
    label = np.repeat(Y.indices, lengths)
    source, pick = rng.random(len(label)), rng.integers(WORDS_PER_LABEL, size=len(label))
    words = np.select(
        [source < 0.22, source < 0.40],
        [label_words[label, pick], topic_words[label % len(topic_words), pick]],
        _long_tail(rng, len(label), features, 10),
    )
    counts = np.bincount(owners(Y.indptr), lengths, Y.shape[0]).astype(np.int64)
    return canonical(from_rows(counts, words, np.ones(len(words), np.float32), features))


def write_synthetic(path: str | PathLike[str], rows: int, labels: int, features: int, seed: int) -> None:
    """Write `generate`'s data as sparse MEKA ARFF if `path` ends in .arff, or as XMC text if in .txt."""
    path = Path(path)
    if path.suffix not in (".arff", ".txt"):
        raise ConfigError(f"Synthetic data goes to a .arff or a .txt file, not to {path.name}.")
    X, Y = generate(rows, labels, features, seed)
    with path.open("w", encoding="utf-8", newline="\n") as file:
        if path.suffix == ".arff":
            file.write(f"@relation 'synthetic: -C {labels}'\n")
            file.writelines(f"@attribute label_{j} {{0,1}}\n" for j in range(labels))
            file.writelines(f"@attribute word_{j} numeric\n" for j in range(features))
            file.write("@data\n")
        else:
            file.write(f"{rows} {features} {labels}\n")
        for start in range(0, rows, BLOCK_ROWS):
            words, tags = X[start : start + BLOCK_ROWS], Y[start : start + BLOCK_ROWS]
            if path.suffix == ".arff":
                lines = "{" + _print_rows(sp.hstack([tags, words], format="csr"), " ", ",") + "}\n"
            else:
                lines = _print_rows(tags, None, ",") + " " + _print_rows(words, ":", " ") + "\n"
            file.writelines(lines.to_list())


def _print_rows(matrix: sp.csr_array, before_value: str | None, between: str) -> pl.Series:
    """Each row's indices, with their values if `before_value` is given. No row is empty."""
    text = pl.Series(matrix.indices).cast(pl.String)
    if before_value:
        text = text + before_value + pl.Series(matrix.data.astype(np.int32)).cast(pl.String)
    entries = pl.DataFrame({"row": pl.Series(owners(matrix.indptr)).set_sorted(), "text": text})
    return entries.group_by("row", maintain_order=True).agg("text")["text"].list.join(between)
