"""Score a method on held-out training rows. The inner folds' models are large, and are not stored."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from labelgrove.split.rows import Rows, Size
from labelgrove.stages import tune
from labelgrove.stages.steps import Context, InMemory, Outputs

_TAGS_FOR_BETA = 5000  # only as many held-out rows are scored as have about this many tags


@dataclass(frozen=True)
class InnerFolds:
    count: int
    seed: int
    enough_rows: int | None = None  # if given, only as many folds are used as hold out this many rows
    coarse: bool = False  # keep three digits of the held-out scores, which then take far less room

    def fits(self, size: Size) -> float:
        """Roughly what they cost, in fits on all rows."""
        return min(self.count, math.ceil(self.count * (self.enough_rows or size.rows) / size.rows))


class Inner(NamedTuple):
    """The scorer of one inner fold, and the rows that it did not see."""

    scorer: Any
    X: Any
    Y: Any


@dataclass(frozen=True)
class HeldOut:
    """What a candidate gave for the held-out rows of all inner folds, one after another."""

    method: Any  # to fit on all rows; it has whatever parameters the candidate settled by itself
    Y: Any
    ranking: Any = None
    predicted: Any = None  # rows x labels, in place of a ranking
    choices: Any = None  # what `Method.tune_scorer` chose
    inner: Any = None  # the list of `Inner`, if the scorers also give evidence on other candidates' labels
    detail: str = ""  # for the end of the candidate's name


def hold_out(context: Context, method: Any, rows: Rows, folds: InnerFolds, depth: int | None) -> Outputs:
    from labelgrove.numeric.threads import serial_blas
    from labelgrove.split.inner import inner_splits

    splits = inner_splits(rows, folds.count, folds.seed, folds.enough_rows)
    depth = depth and min(depth, rows.size.labels)
    with serial_blas():
        held_out = method.hold_out(rows, splits, depth, context.threads)
    return {"held_out": _coarse(held_out) if folds.coarse else held_out}


def routers(
    context: Context, method: Any, rows: Rows, plan: Any, z_matrix: Any, folds: InnerFolds
) -> Outputs:
    """Fast RAkEL's router for each inner fold, with some of the rows that it did not see."""
    from labelgrove.membership.joins import read_z
    from labelgrove.numeric.threads import map_threads, serial_blas
    from labelgrove.split.inner import inner_splits

    Z, threads = read_z(z_matrix, (rows.size.rows, plan.n_units)), context.threads
    most_rows = math.ceil(_TAGS_FOR_BETA * rows.size.rows / max(rows.Y.nnz, 1))
    splits = inner_splits(rows, folds.count, folds.seed, min(folds.enough_rows or most_rows, most_rows))

    def fit(split: Any) -> tuple[Any, Any]:
        kept, held = split
        router = method.algorithm.route(method, rows.take(kept), plan, Z[kept], threads)
        return router, held[:: 1 + len(held) // most_rows]

    with serial_blas():
        return {"routers": map_threads(fit, splits, threads)}


def _coarse(held_out: HeldOut) -> HeldOut:
    import numpy as np

    fraction, exponent = np.frexp(held_out.ranking.scores)
    scores = np.ldexp(np.rint(fraction * 2**11), exponent - 11)
    return replace(held_out, ranking=held_out.ranking._replace(scores=scores))


def fit_each_fold(
    method: Any, rows: Rows, splits: Any, depth: int | None, threads: int, keep_scorers: bool = False
) -> HeldOut:
    from labelgrove.combine.model import rank
    from labelgrove.combine.scores import Ranking
    from labelgrove.numeric.arrays import join

    inner: Iterable[Inner] = (
        Inner(method.scorer_steps(InMemory(threads), rows.take(kept)), rows.views_of(held), rows.Y[held])
        for kept, held in splits
    )
    choices = None
    if keep_scorers or method.tunes_scorer:  # only then are all the scorers in memory at once
        inner = list(inner)
    if method.tunes_scorer:
        choices = method.tune_scorer(inner, threads)
    Y = join([rows.Y[held] for _, held in splits], axis=0)
    held_out = HeldOut(method, Y, choices=choices, inner=inner if keep_scorers else None)
    models = ((tune.finish(method, fold.scorer, choices, rows.size), fold.X) for fold in inner)
    if depth:
        rankings = [rank(model.scorer, X, depth, threads) for model, X in models]
        return replace(held_out, ranking=Ranking.join(rankings))
    return replace(held_out, predicted=join([model.predict(X, threads) for model, X in models], axis=0))
