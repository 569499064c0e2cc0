"""The scores above which tags are right a given share of the time. tune/cutoffs.py finds them."""

from dataclasses import dataclass
from numbers import Real

import numpy as np

from labelgrove.errors import ConfigError
from labelgrove.numeric.bounds import all_below, require

MARGIN = 1.645  # standard errors, which makes a one-sided bound at 95%


@dataclass(frozen=True)
class Cutoffs:
    """A ladder of ever stricter levels. Each has a cut-off for every label, and its held-out results.

    `labels` have cut-offs of their own. All other labels share the one in the last column of `steps`.
    """

    labels: np.ndarray
    scores: np.ndarray  # descending from infinity, which no tag passes
    steps: np.ndarray  # levels x (labels + 1): places in `scores`
    aims: np.ndarray  # for each level, the precision that each label's cut-off aims at
    tags: np.ndarray  # for each level, how many held-out tags pass
    hits: np.ndarray  # and how many of those are right
    n_true: int  # the held-out rows' true tags

    def level(self, precision: float) -> int | None:
        """The most lenient level that keeps this precision, if any does."""
        return next(iter(np.flatnonzero(self._promised() >= precision).tolist()), None)

    def thresholds(self, precision: float, n_labels: int) -> np.ndarray:
        """For each label, the score that its tags must exceed."""
        if not isinstance(precision, Real) or not 0 < precision <= 1:
            raise ConfigError(f"`min_precision` must be a share from 0 to 1, such as 0.9, not {precision!r}.")
        if (level := self.level(precision)) is None:
            most = np.floor(100 * self._promised().max()) / 100
            raise ConfigError(
                f"A precision of {precision:g} is out of reach. The most that this model's held-out rows "
                f"bear out, with a margin for chance, is {most:g}. Ask for less, or train on more rows."
            )
        *own, shared = self.scores[self.steps[level]]
        thresholds = np.full(n_labels, shared)
        thresholds[self.labels] = own
        return thresholds

    def check(self, n_labels: int) -> None:
        shapes = {self.tags.shape, self.hits.shape, self.aims.shape}
        fits = shapes == {self.steps.shape[:1]} and self.steps.shape[1:] == (len(self.labels) + 1,)
        inside = all_below(self.labels, n_labels) and all_below(self.steps.ravel(), len(self.scores))
        require(fits and inside, "cut-offs")

    def _promised(self) -> np.ndarray:
        """Each level's aim, or Wilson's lower bound on its precision if that is less."""
        spread = MARGIN * np.sqrt(self.hits * (1 - self.hits / np.maximum(self.tags, 1)) + MARGIN**2 / 4)
        bound = (self.hits + MARGIN**2 / 2 - spread) / (self.tags + MARGIN**2)
        return np.clip(bound, 0, self.aims)
