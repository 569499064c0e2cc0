"""scikit-multilearn's RakelO, which has no threads, over LinearSVC."""

import random
from typing import Any

import numpy as np
from sklearn.svm import LinearSVC
from skmultilearn.ensemble import RakelO

from benchmarks.contestants.scikit import Liblinear


class Rakel(Liblinear):
    def fit(self, X: Any, Y: Any) -> None:
        # It draws its labelsets from the global generators.
        random.seed(0)
        np.random.seed(0)  # noqa: NPY002
        self.model = RakelO(
            base_classifier=LinearSVC(random_state=0, **self.params),
            base_classifier_require_dense=[False, True],  # keeps X sparse
            labelset_size=3,
            model_count=2 * Y.shape[1],
        )
        self.model.fit(X, Y)

    def predict(self, X: Any) -> Any:
        return self.model.predict(X)
