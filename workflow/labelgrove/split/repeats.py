"""Find rows that are copies of each other. In different folds, they would let a model recite its answers."""

from typing import TYPE_CHECKING

import numpy as np
import scipy.sparse as sp

from labelgrove.numeric.arrays import entry_codes, join, owners

if TYPE_CHECKING:
    from labelgrove.ingest.dataset import Dataset

# Equal rows are a coincidence, and stay apart, if independent columns would give a row this many copies.
CHANCE_COPIES = 0.01
# With fewer distinct rows than this, the rows are a few cases that naturally recur.
FEWEST_DISTINCT = 10
# Beside other columns, a text that recurs this often on average is a category, and does not identify a row.
CATEGORY_ROWS = 20
SAMPLED_ROWS = 1000  # on which the shares of a column's values are counted


def text_codes(dataset: "Dataset") -> np.ndarray | None:
    """Rows with the same text share a code, whatever its case and spacing. A row without text gets 0."""
    import polars as pl

    features = dataset.features
    if not features.schema.texts:
        return None
    text = pl.concat_str([features.strings[name] for name in features.schema.texts], ignore_nulls=True)
    # Plain spaces go first, since the pattern is slow to match so many.
    text = text.str.normalize("NFKC").str.to_lowercase().str.replace_all(" ", "", literal=True)
    text = text.str.replace_all(r"\s+", "").replace("", None)
    return pl.select(text.rank("dense").fill_null(0)).to_series().to_numpy().astype(int)


def repeats_in_rows(X: sp.csr_array, codes: np.ndarray | None) -> np.ndarray:
    """A number for each row of X. Those with the same text code, or else the same features, share it."""
    if codes is None:
        return repeats_in_matrix(X)
    # Further codes belong to a test file, and must leave no gaps among these.
    codes = np.unique(np.append(0, codes[: X.shape[0]]), return_inverse=True)[1][1:]
    whole_rows = repeats_in_matrix(join([X, sp.csr_array(codes[:, None].astype(np.float32))], axis=1))
    if codes.max() < FEWEST_DISTINCT or (
        X.shape[1] and CATEGORY_ROWS * codes.max() < np.count_nonzero(codes)
    ):
        return whole_rows
    return np.where(codes > 0, len(codes) + codes, whole_rows)


def repeats_in_matrix(X: sp.csr_array) -> np.ndarray:
    """For each row, the first row that it is a copy of, which may be itself."""
    everyone = np.arange(X.shape[0])
    # Only equal rows have the same product with a random vector.
    products = X @ np.random.default_rng(0).random(X.shape[1])
    _, first, same, counts = np.unique(products, return_index=True, return_inverse=True, return_counts=True)
    if len(first) == len(everyone) or len(first) < FEWEST_DISTINCT:
        return everyone
    copied, recurring = np.zeros(len(first), bool), X[first[counts > 1]]
    by_chance = X.shape[0] * np.exp(_log_probability(recurring, X)) > CHANCE_COPIES
    copied[counts > 1] = ~by_chance & (np.diff(recurring.indptr) > 0)
    return np.where(copied[same], first[same], everyone)


def _log_probability(rows: sp.csr_array, X: sp.csr_array) -> np.ndarray:
    """How likely each of `rows` would be if each of its values were drawn from that column of X by itself."""
    n_rows = X.shape[0]
    sample = X[np.random.default_rng(0).permutation(n_rows)[:SAMPLED_ROWS]]

    def log_share(count: np.ndarray) -> np.ndarray:
        """One sighting is not counted, since it may be the row's own."""
        return np.log(np.maximum((count - 1) / (sample.shape[0] - 1), 1 / n_rows))

    seen, wanted = np.sort(entry_codes(sample)), entry_codes(rows)
    of_value = log_share(np.searchsorted(seen, wanted, "right") - np.searchsorted(seen, wanted))
    of_zero = log_share(sample.shape[0] - np.bincount(sample.indices, minlength=X.shape[1]))
    return of_zero.sum() + np.bincount(owners(rows.indptr), of_value - of_zero[rows.indices], rows.shape[0])
