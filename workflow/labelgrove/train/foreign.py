"""Any scikit-learn estimator as the base learner."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import scipy.sparse as sp

from labelgrove.errors import ModelError
from labelgrove.numeric.arrays import owners
from labelgrove.numeric.bounds import require
from labelgrove.train.targets import Problems
from labelgrove.train.weights import CERTAIN


@dataclass(frozen=True)
class Estimators:
    """For each unit, one estimator per slot, or one for all the classes of its label powerset.

    Where all training rows had the same target, a constant margin is kept instead of an estimator.
    """

    fitted: list[list[Any]]
    powerset: bool
    sparse: bool  # do they take their rows as a sparse matrix?

    @classmethod
    def fit(cls, prototype: Any, X: sp.csr_array, unit: Problems, powerset: bool) -> "Estimators":
        from sklearn.base import clone

        sparse = wants_sparse(prototype, X)
        rows = in_form(X[unit.rows], sparse)
        adjusted = {}
        for name, value in prototype.get_params().items():
            if name.endswith("n_neighbors"):
                adjusted[name] = min(value, len(unit.rows))  # a unit of rare labels has very few rows
            elif name.endswith("decision_function_shape"):
                adjusted[name] = "ovr"  # one margin per class, not per pair; an SVC predicts the same

        def fit_one(y: np.ndarray) -> Any:
            if len(y) == 0 or (y == y[0]).all():
                return CERTAIN if len(y) and (powerset or y[0]) else -CERTAIN
            return clone(prototype).set_params(**adjusted).fit(rows, y)

        output = owners(unit.ptr)
        if powerset:
            return cls([[fit_one(output[np.argsort(unit.positives)])] if len(output) else []], True, sparse)
        everyone = np.arange(len(unit.rows))
        targets = (np.isin(everyone, positives) for positives in np.split(unit.positives, unit.ptr[1:-1]))
        return cls([[fit_one(y.astype(int)) for y in targets]], False, sparse)

    @classmethod
    def join(cls, parts: Sequence["Estimators"]) -> "Estimators":
        return cls([unit for part in parts for unit in part.fitted], parts[0].powerset, parts[0].sparse)

    def margins(
        self, X: sp.csr_array, rows: np.ndarray, units: np.ndarray, output_ptr: np.ndarray
    ) -> np.ndarray:
        starts = np.flatnonzero(np.diff(units, prepend=-1))
        result = [np.empty(0, np.float32)]
        for unit, own_rows in zip(units[starts], np.split(rows, starts[1:]), strict=False):
            if estimators := self.fitted[unit]:
                own = in_form(X[own_rows], self.sparse)
                result.append(np.column_stack([self._margins(one, own) for one in estimators]).ravel())
        margins = np.concatenate(result).astype(np.float32)
        if len(margins) != np.diff(output_ptr)[units].sum():
            raise ModelError("The learner does not give one score for each class. Fit with another learner.")
        return margins

    def check(self, n_features: int, output_ptr: np.ndarray) -> None:
        """As `Units.check`. Each estimator checks its features itself."""
        require(len(self.fitted) == len(output_ptr) - 1, "estimators")

    def _margins(self, estimator: Any, rows: Any) -> np.ndarray:
        """Log-odds for a slot; for classes, one column each, whose softmax is their probability."""
        if isinstance(estimator, float):
            return np.full(rows.shape[0], estimator)
        margins = self._scores(estimator, rows).astype(np.float32)
        if self.powerset and hasattr(estimator, "decision_function"):
            # An SVC predicts by a vote among pairs of classes, which its scores do not always follow.
            chosen = np.arange(len(margins)), estimator.predict(rows)
            lifted = np.nextafter(margins.max(axis=1), np.float32(np.inf))
            margins[chosen] = np.where(margins.argmax(axis=1) == chosen[1], margins[chosen], lifted)
        return margins

    def _scores(self, estimator: Any, rows: Any) -> np.ndarray:
        if hasattr(estimator, "predict_proba"):
            shares = estimator.predict_proba(rows)
        elif hasattr(estimator, "decision_function"):
            margins = estimator.decision_function(rows)
            return (
                np.column_stack([-margins, margins]) / 2 if self.powerset and margins.ndim == 1 else margins
            )
        elif hasattr(estimator, "classes_"):
            shares = estimator.predict(rows)[:, None] == estimator.classes_
        else:  # a regressor, as the paper allows for the router
            share = estimator.predict(rows)
            shares = np.column_stack([1 - share, share])
        logs = np.log(np.clip(shares, 1e-30, 1.0))
        return logs if self.powerset else logs[:, 1] - logs[:, 0]


def wants_sparse(estimator: Any, X: sp.csr_array) -> bool:
    """Is most of X zero, and do the estimator's scikit-learn tags allow a sparse matrix?"""
    try:
        return 2 * X.nnz < X.shape[0] * X.shape[1] and estimator.__sklearn_tags__().input_tags.sparse
    except AttributeError:  # only those that inherit from BaseEstimator have tags
        return False


def in_form(X: sp.csr_array, sparse: bool) -> Any:
    return X.astype(np.float64) if sparse else X.toarray().astype(np.float64)
