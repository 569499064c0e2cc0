"""The methods that serve only as candidates of `auto`. Each is fitted in one piece."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, ClassVar

from labelgrove.methods.method import Method
from labelgrove.methods.units import BinaryRelevanceMethod
from labelgrove.split.rows import Rows, Size
from labelgrove.stages.candidate import HeldOut, fit_each_fold
from labelgrove.stages.compare import score
from labelgrove.stages.steps import Cost, InMemory, Steps

SHARPNESS = (0.25, 0.5, 1.0, 2.0, 4.0, 8.0)
ALPHAS = (0.03, 0.1, 0.3, 1.0, 3.0, 10.0)


@dataclass(kw_only=True, eq=False, repr=False)
class Reweighted(Method):
    """Each feature is scaled by its largest weight in a first fit, which favours keywords as L1 does."""

    C: float

    def train(self, rows: Rows, threads: int) -> Any:
        from labelgrove.combine import average

        first = BinaryRelevanceMethod(C=0.1).scorer_steps(InMemory(threads), rows)
        importance = first.units.models.largest(rows.size.features)
        rows = replace(rows, X=average.Reweighted.apply(importance, rows.X))
        return average.Reweighted(
            importance, BinaryRelevanceMethod(C=self.C).scorer_steps(InMemory(threads), rows)
        )


class Profiles(Method):
    def train(self, rows: Rows, threads: int) -> Any:
        from labelgrove.combine import similarity

        return similarity.Profiles.fit(rows.X, rows.Y)


class Forest(Method):
    def train(self, rows: Rows, threads: int) -> Any:
        from labelgrove.split.inner import ties_of
        from labelgrove.train import forest

        return forest.Forest.fit(rows.X, rows.Y, ties_of(rows).copies, self.random_state, threads)

    def cost(self, size: Size) -> Cost:
        return Cost(size.megabytes, 2e-5 * size.rows * size.features**0.5)


class Reader(Method):
    """It reads the labels' texts, so it can rank a label that no row has, and give evidence on any."""

    reads: ClassVar[str]

    def read(self, rows: Rows, steps: Steps) -> Rows:
        return rows.on(self.reads, steps)

    def hold_out(self, rows: Rows, splits: Any, depth: int | None, threads: int) -> HeldOut:
        depth = min(max(depth or 0, 64), rows.size.described)
        return fit_each_fold(self, rows, splits, depth, threads, keep_scorers=True)

    def cost(self, size: Size) -> Cost:
        return Cost(size.megabytes + size.described / 500, size.rows / 4000)


class Mentions(Reader):
    reads = "texts"

    def train(self, rows: Rows, threads: int) -> Any:
        from labelgrove.combine import mentions

        return mentions.Mentions.fit(rows.texts, rows.Y, rows.label_texts, threads)


class LabelVectors(Reader):
    reads = "all"

    def train(self, rows: Rows, threads: int) -> Any:
        from labelgrove.combine.directions import Directions

        return Directions.of_texts(rows.label_texts, rows.label_vectors)


class Neighbours(Method):
    def train(self, rows: Rows, threads: int) -> Any:
        from labelgrove.combine import similarity

        return similarity.Neighbours.fit(rows.X, rows.Y)


class Network(Method):
    def train(self, rows: Rows, threads: int) -> Any:
        from labelgrove.train import network

        return network.Network.fit(rows.X, rows.Y, seed=self.random_state)

    def cost(self, size: Size) -> Cost:
        return Cost(size.megabytes, 6e-7 * (size.values + size.rows * size.labels))


@dataclass(kw_only=True, eq=False, repr=False)
class KernelRidge(Method):
    """It finds its own width and penalty as a candidate, since trying several shares most of the work."""

    auto: Any  # whose metric it is tuned for
    landmarks: int
    sharpness: float = 1.0
    alpha: float = 1.0

    def train(self, rows: Rows, threads: int) -> Any:
        return self._ridge(rows, []).fit(self.sharpness, self.alpha)

    def hold_out(self, rows: Rows, splits: Any, depth: int | None, threads: int) -> HeldOut:
        from labelgrove.numeric.arrays import join

        ridge, Y = self._ridge(rows, splits), join([rows.Y[held] for _, held in splits], axis=0)

        @cache
        def attempt(sharpness: float, alpha: float) -> tuple[float, HeldOut]:
            settled = replace(self, sharpness=sharpness, alpha=alpha)
            detail = f" (γ={sharpness:g}, α={alpha:g})"
            held_out = HeldOut(settled, Y, ridge.held_out(sharpness, alpha, depth), detail=detail)
            return score(self.auto, held_out), held_out

        alpha = _climb(lambda alpha: attempt(1.0, alpha)[0], ALPHAS)
        return attempt(_climb(lambda sharpness: attempt(sharpness, alpha)[0], SHARPNESS), alpha)[1]

    def cost(self, size: Size) -> Cost:
        return Cost(size.megabytes + 2e-5 * size.rows * self.landmarks, 1e-10 * size.rows * self.landmarks**2)

    def _ridge(self, rows: Rows, splits: Any) -> Any:
        from labelgrove.train import kernel_ridge

        options = self.landmarks, self.auto.random_state, self.auto.keep_rows
        return kernel_ridge.KernelRidge(rows.X, rows.Y, splits, *options)


def _climb(score_of: Callable[[float], float], values: Sequence[float]) -> float:
    """From 1, walk up the values while the score improves; if the first step does not, walk down."""
    start, best = values.index(1.0), 1.0
    for direction in (values[start + 1 :], values[:start][::-1]):
        for value in direction:
            if score_of(best) >= score_of(value):
                break
            best = value
        if best != 1.0:
            break
    return best
