"""What the members of an average say about each row's likeliest labels, as columns to learn from."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np
import scipy.sparse as sp

from labelgrove.combine.scores import Ranking, Scores, sigmoid
from labelgrove.numeric.arrays import from_pairs
from labelgrove.numeric.compilation import compiled
from labelgrove.tune.objective import is_true


class Testimony(NamedTuple):
    """What a member that reads label texts says of some labels. Each is rows x depth x columns."""

    of_text: np.ndarray  # these mean the same for a label that no training row has
    of_rows: np.ndarray


Witness = Callable[[np.ndarray], Testimony]  # it is given each row's labels


@dataclass(frozen=True, eq=False)
class Evidence:
    """All arrays are rows x depth, or rows x depth x columns.

    The members that read label texts come last in `rankings`, and each of them has a witness. For training
    rows, pass their true labels as `own`. These are left out of the labels' frequencies, since a rare label's
    count would show that the row has it.
    """

    rankings: Sequence[Ranking]
    calibrations: Sequence[np.ndarray]
    witnesses: Sequence[Witness]
    label_rows: np.ndarray
    depth: int
    own: sp.csr_array | None = None

    @property
    def labels(self) -> np.ndarray:
        """Those with the highest mean probability."""
        return self._mean.labels

    @cached_property
    def truth(self) -> np.ndarray:
        """For training rows: does the row have the label?"""
        rows, labels, _ = self._mean.flat()
        return is_true(rows, labels, self.own).reshape(self.labels.shape)

    @cached_property
    def frequency(self) -> np.ndarray:
        counts = self.label_rows[self.labels]
        return counts if self.own is None else counts - self.truth

    @cached_property
    def columns(self) -> np.ndarray:
        """For a weighted average.

        They are each member's log-odds, those of the row's best other label, the other labels' total
        probability, the label's frequency, a constant, and what the witnesses say.
        """
        mean, first = self._mean.scores, np.arange(self.depth) == 0
        rival = np.where(first, mean[:, 1:2] if self.depth > 1 else 0.0, mean[:, :1])
        members = [
            _of_labels(shares, places, 0.0) for shares, places in zip(self._shares, self._places, strict=True)
        ]
        log_odds = [np.log((share + 2e-4) / (1 - share)) for share in (*members, rival)]
        others = mean.sum(axis=1, keepdims=True) - mean
        context = [np.log(others + 1e-3), np.log(self.frequency + 0.5), np.ones(mean.shape)]
        return np.concatenate([np.stack([*log_odds, *context], axis=-1), *chain(*self._said)], axis=-1)

    @property
    def text_columns(self) -> np.ndarray:
        """A constant, and those of `columns` that can judge a label without a training row."""
        return np.concatenate(
            [np.ones((*self.labels.shape, 1)), *(said.of_text for said in self._said)], axis=-1
        )

    def details(self) -> np.ndarray:
        """For the reranker: `columns`, each member's rank and score, and how that compares with its best."""
        more = [np.log(self._mean.scores + 1e-4)]
        for ranking, places in zip(self.rankings, self._places, strict=True):
            scores = np.log(np.maximum(ranking.scores, 1e-3))
            own = _of_labels(scores, places, scores[:, -1:])
            more += [own, own - scores[:, :1], np.log(np.where(places < 0, 2 * self.depth, places) + 3)]
        return np.concatenate([self.columns, np.stack(more, axis=-1)], axis=-1, dtype=np.float32)

    def ranked(self, log_odds: np.ndarray, k: int) -> Ranking:
        return Ranking.of(Ranking(self.labels, sigmoid(log_odds)).flat(), len(log_odds), k).completed(0.0)

    @cached_property
    def _said(self) -> list[Testimony]:
        return [witness(self.labels) for witness in self.witnesses]

    @cached_property
    def _shares(self) -> list[np.ndarray]:
        pairs = zip(self.rankings, self.calibrations, strict=True)
        return [probabilities(ranking.scores, calibration) for ranking, calibration in pairs]

    @cached_property
    def _mean(self) -> Ranking:
        shared = [
            Ranking(own.labels, shares) for own, shares in zip(self.rankings, self._shares, strict=True)
        ]
        return Ranking.of(mean_of(shared, len(self.label_rows)), len(shared[0].labels), self.depth).completed(
            0.0
        )

    @cached_property
    def _places(self) -> list[np.ndarray]:
        return [_places(ranking.labels, self.labels, len(self.label_rows)) for ranking in self.rankings]


def probabilities(scores: np.ndarray, calibration: np.ndarray) -> np.ndarray:
    """A member's probabilities. The small second term breaks ties where the calibration is flat."""
    return np.interp(scores, *calibration) * 0.998 + 0.001 * sigmoid(scores)


def mean_of(rankings: Sequence[Ranking], n_labels: int) -> Scores:
    """A label scores zero in a ranking that lacks it."""
    shape = len(rankings[0].labels), n_labels
    matrices = [
        from_pairs(rows, labels, shape, scores) for rows, labels, scores in map(Ranking.flat, rankings)
    ]
    return Scores.of(sum(matrices[1:], matrices[0]) / len(matrices))


def _of_labels(values: np.ndarray, places: np.ndarray, absent: np.ndarray | float) -> np.ndarray:
    return np.where(places < 0, absent, np.take_along_axis(values, places, axis=1))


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
