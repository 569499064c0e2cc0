"""Figures that describe a data set."""

import numpy as np
import scipy.sparse as sp

from labelgrove.ingest.dataset import Dataset


def statistics(dataset: Dataset) -> dict[str, int | float]:
    """A categorical or a text column counts as one feature."""
    (rows, labels), schema = dataset.Y.shape, dataset.features.schema
    return {
        "rows": rows,
        "features": schema.number_count + len(schema.categories) + len(schema.texts),
        "labels": labels,
        "cardinality": dataset.Y.nnz / rows,
        "density": dataset.Y.nnz / rows / labels,
        "distinct_labelsets": len(np.unique(labelset_codes(dataset.Y))),
    }


def labelset_codes(Y: sp.csr_array) -> np.ndarray:
    """A number for each row, which rows with the same labels share: the sum of a random number per label."""
    return Y @ np.random.default_rng(0).integers(2**52, size=Y.shape[1])
