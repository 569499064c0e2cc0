"""What it takes to be a method: its parameters, and the steps that fit it. See docs/methods.md.

The estimators and the workflow both follow `model_steps`, so the order of a fit is written here alone.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field, fields, replace
from typing import Annotated, Any, ClassVar, Literal, Self

from annotated_types import Ge, Gt, Interval, Lt

from labelgrove.split.rows import Rows, Size
from labelgrove.stages import candidate, train, tune
from labelgrove.stages.candidate import InnerFolds
from labelgrove.stages.steps import Cost, Steps

Count = Annotated[int, Ge(1)]
Positive = Annotated[float, Gt(0), Lt(1e30)]
Share = Annotated[float, Interval(gt=0, lt=1)]
Metric = Literal["micro_f1", "macro_f1", "example_f1", "precision_at_k"]


def used_by(stage: str, default: Any) -> Any:
    """A parameter that `stage` is the first to read. The others are read from the plan on.

    The stages are train and route, which fit the scorer; score, which shapes its scores; and tune.
    """
    return field(default=default, metadata={"stage": stage})


@dataclass(kw_only=True, eq=False, repr=False)
class Method:
    """A subclass either defines `train`, to be fitted in one piece, or lists its own `scorer_steps`."""

    kind: ClassVar[str]  # its name in the config
    view: Literal["auto", "features", "vectors", "both"] = "auto"
    metric: Metric = used_by("tune", "micro_f1")
    top_k: Count = used_by("tune", 5)  # the k of precision_at_k
    at_least_one: bool = used_by("tune", False)
    random_state: Annotated[int, Interval(ge=0, lt=2**31)] = 0
    n_jobs: int | None = used_by("none", 1)

    def read(self, rows: Rows, steps: Steps) -> Rows:
        """The rows in the view that this method learns from."""
        return rows.on(self.view, steps)

    def train(self, rows: Rows, threads: int) -> Any:
        """The scorer that these rows give."""
        raise NotImplementedError

    def scorer_steps(self, steps: Steps, rows: Rows) -> Any:
        """The steps that give a scorer: something that ranks the labels for a row."""
        return steps.run(train.whole, self.only("train", "score"), rows, cost=self.cost(rows.size))["scorer"]

    def model_steps(self, steps: Steps, rows: Rows) -> Any:
        """The steps that give a `Model`: a scorer, and what was chosen for it on held-out rows."""
        rows, choices = self.read(rows, steps), None
        if (folds := self.tuning_folds) and rows.size.rows > 1:
            held_out = self.candidate_step(steps, rows, folds, rank=self.tunes_on_rankings)
            choices = steps.run(tune.thresholds, self.only("tune"), held_out)["choices"]
        scorer = self.scorer_steps(steps, rows)
        return steps.later(tune.finish, self.only("tune"), scorer, choices, rows.size)

    def candidate_step(self, steps: Steps, rows: Rows, folds: InnerFolds, rank: bool, about: str = "") -> Any:
        """Fit on each inner fold, and keep only its held-out rows' rankings, or else their predictions."""
        # A ranking serves every metric and threshold, unless the scorer itself is tuned for them.
        stages = ["train", "route", "score", *(["tune"] if self.tunes_scorer or not rank else [])]
        rows = self.read(rows, steps)
        depth = max(rows.size.depth, self.top_k) if rank else None
        cost = self.cost(rows.size)
        cost = replace(cost, seconds=cost.seconds * folds.fits(rows.size))
        outputs = steps.run(
            candidate.hold_out, self.only(*stages), rows, folds, depth, cost=cost, about=about
        )
        return outputs["held_out"]

    def hold_out(self, rows: Rows, splits: Any, depth: int | None, threads: int) -> candidate.HeldOut:
        """The work of `candidate_step`. A method may have a quicker way than one fit for each fold."""
        return candidate.fit_each_fold(self, rows, splits, depth, threads)

    def tune_scorer(self, inner: Iterable[candidate.Inner], threads: int) -> Any:
        """If `tunes_scorer`: the `Choices` that suit the inner folds' scorers best."""
        raise NotImplementedError

    @property
    def tunes_scorer(self) -> bool:
        return False

    @property
    def threshold_rule(self) -> float | str:
        """A number, or how it is tuned: "global" or "per_label"."""
        return 0.5

    @property
    def fixed_threshold(self) -> float:
        return 0.5 if isinstance(self.threshold_rule, str) else self.threshold_rule

    @property
    def calibrates(self) -> bool:
        return False

    @property
    def tunes_on_rankings(self) -> bool:
        return self.calibrates or isinstance(self.threshold_rule, str)

    @property
    def keeps_precision(self) -> bool:
        """Will its model have the held-out figures that `min_precision` needs?"""
        return self.tunes_on_rankings

    @property
    def folds(self) -> InnerFolds:
        """Those on which this method is compared with other candidates."""
        return InnerFolds(5, self.random_state)

    @property
    def tuning_folds(self) -> InnerFolds | None:
        """Those on which it makes its own choices, if it has any to make."""
        return self.folds if self.tunes_on_rankings or self.tunes_scorer else None

    @property
    def runs_outside_code(self) -> bool:
        """Does it call classes that the config names? Their modules are then watched for edits."""
        return False

    def cost(self, size: Size) -> Cost:
        """Of one fit."""
        return Cost(size.megabytes, size.seconds * (30 if self.runs_outside_code else 1))

    def check(self) -> None:
        """Raise ConfigError if parameters do not go together."""

    def only(self, *stages: str) -> Self:
        """A copy for one step. The parameters of other stages are reset, which keeps them out of its key."""
        others = (f for f in fields(self) if f.metadata.get("stage", "plan") not in ("plan", *stages))
        defaults: dict[str, Any] = {f.name: f.default for f in others}
        return replace(self, **defaults)

    def seeded(self, offset: int) -> Self:
        """A copy for another trial, so that each has labelsets and trees of its own."""
        return replace(self, random_state=self.random_state + offset)

    @classmethod
    def route_setting(cls, values: dict[str, Any], name: str, value: Any) -> dict[str, Any]:
        """`values`, with a parameter that `sweep` or `tune` names set to `value`."""
        return values | {name: value}


@dataclass(kw_only=True, eq=False, repr=False)
class ThresholdMethod(Method):
    """A method whose user says how scores become labels and probabilities."""

    threshold: Share | Literal["global", "per_label"] = used_by("tune", 0.5)
    calibrate: bool = used_by("tune", False)
    inner_folds: Annotated[int, Interval(ge=2, le=100)] = used_by("tune", 5)

    @property
    def threshold_rule(self) -> float | str:
        return self.threshold

    @property
    def calibrates(self) -> bool:
        return self.calibrate

    @property
    def folds(self) -> InnerFolds:
        return InnerFolds(self.inner_folds, self.random_state)
