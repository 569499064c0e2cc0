"""A fitted model: a scorer, and the thresholds and calibration that turn its scores into predictions."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from numbers import Integral
from typing import Any, TypeVar

import numpy as np
import scipy.sparse as sp

from labelgrove.combine.cutoffs import Cutoffs
from labelgrove.combine.scores import CELLS_AT_ONCE, Ranking, Scorer, Scores
from labelgrove.errors import ConfigError
from labelgrove.features.views import select
from labelgrove.numeric.arrays import from_pairs
from labelgrove.numeric.bounds import require
from labelgrove.numeric.threads import map_threads

Result = TypeVar("Result")


@dataclass(frozen=True)
class Candidate:
    """A row of the report's table `candidates`: what was tried for a choice, and its held-out score."""

    choice: str
    candidate: str
    metric: str
    score: float
    chosen: bool


@dataclass(frozen=True)
class Choices:
    """What was chosen on held-out training rows."""

    beta: float | None = None
    thresholds: np.ndarray | None = None  # one per label
    calibration: np.ndarray | None = None  # 2 x knots: scores, and their probabilities
    candidates: list[Candidate] = field(default_factory=list)
    cutoffs: Cutoffs | None = None  # for a given precision


@dataclass(frozen=True)
class Model:
    scorer: Scorer
    n_features: int
    n_labels: int
    depth: int  # tuned thresholds apply to each row's best `depth` labels
    threshold: float  # applies unless thresholds were tuned
    at_least_one: bool
    choices: Choices
    view: str = "features"  # of the rows, as in `select`

    def predict(self, X: sp.csr_array, threads: int = 1) -> sp.csr_array:
        """rows x labels, with an entry for each predicted label: its score, or probability if calibrated."""
        return self._matrix(self.predicted(X, threads), X.shape[0])

    def predicted(self, X: sp.csr_array, threads: int = 1) -> Scores:
        """The entries of `predict`, in any order."""

        def decide(chunk: sp.csr_array, rows: slice) -> Scores:
            found = self._decide(chunk)
            return Scores(found.rows + (rows.start or 0), found.columns, self.calibrated(found.values))

        return Scores.join(
            by_chunk(self.scorer, decide, self._read(X), threads) or [Ranking.empty(0, 1).flat()]
        )

    def scores(self, X: sp.csr_array, depth: int, threads: int = 1) -> sp.csr_array:
        """rows x labels, with the scores or probabilities of each row's best `depth` labels."""
        return self._matrix(self.top(X, depth, threads).flat(), X.shape[0])

    def top(self, X: sp.csr_array, k: int, threads: int = 1) -> Ranking:
        if not isinstance(k, Integral) or k < 1:
            raise ConfigError(f"k must be a whole number of at least 1, not {k}.")
        labels, scores = rank(self.scorer, self._read(X), min(k, self.n_labels), threads)
        return Ranking(labels, self.calibrated(scores))

    def predict_and_rank(self, X: sp.csr_array, threads: int = 1) -> tuple[sp.csr_array, Ranking | None]:
        """What `predict` gives, and what `top` gives for `depth` labels if that takes no further scoring."""
        if self.choices.thresholds is None:
            return self.predict(X, threads), None
        ranking = rank(self.scorer, self._read(X), self.depth, threads)
        rows, labels, scores = self._passing(ranking)
        found = self._matrix(Scores(rows, labels, self.calibrated(scores)), X.shape[0])
        return found, Ranking(ranking.labels, self.calibrated(ranking.scores))

    def calibrated(self, scores: np.ndarray) -> np.ndarray:
        """The scorer's scores as probabilities, if the model was calibrated."""
        return scores if self.choices.calibration is None else np.interp(scores, *self.choices.calibration)

    def diagnose(self, X: sp.csr_array, Y: sp.csr_array, n_train: int, threads: int = 1) -> dict[str, float]:
        """The report's diagnostics on the test rows X and Y. The model was fitted on `n_train` rows."""
        above, below = Counter[str](), Counter[str]()
        for chunk in by_chunk(
            self.scorer,
            lambda x, rows: self.scorer.diagnose(x, Y[rows], self.threshold),
            self._read(X),
            threads,
        ):
            above.update({name: fraction[0] for name, fraction in chunk.items()})
            below.update({name: fraction[1] for name, fraction in chunk.items()})
        figures = {name: above[name] / max(below[name], 1) for name in above} | self.scorer.describe(n_train)
        if self.choices.thresholds is not None:
            figures["threshold"] = float(np.median(self.choices.thresholds))
        return figures

    def check(self, n_features: int, n_labels: int) -> None:
        """As `Scorer.check`."""
        require((self.n_features, self.n_labels) == (n_features, n_labels) and self.depth >= 1, "sizes")
        self.scorer.check(n_features, n_labels)
        if self.choices.cutoffs:
            self.choices.cutoffs.check(n_labels)

    def _read(self, X: Any) -> Any:
        return select(X, self.view, self.n_features)

    def _decide(self, X: sp.csr_array) -> Scores:
        if self.choices.thresholds is not None:
            return self._passing(self.scorer.top(X, self.depth))
        found = self.scorer.above(X, self.threshold)
        if found is None:
            ranked = self.scorer.top(X, self.n_labels).flat()
            found = ranked.where(ranked.values > self.threshold)
        if self.at_least_one and len(empty := np.setdiff1d(np.arange(X.shape[0]), found.rows)):
            best = self.scorer.top(X[empty], 1).flat()._replace(rows=empty)
            return Scores.join([found, best])
        return found

    def _passing(self, ranking: Ranking) -> Scores:
        thresholds = np.asarray(self.choices.thresholds)
        return ranking.flat().where(passes(ranking, thresholds, self.at_least_one).ravel())

    def _matrix(self, scores: Scores, n_rows: int) -> sp.csr_array:
        return from_pairs(scores.rows, scores.columns, (n_rows, self.n_labels), scores.values)


def by_chunk(
    scorer: Scorer,
    function: Callable[[sp.csr_array, slice], Result],
    X: sp.csr_array,
    threads: int,
    k: int = 1,
) -> list[Result]:
    """Call function(X[rows], rows) on chunks of rows that are small enough to rank k labels for."""
    n_rows = X.shape[0]
    if n_rows == 1:
        return [function(X, slice(None))]
    size = min(scorer.chunk_rows, 2048, max(1, CELLS_AT_ONCE // k))
    chunks = [slice(start, start + size) for start in range(0, n_rows, size)]
    return map_threads(lambda rows: function(X if size >= n_rows else X[rows], rows), chunks, threads)


def rank(scorer: Scorer, X: sp.csr_array, k: int, threads: int) -> Ranking:
    return Ranking.join(
        by_chunk(scorer, lambda chunk, _: scorer.top(chunk, k), X, threads, k) or [Ranking.empty(0, k)]
    )


def passes(ranking: Ranking, thresholds: np.ndarray, at_least_one: bool) -> np.ndarray:
    """For each label of a ranking: is it predicted?"""
    if ranking.labels.max(initial=0) >= len(thresholds):  # a label that has only a text gets the usual one
        thresholds = np.append(thresholds, np.median(thresholds))
    passed = ranking.scores > thresholds.take(ranking.labels, mode="clip")
    if at_least_one:
        passed[:, 0] |= ~passed.any(axis=1)
    return passed
