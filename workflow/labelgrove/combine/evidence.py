"""What the members of an average say about each row's likeliest labels, as columns to learn from."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from functools import partial
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
import scipy.sparse as sp

from labelgrove.combine.scores import Ranking, Scorer, Scores, sigmoid
from labelgrove.numeric.compilation import compiled
from labelgrove.tune.objective import is_true


class Testimony(NamedTuple):
    """What a member that reads label texts says of some labels. Each is rows x depth x columns."""

    of_text: np.ndarray  # these mean the same for a label that no training row has
    of_rows: np.ndarray


Witness = Callable[[np.ndarray], Testimony]  # it is given each row's labels


class Reader(Scorer):
    """A member that reads label texts. It can testify on any label, also one that it did not rank."""

    @abstractmethod
    def evidence(self, X: Any, labels: np.ndarray) -> Testimony:
        """`labels` is rows x depth."""

    def examine(self, X: Any, k: int) -> tuple[Ranking, Witness]:
        """`top`, and a witness for the same rows. A subclass may share work between the two."""
        return self.top(X, k), partial(self.evidence, X)


class Evidence:
    """All arrays are rows x depth, or rows x depth x columns.

    `labels` are those with the highest mean probability. `columns` are for a weighted average: each member's
    log-odds, those of the row's best other label, the other labels' total probability, the label's frequency,
    a constant, and what the witnesses say.

    The members that read label texts come last in `rankings`, and each of them has a witness. For training
    rows, pass their true labels as `own`, and `truth` then says which of `labels` a row has. These are left
    out of the labels' frequencies, since a rare label's count would show that the row has it.
    """

    def __init__(
        self,
        rankings: Sequence[Ranking],
        calibrations: Sequence[np.ndarray],
        witnesses: Sequence[Witness],
        label_rows: np.ndarray,
        depth: int,
        own: sp.csr_array | None = None,
    ) -> None:
        self.rankings, self.witnesses, self.label_rows, self.depth = rankings, witnesses, label_rows, depth
        shares = [probabilities(one.scores, c) for one, c in zip(rankings, calibrations, strict=True)]
        mean = mean_of([one.labels for one in rankings], shares, len(label_rows))
        self.labels, self._mean = best = Ranking.of(mean, len(shares[0]), depth).completed(0.0)
        self.frequency = label_rows[self.labels]
        if own is not None:
            self.truth = is_true(*best.flat()[:2], own).reshape(self.labels.shape)
            self.frequency = self.frequency - self.truth
        self._places = [_places(one.labels, self.labels, len(label_rows)) for one in rankings]
        self._said = [witness(self.labels) for witness in witnesses]

        rival = np.where(np.arange(depth) == 0, self._mean[:, 1:2] if depth > 1 else 0.0, self._mean[:, :1])
        share = side_by_side([*map(partial(_of_labels, absent=0.0), shares, self._places), rival])
        others = self._mean.sum(axis=1, keepdims=True) - self._mean
        context = side_by_side([np.log(others + 1e-3), np.log(self.frequency + 0.5), 1])
        log_odds = np.log((share + 2e-4) / (1 - share))
        self.columns = np.concatenate([log_odds, context, *chain(*self._said)], axis=-1)

    @property
    def text_columns(self) -> np.ndarray:
        """A constant, and those of `columns` that can judge a label without a training row."""
        return np.concatenate(
            [np.ones((*self.labels.shape, 1)), *(said.of_text for said in self._said)], axis=-1
        )

    def details(self) -> np.ndarray:
        """For the reranker: `columns`, each member's rank and score, and how that compares with its best."""
        more = [np.log(self._mean + 1e-4)]
        for ranking, places in zip(self.rankings, self._places, strict=True):
            scores = np.log(np.maximum(ranking.scores, 1e-3))
            own = _of_labels(scores, places, scores[:, -1:])
            more += [own, own - scores[:, :1], np.log(np.where(places < 0, 2 * self.depth, places) + 3)]
        return np.concatenate([self.columns, side_by_side(more, np.float32)], axis=-1, dtype=np.float32)

    def ranked(self, log_odds: np.ndarray, k: int) -> Ranking:
        return Ranking.of(Ranking(self.labels, sigmoid(log_odds)).flat(), len(log_odds), k).completed(0.0)


def side_by_side(columns: Sequence[Any], dtype: type = np.float64) -> np.ndarray:
    """rows x depth x columns. Each column is broadcast to the shape of the first."""
    result: np.ndarray = np.empty((*columns[0].shape, len(columns)), dtype)
    for number, column in enumerate(columns):
        result[..., number] = column
    return result


def probabilities(scores: np.ndarray, calibration: np.ndarray) -> np.ndarray:
    """A member's probabilities. The small second term breaks ties where the calibration is flat."""
    return np.interp(scores, *calibration) * 0.998 + 0.001 * sigmoid(scores)


def mean_of(labels: Sequence[np.ndarray], scores: Sequence[np.ndarray], n_labels: int) -> Scores:
    """The mean of rankings with these labels and scores. A label scores zero in one that lacks it."""
    rows, columns, sums = _sums(np.concatenate(labels, axis=1), np.concatenate(scores, axis=1), n_labels)
    return Scores(rows, columns, sums / len(labels))


def _of_labels(values: np.ndarray, places: np.ndarray, absent: np.ndarray | float) -> np.ndarray:
    return np.where(places < 0, absent, values[np.arange(len(values))[:, None], places])


@compiled
def _sums(labels: np.ndarray, scores: np.ndarray, n_labels: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """(row, label, the sum of its scores) for each label that a row lists."""
    rows, columns, sums = (
        np.empty(labels.size, np.int32),
        np.empty(labels.size, np.int32),
        np.zeros(labels.size),
    )
    listed_to, count = np.zeros(n_labels, np.int32), 0  # one past the place where each label was last listed
    for row in range(len(labels)):
        first = count
        for at, label in enumerate(labels[row]):
            if listed_to[label] <= first:
                rows[count], columns[count] = row, label
                listed_to[label] = count = count + 1
            sums[listed_to[label] - 1] += scores[row, at]
    return rows[:count], columns[:count], sums[:count]


@compiled
def _places(ranked: np.ndarray, labels: np.ndarray, n_labels: int) -> np.ndarray:
    """Where each of a row's `labels` stands in its row of `ranked`, or -1."""
    place, result = np.full(n_labels, -1, np.int32), np.empty(labels.shape, np.int32)
    for row in range(len(labels)):
        for at, label in enumerate(ranked[row]):
            place[label] = at
        for at, label in enumerate(labels[row]):
            result[row, at] = place[label]
        for label in ranked[row]:
            place[label] = -1
    return result
