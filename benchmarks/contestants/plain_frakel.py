"""Algorithm 1 of Kimura et al. (2016) as a plain loop over LinearSVC, with K = 3, M = 2L and α = 0.1."""

from typing import Any

import numpy as np
from joblib import Parallel, delayed
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import Ridge
from sklearn.svm import LinearSVC

from benchmarks.contestants.scikit import Liblinear

BITS = np.array([1, 2, 4])  # a member's class has one bit for each of its labels


class FastRakel(Liblinear):
    def training_data(self, X: Any, Y: Any) -> tuple[Any, np.ndarray]:
        return self.features(X), Y.astype(bool).toarray(order="F")

    def fit(self, X: Any, Y: np.ndarray) -> None:
        self.n_labels = Y.shape[1]
        rng = np.random.default_rng(0)
        self.labelsets = [
            rng.choice(self.n_labels, len(BITS), replace=False) for _ in range(2 * self.n_labels)
        ]
        self.members = Parallel(self.threads, prefer="threads")(
            delayed(_fit_member)(X, Y[:, labels] @ BITS) for labels in self.labelsets
        )
        Z = np.column_stack([Y[:, labels].any(axis=1) for labels in self.labelsets])
        # On sparse input Ridge iterates for each target; on dense input it factorises once for all.
        self.router = Ridge(alpha=0.1, solver="cholesky", copy_X=False).fit(X.toarray(), Z)

    def predict(self, X: Any) -> np.ndarray:
        selected = self.router.predict(X) >= self.params["beta"]
        votes, voters = np.zeros((X.shape[0], self.n_labels), int), np.zeros(self.n_labels, int)
        for labels, member, chosen in zip(self.labelsets, self.members, selected.T, strict=True):
            voters[labels] += 1  # a member that is not selected votes "no"
            if (rows := np.flatnonzero(chosen)).size:
                votes[np.ix_(rows, labels)] += (member.predict(X[rows])[:, None] & BITS) > 0
        return 2 * votes > voters


def _fit_member(X: Any, classes: np.ndarray) -> Any:
    rows = np.flatnonzero(classes)
    learner = LinearSVC(random_state=0) if np.ptp(classes[rows]) else DummyClassifier()
    return learner.fit(X[rows], classes[rows])
