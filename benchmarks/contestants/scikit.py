"""scikit-learn's one-vs-rest LinearSVC."""

from typing import Any

import numpy as np
from joblib import parallel_config
from sklearn.multiclass import OneVsRestClassifier
from sklearn.svm import LinearSVC

from benchmarks.contestants import Contestant, best_columns


class Liblinear(Contestant):
    """The input that scikit-learn's liblinear models take without a copy."""

    def features(self, X: Any) -> Any:
        return X.astype(np.float64)

    def training_data(self, X: Any, Y: Any) -> tuple[Any, Any]:
        # LabelBinarizer scrambles a matrix whose integer type cannot count its columns.
        return self.features(X), Y.astype(np.int64)


class OneVsRest(Liblinear):
    def fit(self, X: Any, Y: Any) -> None:
        # liblinear releases the GIL, so threads scale without the cost of starting processes.
        with parallel_config("threading"):
            self.model = OneVsRestClassifier(LinearSVC(random_state=0), n_jobs=self.threads).fit(X, Y)

    def top(self, X: Any) -> np.ndarray:
        return best_columns(self.model.decision_function(X))
