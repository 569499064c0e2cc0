"""The matrices of one split: fitted on its training rows, and only applied to its test rows.

The manual of release 0.1.0 imports `FeatureTransformer` from here, so that name must stay.
"""

import numpy as np
import scipy.sparse as sp

from labelgrove.features.transformer import FeatureTransformer
from labelgrove.ingest.dataset import Features
from labelgrove.numeric.arrays import as_features


def split_features(
    features: Features, train: np.ndarray, test: np.ndarray, scaling: str
) -> tuple[FeatureTransformer, sp.csr_array, sp.csr_array]:
    """The fitted transformer, the matrix of the `train` rows and that of the `test` rows."""
    transformer, X = FeatureTransformer.fit_transform(features.take(train), scaling)
    return transformer, as_features(X), as_features(transformer.transform(features.take(test)))
