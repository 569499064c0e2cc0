"""Find rows that are copies of each other. In different folds, they would let a model recite its answers."""

from typing import TYPE_CHECKING

import numpy as np
import scipy.sparse as sp

from labelgrove.numeric.arrays import join, owners

if TYPE_CHECKING:
    from labelgrove.ingest.dataset import Dataset

# Equal rows are a coincidence, and stay apart, if independent columns would give a row this many copies.
CHANCE_COPIES = 0.01
# With fewer distinct rows than this, the rows are a few cases that naturally recur.
FEWEST_DISTINCT = 10
# Beside other columns, a text that recurs this often on average is a category, and does not identify a row.
CATEGORY_ROWS = 20


def repeats_in_dataset(dataset: "Dataset", n_rows: int) -> np.ndarray:
    """A number for each of the first rows. Those with the same text, or else the same features, share it."""
    import polars as pl

    features, X = dataset.features, dataset.X[:n_rows]
    if not features.schema.texts:
        return repeats_in_matrix(X)
    text = pl.concat_str(
        [features.strings[name][:n_rows] for name in features.schema.texts], ignore_nulls=True
    )
    # Case and spacing make no difference. A row without text gets the code 0.
    text = text.str.normalize("NFKC").str.to_lowercase().str.replace_all(r"\s+", "")
    codes = pl.select(text.replace("", None).rank("dense").fill_null(0)).to_series().to_numpy().astype(int)
    whole_rows = repeats_in_matrix(join([X, sp.csr_array(codes[:, None].astype(np.float32))], axis=1))
    if codes.max() < FEWEST_DISTINCT or (
        X.shape[1] and CATEGORY_ROWS * codes.max() < np.count_nonzero(codes)
    ):
        return whole_rows
    return np.where(codes > 0, len(codes) + codes, whole_rows)


def repeats_in_matrix(X: sp.csr_array) -> np.ndarray:
    """For each row, the first row that it is a copy of, which may be itself."""
    entries, everyone = _entry_hashes(X), np.arange(X.shape[0])
    _, first, same = np.unique(_sum_by_row(entries, X), return_index=True, return_inverse=True)
    if len(first) == len(everyone) or len(first) < FEWEST_DISTINCT:
        return everyone
    by_chance = X.shape[0] * np.exp(_log_probability(X, entries)) > CHANCE_COPIES
    return np.where(by_chance | (np.diff(X.indptr) == 0), everyone, first[same])


def _entry_hashes(X: sp.csr_array) -> np.ndarray:
    """Each entry's column and value, scrambled one to one by the last steps of SplitMix64."""
    bits = X.indices.astype(np.uint64) << 32 | X.data.astype(np.float32).view(np.uint32)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1)):
        bits ^= bits >> shift
        bits *= np.uint64(factor)
    return bits


def _sum_by_row(entries: np.ndarray, X: sp.csr_array) -> np.ndarray:
    return np.diff(np.concatenate([np.zeros(1, np.uint64), np.cumsum(entries)])[X.indptr])


def _log_probability(X: sp.csr_array, entries: np.ndarray) -> np.ndarray:
    """How likely each row would be if each column's value were drawn from that column by itself."""
    n_rows = X.shape[0]
    _, value, counts = np.unique(entries, return_inverse=True, return_counts=True)
    of_zero = np.log(np.maximum(n_rows - np.bincount(X.indices, minlength=X.shape[1]), 1) / n_rows)
    instead_of_zero = np.log(counts / n_rows)[value] - of_zero[X.indices]
    return of_zero.sum() + np.bincount(owners(X.indptr), instead_of_zero, n_rows)
