"""TF-IDF and one-vs-rest logistic regression in scikit-learn, tuned for macro-F1 on the training rows."""

from typing import Any

import numpy as np
from joblib import parallel_config
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import precision_recall_curve
from sklearn.model_selection import KFold, ParameterGrid, cross_val_predict, train_test_split
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_union

from benchmarks.contestants import Contestant

TERMS = {
    "words": {"token_pattern": r"\w+|[^\w\s]"},  # emoji and "!" say a lot about a comment
    "pairs": {"token_pattern": r"\w+|[^\w\s]", "ngram_range": (2, 2)},
    "characters": {"analyzer": "char_wb", "ngram_range": (3, 5)},
}
SHARED_GRID = {"C": [0.1, 0.3, 1, 3, 10], "class_weight": [None, "balanced"]}
GRID = ParameterGrid([{**SHARED_GRID, "l1_ratio": [1]}, {**SHARED_GRID, "l1_ratio": [0], "dual": [True]}])


class TunedLogistic(Contestant):
    def training_data(self, X: list[str], Y: Any) -> tuple[list[str], np.ndarray]:
        return X, Y.astype(np.int64).toarray()

    def fit(self, texts: list[str], Y: np.ndarray) -> None:
        self.vectoriser = make_union(
            *(TfidfVectorizer(min_df=2, sublinear_tf=True, **TERMS[kind]) for kind in self.params["terms"])
        )
        X = self.vectoriser.fit_transform(texts)
        X_fit, X_held, Y_fit, Y_held = train_test_split(X, Y, test_size=0.25, random_state=0)

        def held_out_f1(model: OneVsRestClassifier) -> float:
            return _best_thresholds(model.fit(X_fit, Y_fit).decision_function(X_held), Y_held)[1].mean()

        with parallel_config("threading"):
            self.model = max(map(self._candidate, GRID), key=held_out_f1)
            # One held-out part has too few rows of a rare label to place its threshold.
            folds = KFold(5, shuffle=True, random_state=0)
            scores = cross_val_predict(self.model, X, Y, cv=folds, method="decision_function")
            self.thresholds = _best_thresholds(scores, Y)[0]
            self.model.fit(X, Y)

    def predict(self, X: list[str]) -> np.ndarray:
        return self.model.decision_function(self.vectoriser.transform(X)) >= self.thresholds

    def _candidate(self, settings: dict[str, Any]) -> OneVsRestClassifier:
        learner = LogisticRegression(solver="liblinear", tol=0.01, random_state=0, **settings)
        return OneVsRestClassifier(learner, n_jobs=self.threads)


def _best_thresholds(scores: np.ndarray, Y: np.ndarray) -> np.ndarray:
    """Two rows: each label's best threshold, and its F1 there."""
    best = []
    for score, truth in zip(scores.T, Y.T, strict=True):
        precision, recall, thresholds = precision_recall_curve(truth, score)
        f1 = (2 * precision * recall / np.maximum(precision + recall, 1e-12))[:-1]
        best.append((thresholds[f1.argmax()], f1.max()))
    return np.transpose(best)
