"""The methods as scikit-learn estimators."""

from dataclasses import fields
from typing import Any, Self

import numpy as np
import scipy.sparse as sp
from sklearn.base import BaseEstimator, ClassifierMixin, MultiOutputMixin
from sklearn.exceptions import NotFittedError
from sklearn.utils import check_array, check_random_state
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import validate_data

from labelgrove.combine.model import Model
from labelgrove.combine.scores import Scores
from labelgrove.errors import DataError
from labelgrove.methods.auto import AutoMethod
from labelgrove.methods.method import Method
from labelgrove.methods.registry import METHODS
from labelgrove.methods.units import (
    BinaryRelevanceMethod,
    FastRAkELMethod,
    HOMERMethod,
    LabelPowersetMethod,
    RAkELMethod,
)
from labelgrove.methods.validation import validate
from labelgrove.numeric.arrays import as_features, as_labels
from labelgrove.numeric.frames import column_names, labels_in_order, unframed
from labelgrove.numeric.threads import count_threads
from labelgrove.split.rows import Rows
from labelgrove.stages.steps import InMemory
from labelgrove.tune.objective import Counts, precision_at


class MultiLabelClassifier(MultiOutputMixin, ClassifierMixin, BaseEstimator, Method):
    """X is rows x features and Y is rows x labels, each dense or sparse.

    Results are sparse if Y was sparse. After `fit`, `model_` holds the plan, the units and what was tuned.
    If Y was a data frame, `label_names_in_` names the results' columns.
    """

    model_: Model

    def fit(self, X: Any, y: Any = None, *, Y: Any = None) -> Self:
        """The label matrix may be passed as `y`, which is scikit-learn's name, or as `Y`."""
        Y = _either(y, Y)
        values = {f.name: getattr(self, f.name) for f in fields(self)}
        values = {
            name: value.item() if isinstance(value, np.generic) else value for name, value in values.items()
        }
        if self.random_state is None or isinstance(self.random_state, np.random.RandomState):
            values["random_state"] = check_random_state(self.random_state).randint(2**31)
        settings: Any = validate(METHODS[self.kind], values, type(self).__name__)

        features, labels = self._features(X, reset=True), as_labels(unframed(Y))
        if features.shape[0] != labels.shape[0] or 0 in labels.shape:
            raise DataError(
                f"X {features.shape} and Y {labels.shape} need the same rows, at least one, and a label."
            )
        self.model_ = settings.model_steps(InMemory(count_threads(self.n_jobs)), Rows.of(features, labels))
        self.n_features_in_, self.classes_ = features.shape[1], np.arange(labels.shape[1])
        self.sparse_output_, self.label_names_in_ = sp.issparse(Y), column_names(Y)
        return self

    def predict(self, X: Any) -> Any:
        """The 0/1 matrix of predicted labels."""
        found = self._fitted().predict(self._features(X), count_threads(self.n_jobs))
        return self._shaped(sp.csr_array((np.ones(found.nnz, int), found.indices, found.indptr), found.shape))

    def predict_top(self, X: Any, k: int = 5) -> tuple[np.ndarray, np.ndarray]:
        """Each row's best k labels and their scores, both rows x k, best first."""
        labels, scores = self._fitted().top(self._features(X), k, count_threads(self.n_jobs))
        return labels, scores

    def decision_function(self, X: Any) -> Any:
        """Scores from 0 to 1. In a sparse result, only each row's best `model_.depth` labels have one."""
        model, threads = self._fitted(), count_threads(self.n_jobs)
        depth = model.depth if self.sparse_output_ else model.n_labels
        return self._shaped(model.scores(self._features(X), depth, threads))

    @available_if(lambda self: getattr(self, "calibrate", True))
    def predict_proba(self, X: Any) -> Any:
        """Calibrated probabilities. They need `calibrate=True`, which makes all scores probabilities."""
        return self.decision_function(X)

    def score(self, X: Any, y: Any = None, sample_weight: None = None, *, Y: Any = None) -> float:
        """The estimator's `metric` on these rows, by default micro-F1. A frame's labels are matched by name.

        Rows cannot be weighted, but a Pipeline passes `sample_weight=None` if metadata routing is on.
        """
        if sample_weight is not None:
            raise DataError("score takes no sample_weight. Use a scorer such as scoring='f1_micro' for that.")
        model, features = self._fitted(), self._features(X)
        truth = labels_in_order(_either(y, Y), getattr(self, "label_names_in_", None))  # format 1 has none
        if truth.shape != (expected := (features.shape[0], model.n_labels)):
            raise DataError(f"Y has the shape {truth.shape}, but these rows and this model need {expected}.")
        if self.metric == "precision_at_k":
            return precision_at(
                self.top_k, model.top(features, self.top_k, count_threads(self.n_jobs)), truth
            )
        rows, labels, _ = Scores.of(model.predict(features, count_threads(self.n_jobs)))
        return float(Counts.of(rows, labels, truth).score(self.metric))

    def _fitted(self) -> Model:
        if not hasattr(self, "model_"):
            raise NotFittedError(f"This {type(self).__name__} is not fitted yet. Call fit first.")
        return self.model_

    def _features(self, X: Any, reset: bool = False) -> sp.csr_array:
        if not sp.issparse(X):
            matrix = check_array(
                unframed(X), accept_sparse=True, ensure_all_finite=False, ensure_min_samples=0
            )
            validate_data(self, X if hasattr(X, "columns") else matrix, reset=reset, skip_check_array=True)
            X = matrix
        elif reset:
            self.__dict__.pop("feature_names_in_", None)
        elif X.shape[-1] != self.n_features_in_:
            raise DataError(
                f"X has {X.shape[-1]} features, but the model was fitted on {self.n_features_in_}."
            )
        return as_features(X)

    def _shaped(self, matrix: sp.csr_array) -> Any:
        return matrix if self.sparse_output_ else matrix.toarray()

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.classifier_tags.multi_label = True
        tags.target_tags.single_output = tags.classifier_tags.multi_class = False
        return tags


def _either(y: Any, Y: Any) -> Any:
    if y is None and Y is None:
        raise DataError("Y must be given: the estimator requires y to be passed, but the target y is None.")
    if y is not None and Y is not None:
        raise DataError("Give the labels as y or as Y, not as both.")
    return Y if y is None else y


class BinaryRelevance(MultiLabelClassifier, BinaryRelevanceMethod):
    """One classifier per label.

    `learner` is "svm", "logistic", "naive_bayes" or a scikit-learn classifier, and `C` the inverse
    regularisation of the first two. `threshold` is a number; "global" or "per_label" tunes it for `metric`.
    """


class LabelPowerset(MultiLabelClassifier, LabelPowersetMethod):
    """One class per combination of labels in the training rows. Parameters as in BinaryRelevance."""


class RAkEL(MultiLabelClassifier, RAkELMethod):
    """A vote among `n_models` label powersets (by default two per label) of `labelset_size` random labels.

    With `disjoint=True` the labelsets partition the labels. Other parameters as in BinaryRelevance.
    """


class FastRAkEL(MultiLabelClassifier, FastRAkELMethod):
    """RAkEL whose members learn only from the rows that have one of their labels.

    A `router`, by default ridge regression with the penalty `alpha`, selects the members that score at
    least `beta` for a row; "auto" and "cv" choose beta on held-out rows. Other parameters as in RAkEL.
    """


class HOMER(MultiLabelClassifier, HOMERMethod):
    """A tree of small classifiers over clusters of labels, with `k` children per node.

    `cluster_on="labels"` is the paper's algorithm. `hierarchy` maps a child to its parent, each a label's
    column or an inner node's name, and replaces clustering. Other parameters as in BinaryRelevance.
    """


class AutoClassifier(MultiLabelClassifier, AutoMethod):
    """Chooses scaling, methods, regularisation and thresholds for `metric`, from the training rows alone."""
