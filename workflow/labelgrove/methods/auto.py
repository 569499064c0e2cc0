"""`auto`: two rounds of candidates on held-out training rows, and an average of the best of them."""

from dataclasses import dataclass, replace
from operator import attrgetter
from typing import Any

from labelgrove.errors import DataError
from labelgrove.methods import auto_members as members
from labelgrove.methods.method import Method
from labelgrove.methods.units import BinaryRelevanceMethod, HOMERMethod
from labelgrove.split.rows import Rows, Size
from labelgrove.stages import tune, view
from labelgrove.stages.candidate import InnerFolds
from labelgrove.stages.compare import Entry, compared
from labelgrove.stages.steps import Cost, Steps

C_VALUES = (0.03, 0.1, 0.3, 1.0, 3.0, 10.0, 30.0)
HELD_OUT_ROWS = 4000  # as many of the inner folds are used as give this many rows
MOST_HELD_OUT_ROWS = 30_000
FLAT_WORK = 1e10  # labels x non-zero features, past which binary relevance gives way to trees
KERNEL_WORK = 2e10  # rows x landmarks^2
NEIGHBOUR_WORK = 2e6  # multiplications to compare one row with all others
WORTH_KEEPING = 0.85  # of the best candidate's score


@dataclass(frozen=True)
class Tried:
    """A candidate, which is a method on one view of the rows, and how it did."""

    name: str
    method: Any
    scaling: str
    held_out: Any
    score: float


@dataclass(kw_only=True, eq=False, repr=False)
class AutoMethod(Method):
    kind = "auto"
    keep_rows: bool = False  # may the model hold training rows, as neighbours and as the kernel's landmarks?

    def model_steps(self, steps: Steps, rows: Rows) -> Any:
        if rows.size.rows < 2:
            raise DataError("auto chooses on held-out rows, so it needs at least two rows.")
        search, size = _Search(self, steps, rows), rows.size
        flat = size.labels * size.values <= FLAT_WORK and size.labels <= 2000

        def linear(C: float) -> tuple[str, Method]:
            return (f"br (C={C:g})", BinaryRelevanceMethod(C=C)) if flat else self._tree(C, 0)

        # The first round finds the scaling, and the direction in which C should go.
        middle, (likeliest, *others) = C_VALUES.index(0.3 if flat else 1.0), search.views.scalings
        first = [
            (likeliest, linear(C)) for C in (C_VALUES[middle], C_VALUES[middle - 1], C_VALUES[middle + 1])
        ]
        best = _best(search.round(first + [(scaling, linear(C_VALUES[middle])) for scaling in others]))

        # The second goes on along C, and tries the other kinds of model on that scaling.
        place = C_VALUES.index(best.method.C)
        steps_in_C = {middle: [-1, 1], middle - 1: [-1], middle + 1: [1, 2]}[place]
        further = [
            linear(C_VALUES[place + step])
            for step in steps_in_C
            if best.scaling != likeliest or place != middle
        ]
        kinds = self._other_kinds(size, search.views, flat, max(best.method.C, 0.3))
        second = search.round([(best.scaling, candidate) for candidate in further + kinds])

        found = [_best([best, *second[: len(further)]]), *second[len(further) :]]
        return search.average([one for one in found if one.score >= WORTH_KEEPING * _best(found).score])

    def scorer_steps(self, steps: Steps, rows: Rows) -> Any:
        return steps.later(attrgetter("scorer"), self.model_steps(steps, rows))

    def _tree(self, C: float, number: int) -> tuple[str, Method]:
        return f"homer (C={C:g}, tree {number + 1})", HOMERMethod(
            C=C, random_state=self.random_state + number
        )

    def _other_kinds(self, size: Size, views: view.Views, flat: bool, C: float) -> list[tuple[str, Method]]:
        """One candidate of each kind that suits the data's size."""
        kinds, seed = [], self.random_state
        if size.labels > 32:  # trees err differently from flat models, and from each other
            kinds += [self._tree(C, number) for number in ([0] if flat else [1, 2])]
        landmarks = min(size.rows, int((KERNEL_WORK / size.rows) ** 0.5))
        wide = views.sparse and size.features > 4 * landmarks  # too wide for the landmarks to span
        if flat and (landmarks == size.rows or (landmarks >= 300 and not wide)):
            kinds.append(("kernel ridge", members.KernelRidge(auto=self, landmarks=landmarks)))
        if flat and views.suits_network:
            kinds.append(("network", members.Network(random_state=seed)))
        if flat and wide:
            kinds.append((f"reweighted br (C={C:g})", members.Reweighted(C=C)))
        if views.sparse:
            kinds.append(("label profiles", members.Profiles()))
        if views.sparse and self.keep_rows and views.neighbour_work <= NEIGHBOUR_WORK:
            kinds.append(("nearest neighbours", members.Neighbours()))
        return kinds

    @property
    def threshold_rule(self) -> str:
        return "per_label" if self.metric == "macro_f1" else "global"

    @property
    def calibrates(self) -> bool:
        return True

    @property
    def tunes_scorer(self) -> bool:
        """Its metric shapes the scorer, so the metric must be in the key when `tune` makes it a candidate."""
        return True

    def tune_scorer(self, inner: Any, threads: int) -> None:
        """Each inner fold's search has done that already."""

    def cost(self, size: Size) -> Cost:
        return Cost(size.megabytes, 10 * size.seconds)


class _Search:
    """The steps of one search. All its candidates are scored on the same held-out rows."""

    def __init__(self, auto: AutoMethod, steps: Steps, rows: Rows) -> None:
        self.auto, self.steps, self.rows = auto.only("tune"), steps, rows
        self.folds = InnerFolds(
            max(5, rows.size.rows // MOST_HELD_OUT_ROWS), auto.random_state, HELD_OUT_ROWS, coarse=True
        )
        cost = Cost(rows.size.megabytes, 3 * rows.size.seconds_per_output)
        self.outputs = steps.wait(steps.run(view.views, rows.X, rows.Y, cost=cost), view.Views())
        self.views: view.Views = self.outputs["facts"]
        self.comparisons: list[Any] = []

    def _rows(self, scaling: str) -> Rows:
        return (
            self.rows
            if scaling in self.views.as_given
            else replace(self.rows, X=self.outputs[f"X {scaling}"])
        )

    def round(self, candidates: list[tuple[str, tuple[str, Method]]]) -> list[Tried]:
        """Score the candidates, each of which is (scaling, (name, method))."""
        entries = []
        for scaling, (name, method) in candidates:
            name = name if scaling == "none" else f"{name} on {scaling}"
            method = replace(method, top_k=self.auto.top_k)
            held_out = method.candidate_step(
                self.steps, self._rows(scaling), self.folds, rank=True, about=name
            )
            entries.append(Entry(name, self.auto, held_out, method))
        if not entries:
            return []
        scores, comparison = compared(self.steps, "model", entries)
        self.comparisons.append(comparison)
        return [
            Tried(score.name, score.settled, scaling, entry.held_out, score.value)
            for (scaling, _), entry, score in zip(candidates, entries, scores, strict=True)
        ]

    def average(self, chosen: list[Tried]) -> Any:
        """The model that averages the chosen candidates, each fitted again on all rows."""
        steps, size, scaling = self.steps, self.rows.size, chosen[0].scaling
        name = f"{'average' if len(chosen) > 1 else 'calibrated'}: {' + '.join(one.name for one in chosen)}"
        held_out = [one.held_out for one in chosen]
        tuned = steps.run(
            tune.average, self.auto, held_out, self.rows.Y, name, self.comparisons, cost=Cost(200, 1)
        )
        # The members that have no checkpoint come first, so that they need not wait for the others'.
        scorers = [one.method.scorer_steps(steps, self._rows(scaling)) for one in reversed(chosen)][::-1]
        scorer = steps.later(_average, self.outputs[f"view {scaling}"], scorers, tuned["weights"])
        return steps.later(tune.finish, self.auto, scorer, tuned["choices"], size)


def _best(tried: list[Tried]) -> Tried:
    return max(tried, key=lambda one: one.score)


def _average(view: Any, scorers: list[Any], weights: tuple[Any, ...]) -> Any:
    from labelgrove.combine.average import Average

    return Average(view, scorers, *weights)
