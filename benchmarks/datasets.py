"""Read the data sets, split them and write their folds."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any, Literal

import numpy as np
import polars as pl
import scipy.sparse as sp
from sklearn.feature_extraction.text import TfidfTransformer, TfidfVectorizer
from sklearn.model_selection import KFold
from sklearn.preprocessing import MultiLabelBinarizer

import labelgrove as lg
from benchmarks.fold import Fold

Scaling = Literal["tfidf", "none"]
Split = tuple[Any, Any, Any, Any]  # X_train, Y_train, X_test, Y_test

FOLDS = 5


def write_folds(data: Path, name: str, scaling: Scaling, count: int, folder: Path) -> list[Fold]:
    """The first `count` folds. A set that comes with its own test rows has only one."""
    folds = []
    for X_train, Y_train, X_test, Y_test in islice(_splits(data, name), count):
        if scaling == "tfidf":
            is_text = isinstance(X_train, list)
            tfidf = TfidfVectorizer(min_df=2, sublinear_tf=True) if is_text else TfidfTransformer()
            X_train, X_test = tfidf.fit_transform(X_train), tfidf.transform(X_test)
        # Some peers rank a label with no training row above real ones. So nobody is told of such
        # labels: they are the last columns of Y_test alone, where they count as misses for all.
        seen = np.bincount(Y_train.indices, minlength=Y_train.shape[1]) > 0
        Y_train, Y_test = Y_train[:, seen], Y_test[:, np.argsort(~seen, kind="stable")]
        folds.append(Fold(folder / f"fold-{len(folds)}"))
        folds[-1].write(X_train=X_train, Y_train=Y_train, X_test=X_test, Y_test=Y_test)
    return folds


def _splits(data: Path, name: str) -> Iterator[Split]:
    if language := {"tibkat": "en", "tibkat-de": "de"}.get(name):
        files = (data / f"tibkat/{language}_{part}.parquet" for part in ("train", "dev"))
        yield _given_split(*map(pl.read_parquet, files))
    elif name == "goemotions":
        train, dev, test = (_comments(data / name / f"{part}.tsv") for part in ("train", "dev", "test"))
        yield _given_split(pl.concat([train, dev]), test)
    else:
        X, Y = _generate_dense() if name == "dense" else _mulan(data / "mulan" / name)
        for train, test in KFold(FOLDS, shuffle=True, random_state=0).split(X):
            yield X[train], Y[train], X[test], Y[test]


def _given_split(train: pl.DataFrame, test: pl.DataFrame) -> Split:
    tags = train["labels"].to_list() + test["labels"].to_list()
    Y = MultiLabelBinarizer(sparse_output=True).fit_transform(tags)
    return train["text"].to_list(), Y[: len(train)], test["text"].to_list(), Y[len(train) :]


def _comments(path: Path) -> pl.DataFrame:
    columns = {"text": pl.String, "labels": pl.String, "id": pl.String}
    table = pl.read_csv(path, separator="\t", has_header=False, schema=columns)
    return table.with_columns(pl.col("labels").str.split(","))


def _mulan(folder: Path) -> tuple[sp.csr_array, sp.csr_array]:
    """The folder's ARFF files together are the whole set."""
    [labels] = folder.glob("*.xml")
    dataset = lg.read_dataset(sorted(folder.glob("*.arff")), labels=labels)
    return dataset.X, dataset.Y


def _generate_dense() -> tuple[np.ndarray, sp.csr_array]:
    """mediamill's shape, with correlated features between 0 and 1 and its 4.4 long-tailed labels per row."""
    rows, features, labels, factors = 43_907, 120, 101, 24
    rng = np.random.default_rng(0)
    latent = rng.normal(size=(rows, factors))

    def observe(columns: int, noise: float) -> np.ndarray:
        signal = latent @ rng.normal(size=(factors, columns)) / factors**0.5
        return signal + noise * rng.normal(size=(rows, columns))

    X = 1 / (1 + np.exp(-0.5 * observe(features, 0.3)))
    ranks = observe(labels, 1.0).argsort(axis=0).argsort(axis=0)
    return X, sp.csr_array(ranks < rows * 0.84 / np.arange(1, labels + 1))
