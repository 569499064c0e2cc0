"""`auto`: two rounds of candidates on held-out training rows, and an average of the best of them."""

from dataclasses import dataclass, replace
from functools import partial
from operator import attrgetter
from typing import Any, NamedTuple

from labelgrove.errors import ConfigError, DataError
from labelgrove.methods import auto_members as members
from labelgrove.methods.method import Method
from labelgrove.methods.units import BinaryRelevanceMethod, HOMERMethod
from labelgrove.split.rows import ENCODED, READ, Rows, Size
from labelgrove.stages import tune, view
from labelgrove.stages.candidate import InnerFolds
from labelgrove.stages.compare import Entry, compared
from labelgrove.stages.steps import Cost, Steps

C_VALUES = (0.03, 0.1, 0.3, 1.0, 3.0, 10.0, 30.0)
# As many of the inner folds are used as give this many rows. A threshold for each label needs more of them.
HELD_OUT_ROWS = {"global": 4000, "per_label": 20_000}
MOST_HELD_OUT_ROWS = 30_000
FLAT_WORK = 1e10  # labels x non-zero features, past which binary relevance gives way to trees
KERNEL_WORK = 2e10  # rows x landmarks^2
NEIGHBOUR_WORK = 2e6  # multiplications to compare one row with all others
WORTH_KEEPING = 0.85  # of the best candidate's score
SEED_ORDER = (0, -1, 1, -2, 2, 3)  # a tree that many steps from the middle C has its place here as its seed


class Option(NamedTuple):
    """A candidate: a method, which names its view, on one scaling of the features."""

    name: str
    method: Any
    scaling: str


@dataclass(frozen=True)
class Tried:
    option: Option  # with the parameters that it settled by itself
    held_out: Any
    score: float


@dataclass(kw_only=True, eq=False, repr=False)
class AutoMethod(Method):
    kind = "auto"
    keep_rows: bool = False  # may the model hold training rows, as neighbours and as the kernel's landmarks?

    def read(self, rows: Rows, steps: Steps) -> Rows:
        """Its candidates choose their own views."""
        return rows.on("texts" if self.view == "features" else "all", steps)

    def check(self) -> None:
        if self.view not in ("auto", "features"):
            raise ConfigError("auto chooses its own views. Only `view: features` leaves the encoder out.")

    def model_steps(self, steps: Steps, rows: Rows) -> Any:
        if rows.size.rows < 2:
            raise DataError("auto chooses on held-out rows, so it needs at least two rows.")
        rows = self.read(rows, steps)
        search, size = _Search(self, steps, rows), rows.size
        flat = size.labels * size.values <= FLAT_WORK and size.labels <= 2000

        def linear(place: int, scaling: str) -> Option:
            """Trees differ in their seeds too, so that the best two are worth averaging."""
            C = C_VALUES[place]
            if flat:
                return Option(f"br (C={C:g})", BinaryRelevanceMethod(C=C), scaling)
            name, tree = self._tree(C, SEED_ORDER.index(place - middle))
            return Option(name, tree, scaling)

        # The first round finds the scaling, and the direction in which C should go.
        middle, (likeliest, *others) = C_VALUES.index(0.3 if flat else 1.0), search.views.scalings
        first = [linear(place, likeliest) for place in (middle, middle - 1, middle + 1)]
        best = _best(linears := search.round(first + [linear(middle, scaling) for scaling in others])).option

        # The second goes on along C, and tries the other kinds of model on that scaling.
        place, scaling = C_VALUES.index(best.method.C), best.scaling
        around = [] if scaling == likeliest else [-1, 1]  # on the likeliest, both sides have been tried
        steps_in_C = {middle: around, middle - 1: [-1], middle + 1: [1, 2]}[place]
        further = [linear(place + step, scaling) for step in steps_in_C]
        C = max(best.method.C, 0.3)
        kinds = [*self._other_kinds(size, search.views, flat, C), *self._on_vectors(size, flat, C)]
        readers: list[tuple[str, Method]] = [("label texts", members.Mentions())] if size.described else []
        if size.described and size.dimensions:
            readers.append(("label vectors", members.LabelVectors()))
        second = search.round(further + [Option(name, method, scaling) for name, method in kinds + readers])
        tried = iter(second)
        more_linears, of_kinds, of_readers = ([next(tried) for _ in own] for own in (further, kinds, readers))

        linears = [one for one in linears + more_linears if one.option.scaling == scaling]
        found = sorted(linears, key=lambda one: -one.score)[: 1 if flat else 2] + of_kinds
        return search.average(_worth_keeping(found), of_readers)

    def scorer_steps(self, steps: Steps, rows: Rows) -> Any:
        return steps.later(attrgetter("scorer"), self.model_steps(steps, rows))

    def _tree(self, C: float, number: int) -> tuple[str, Method]:
        return f"homer (C={C:g})", HOMERMethod(C=C, random_state=self.random_state + number)

    def _other_kinds(self, size: Size, views: view.Views, flat: bool, C: float) -> list[tuple[str, Method]]:
        """One candidate of each kind that suits the data's size."""
        kinds, seed = [], self.random_state
        if flat and size.labels > 32:  # a tree errs differently from flat models
            kinds.append(self._tree(C, 0))
        landmarks = min(size.rows, int((KERNEL_WORK / size.rows) ** 0.5))
        wide = views.sparse and size.features > 4 * landmarks  # too wide for the landmarks to span
        if flat and (landmarks == size.rows or (landmarks >= 300 and not wide)):
            kinds.append(("kernel ridge", members.KernelRidge(auto=self, landmarks=landmarks)))
        if flat and views.suits_network:
            kinds.append(("network", members.Network(random_state=seed)))
        if flat and views.suits_forest:
            kinds.append(("forest", members.Forest(random_state=seed)))
        if flat and wide:
            kinds.append((f"reweighted br (C={C:g})", members.Reweighted(C=C)))
        if views.sparse:
            kinds.append(("label profiles", members.Profiles()))
        if views.sparse and self.keep_rows and views.neighbour_work <= NEIGHBOUR_WORK:
            kinds.append(("nearest neighbours", members.Neighbours()))
        return kinds

    def _on_vectors(self, size: Size, flat: bool, C: float) -> list[tuple[str, Method]]:
        if not size.dimensions:
            return []
        if not flat:
            return [
                (f"homer (C={C:g}) on both", HOMERMethod(C=C, view="both", random_state=self.random_state))
            ]
        return [
            (f"br (C={C:g}) on both", BinaryRelevanceMethod(C=C, view="both")),
            (f"reweighted br (C={C:g}) on both", members.Reweighted(C=C, view="both")),
            ("network on vectors", members.Network(view="vectors", random_state=self.random_state)),
        ]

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
        count, enough = max(5, rows.size.rows // MOST_HELD_OUT_ROWS), HELD_OUT_ROWS[auto.threshold_rule]
        self.folds = InnerFolds(count, auto.random_state, enough, coarse=True)
        cost = Cost(rows.size.megabytes, 3 * rows.size.seconds_per_output)
        self.outputs = steps.wait(steps.run(view.views, rows.X, rows.Y, cost=cost), view.Views())
        self.views: view.Views = self.outputs["facts"]
        self.comparisons: list[Any] = []

    def _rows(self, option: Option, steps: Steps) -> Rows:
        """The rows in the option's scaling and view."""
        scaled = option.scaling not in self.views.as_given
        rows = replace(self.rows, X=self.outputs[f"X {option.scaling}"]) if scaled else self.rows
        return option.method.read(rows, steps)

    def round(self, options: list[Option]) -> list[Tried]:
        def hold_out(option: Option, steps: Steps) -> Entry:
            name = option.name if option.scaling == "none" else f"{option.name} on {option.scaling}"
            view = "features" if option.method.view == "auto" else option.method.view
            method = replace(option.method, top_k=self.auto.top_k, view=view)
            rows = self._rows(option._replace(method=method), steps)
            held_out = method.candidate_step(steps, rows, self.folds, rank=True, about=name)
            return Entry(name, self.auto, held_out, method)

        entries = self.steps.each([partial(hold_out, option) for option in options])
        if not entries:
            return []
        scores, comparison = compared(self.steps, "model", entries)
        self.comparisons.append(comparison)
        return [
            Tried(Option(score.name, score.settled, option.scaling), entry.held_out, score.value)
            for option, entry, score in zip(options, entries, scores, strict=True)
        ]

    def average(self, learners: list[Tried], readers: list[Tried]) -> Any:
        """The model that combines these candidates, each fitted again on all rows."""
        steps, chosen = self.steps, learners + readers
        views = [one.option.method.view for one in learners] + [one.option.method.reads for one in readers]
        held_outs, size = {one.option.name: one.held_out for one in chosen}, self.rows.size
        cost = Cost(200 + size.megabytes, 1 + min(size.rows, 5 * MOST_HELD_OUT_ROWS) / 5000)
        arguments = self.auto, held_outs, views, Rows(size, None, self.rows.Y, None), self.comparisons

        def combine(steps: Steps) -> Any:
            return steps.run(tune.average, *arguments, cost=cost)

        def fit(option: Option, reads: str, steps: Steps) -> tuple[str, int, Any]:
            rows = self._rows(option, steps)
            return reads, rows.size.features, option.method.scorer_steps(steps, rows)

        # The members that have no checkpoint come first, so that they need not wait for the others'.
        fits = [partial(fit, one.option, reads) for one, reads in zip(chosen, views, strict=True)]
        tuned, *fitted = steps.each([combine, *reversed(fits)])
        fitted.reverse()
        scaling = self.outputs[f"view {chosen[0].option.scaling}"]
        return steps.later(_model, self.auto, scaling, fitted, tuned["combined"], tuned["choices"], size)


def _best(tried: list[Tried]) -> Tried:
    return max(tried, key=lambda one: one.score)


def _worth_keeping(tried: list[Tried]) -> list[Tried]:
    """Those within WORTH_KEEPING of the best, and the best of each view however weak it is.

    The one on the vectors makes such different errors that it helps. The one on the features is the baseline
    that shows what an encoder gains.
    """
    best = _best(tried).score
    by_view = {one.option.method.view: one for one in sorted(tried, key=lambda one: one.score)}
    return [
        one for one in tried if one.score >= WORTH_KEEPING * best or one is by_view[one.option.method.view]
    ]


def _model(auto: AutoMethod, scaling: Any, fitted: list[Any], combined: Any, choices: Any, size: Size) -> Any:
    """`fitted` has the view, the number of features and the scorer of each member that was tried."""
    from labelgrove.combine.average import Average, OnView

    kept = [fitted[i] for i in combined.kept]
    learners: list[Any] = [
        OnView(view, width, size.labels, scorer) for view, width, scorer in kept if view not in READ
    ]
    readers = [scorer for view, _, scorer in kept if view in READ]
    parts = combined.calibrations, combined.label_rows
    average = Average(
        scaling, learners, *parts, depth=combined.depth, readers=readers, **vars(combined.combination)
    )
    encoded = any(view in ENCODED for view, _, _ in kept)
    view = "all" if encoded else "texts" if readers else "features"
    size = replace(size, labels=len(combined.label_rows), depth=combined.depth, view=view)
    return tune.finish(auto, average, choices, size)
