"""The scorer of an outside estimator, which learns all labels at once through `fit(X, Y)`."""

import traceback
from dataclasses import dataclass
from typing import Any

import numpy as np
import scipy.sparse as sp

from labelgrove.combine.scores import CELLS_AT_ONCE, Ranking, Scorer, Scores, sigmoid
from labelgrove.errors import ConfigError
from labelgrove.numeric import clock
from labelgrove.numeric.bounds import require
from labelgrove.train.foreign import in_form, wants_sparse
from labelgrove.train.limits import check_bytes


@dataclass(frozen=True)
class Outside(Scorer):
    estimator: Any
    sparse: bool  # does it get its rows as a sparse matrix?
    learned: np.ndarray  # the labels that it was fitted on
    constant: np.ndarray  # for each label, 1 if all training rows had it, else 0

    @classmethod
    def fit(cls, estimator: Any, X: sp.csr_array, Y: sp.csr_array) -> "Outside":
        """Many estimators refuse a label that no row or every row has, so those are answered here."""
        counts, name = np.bincount(Y.indices, minlength=Y.shape[1]), type(estimator).__name__
        learned = np.flatnonzero((counts > 0) & (counts < Y.shape[0]))
        sparse = wants_sparse(estimator, X)
        n_bytes = 8 * X.shape[0] * (len(learned) + (0 if sparse else X.shape[1]))
        check_bytes(f"The dense arrays for {name}", n_bytes, "Use a built-in method, such as homer.")
        if len(learned):
            _call(estimator, "fit", in_form(X, sparse), Y[:, learned].toarray().astype(np.int64))
        return cls(estimator, sparse, learned, (counts == Y.shape[0]).astype(float))

    @property
    def chunk_rows(self) -> int:
        return max(1, 8 * CELLS_AT_ONCE // len(self.constant))

    def top(self, X: sp.csr_array, k: int) -> Ranking:
        return Ranking.of_dense(self._ask(X, "predict_proba", "decision_function", "predict"), k)

    def above(self, X: sp.csr_array, threshold: float) -> Scores:
        """At the threshold 0.5, the estimator's own `predict` has the last word."""
        if threshold == 0.5 and hasattr(self.estimator, "predict"):
            passed = self._ask(X, "predict") > 0.5
            with clock.paused():  # the estimator needs no second pass to predict, so it is not charged one
                scores = self._ask(X, "predict_proba", "decision_function", "predict")
        else:
            scores = self._ask(X, "predict_proba", "decision_function", "predict")
            passed = scores > threshold
        rows, labels = (index.astype(np.int32) for index in passed.nonzero())
        return Scores(rows, labels, scores[passed])

    def check(self, n_features: int, n_labels: int) -> None:
        require(self.constant.shape == (n_labels,), "labels")

    def _ask(self, X: sp.csr_array, *ways: str) -> np.ndarray:
        """rows x labels, from the first of these functions that the estimator has."""
        result = np.tile(self.constant, (X.shape[0], 1))
        if len(self.learned):
            way = next(name for name in ways if hasattr(self.estimator, name))
            answer = _as_matrix(_call(self.estimator, way, in_form(X, self.sparse)), len(self.learned))
            if answer.shape != (X.shape[0], len(self.learned)) or not np.isfinite(answer).all():
                raise ConfigError(
                    f"{type(self.estimator).__name__}.{way} must give a finite number for each of "
                    f"{X.shape[0]} rows and {len(self.learned)} labels. It gave the shape {answer.shape}, "
                    f"in which {np.count_nonzero(~np.isfinite(answer))} values are not finite."
                )
            result[:, self.learned] = sigmoid(answer) if way == "decision_function" else answer
        return result


def _call(estimator: Any, name: str, *arguments: Any) -> Any:
    """A ValueError is how an estimator refuses its parameters or its data. Other errors keep their trace."""
    try:
        return getattr(estimator, name)(*arguments)
    except ValueError as error:
        place = traceback.extract_tb(error.__traceback__)[-1]
        advice = "Check its `params`."
        if name == "fit":
            advice += " If it learns only one label at a time, make it the `learner` of `method: br`."
        raise ConfigError(
            f"{type(estimator).__name__}.{name} stopped at {place.filename}, line {place.lineno}: "
            f"{str(error).strip().rstrip('.')}. {advice}"
        ) from error


def _as_matrix(answer: Any, n_labels: int) -> np.ndarray:
    """scikit-learn gives a list with both classes' columns for each label, or for one label no list."""
    if isinstance(answer, list) and answer and np.ndim(answer[0]) == 2:
        return np.column_stack([columns[:, -1] for columns in answer])
    matrix = np.asarray(answer.toarray() if sp.issparse(answer) else answer, float)
    return matrix.reshape(len(matrix), -1)[:, -1:] if n_labels == 1 else matrix
