"""The methods that are made of units: small classifiers over a few labels, which are trained in batches."""

from collections.abc import Callable
from dataclasses import dataclass, fields, replace
from functools import partial
from importlib import import_module
from typing import Annotated, Any, ClassVar, Literal

from annotated_types import Ge, Interval

from labelgrove.errors import ConfigError
from labelgrove.methods.method import Count, Positive, Share, ThresholdMethod, used_by
from labelgrove.split.rows import Rows, Size
from labelgrove.stages import candidate, membership, plan, route, train, tune
from labelgrove.stages.candidate import InnerFolds
from labelgrove.stages.steps import Cost, Outputs, Steps
from labelgrove.train.learner import Learner
from labelgrove.train.limits import MAX_CLASSES, MAX_MODELS, check_ridge, check_weights


@dataclass(kw_only=True, eq=False, repr=False)
class UnitMethod(ThresholdMethod):
    module: ClassVar[str]  # of the algorithm, with the functions `plan`, `membership` and `assemble`
    examples: ClassVar[str] = "member_examples"  # the join that gives the units their rows
    learner: Any = used_by("train", "svm")
    learner_params: dict[str, Any] | None = used_by("train", None)
    C: Positive = used_by("train", 1.0)
    prune: Annotated[float, Ge(0)] | None = used_by("train", None)

    def scorer_steps(self, steps: Steps, rows: Rows) -> Any:
        return self._unit_steps(steps, rows)[0]

    def _unit_steps(
        self, steps: Steps, rows: Rows, beside: Callable[[Outputs, Steps], Any] = lambda members, _: members
    ) -> tuple[Any, Any]:
        """The scorer, and what `beside` makes of the membership tables while the units are trained."""
        size, learner = rows.size, self.base_learner
        light = Cost(size.megabytes, size.seconds / 10)
        planned = steps.run(plan.plan, self.only(), rows, cost=light)["plan"]
        arguments = self.only(), planned, rows.labels, size, steps.units_per_job
        members = steps.wait(
            steps.run(membership.membership, *arguments, cost=light), membership.Membership()
        )

        batches = members["facts"].batches
        self.check_size(size, members["facts"])

        def train_batch(number: int, steps: Steps) -> Any:
            batch, about = batches[number], f"batch {number + 1} of {len(batches)}"
            names = f"{self.examples}.parquet", "layout"
            own = [steps.narrow(members[name], batch.digest) for name in names]
            cost = Cost(size.megabytes, batch.seconds * (1 if learner.built_in else 30))
            arguments = learner, rows.X, *own, batch.first, batch.stop
            return steps.run(train.units, *arguments, cost=cost, about=about)["units"]

        listings = [partial(self.router_steps, rows, members), partial(beside, members)]
        router, besides, *units = steps.each(
            listings + [partial(train_batch, n) for n in range(len(batches))]
        )
        return steps.later(self.only("score").assemble, members["plan"], units, router), besides

    def router_steps(self, rows: Rows, members: Outputs, steps: Steps) -> Any:
        """Most methods ask all their units, and have no router."""

    def check_size(self, size: Size, members: membership.Membership) -> None:
        """Raise TooLargeError before any training, if the model could not be held in memory."""
        check_weights(self.base_learner, size.features, members.model_size)

    def assemble(self, plan: Any, batches: list[Any], router: Any) -> Any:
        return self.algorithm.assemble(self, plan, batches[0].join(batches), router)

    @property
    def algorithm(self) -> Any:
        return import_module(f"labelgrove.methods.{self.module}")

    @property
    def base_learner(self) -> Learner:
        return Learner(self.learner, self.learner_params, self.C, self.prune, self.random_state)

    @property
    def runs_outside_code(self) -> bool:
        return not self.base_learner.built_in

    def check(self) -> None:
        self.base_learner.check()

    @classmethod
    def route_setting(cls, values: dict[str, Any], name: str, value: Any) -> dict[str, Any]:
        """With an outside learner, `C` and any name that the method lacks are that learner's parameters."""
        own = {f.name for f in fields(cls)} - {"C"}
        if name in own or Learner(values.get("learner", "svm")).built_in:
            return values | {name: value}
        return values | {"learner_params": {**(values.get("learner_params") or {}), name: value}}


@dataclass(kw_only=True, eq=False, repr=False)
class BinaryRelevanceMethod(UnitMethod):
    kind = module = "br"


@dataclass(kw_only=True, eq=False, repr=False)
class LabelPowersetMethod(UnitMethod):
    kind, module = "lp", "lp"
    votes: Literal["majority", "confidence"] = used_by("score", "majority")


@dataclass(kw_only=True, eq=False, repr=False)
class RAkELMethod(LabelPowersetMethod):
    kind = module = "rakel"
    labelset_size: Count = 3
    n_models: Annotated[int, Interval(ge=1, le=MAX_MODELS)] | None = None
    disjoint: bool = False


@dataclass(kw_only=True, eq=False, repr=False)
class FastRAkELMethod(RAkELMethod):
    kind = module = "frakel"
    router: Any = used_by("route", "auto")
    router_params: dict[str, Any] | None = used_by("route", None)
    alpha: Positive = used_by("route", 0.1)
    beta: Annotated[float, Interval(ge=0, le=1)] | Literal["auto", "cv"] = used_by("score", "auto")
    vote_over: Literal["all", "selected"] = used_by("score", "all")

    def model_steps(self, steps: Steps, rows: Rows) -> Any:
        """`beta: auto` fits no member twice. If inner folds are fitted anyway, it is chosen on those."""
        if self.beta != "auto" or self.tunes_on_rankings or rows.size.rows < 2:
            return super().model_steps(steps, rows)
        rows, folds = self.read(rows, steps), replace(self.folds, enough_rows=1000)

        def inner_routers(members: Outputs, steps: Steps) -> Any:
            arguments = self.only("route"), rows, members["plan"], members["z_matrix.parquet"], folds
            return steps.run(candidate.routers, *arguments, cost=self.cost(rows.size))["routers"]

        scorer, routers = self._unit_steps(steps, rows, inner_routers)
        tuned = steps.run(tune.estimate_beta, self.only("score", "tune"), scorer, routers, rows)
        return steps.later(tune.finish, self.only("tune"), scorer, tuned["choices"], rows.size)

    def router_steps(self, rows: Rows, members: Outputs, steps: Steps) -> Any:
        arguments = self.only("route"), rows, members["plan"], members["z_matrix.parquet"]
        return steps.run(route.route, *arguments, cost=self.cost(rows.size))["router"]

    def check_size(self, size: Size, members: membership.Membership) -> None:
        super().check_size(size, members)
        if self.router == "ridge":
            check_ridge(size.rows, size.features, members.batches[-1].stop)

    @property
    def tunes_scorer(self) -> bool:
        return isinstance(self.beta, str)

    def tune_scorer(self, inner: Any, threads: int) -> Any:
        from labelgrove.tune.beta import choose_beta

        return choose_beta(inner, self.metric, self.fixed_threshold, threads)

    @property
    def router_learner(self) -> Learner:
        kind = "svm" if self.router in ("auto", "ridge", "tree") else self.router
        return Learner(kind, self.router_params, seed=self.random_state)

    @property
    def runs_outside_code(self) -> bool:
        return super().runs_outside_code or not self.router_learner.built_in

    def check(self) -> None:
        super().check()
        try:
            self.router_learner.check(may_regress=True)
        except ConfigError as error:
            raise ConfigError(f"router must be auto, ridge, tree or a learner. {error}") from None


@dataclass(kw_only=True, eq=False, repr=False)
class HOMERMethod(UnitMethod):
    kind = module = "homer"
    examples = "meta_examples"
    threshold: Share | Literal["auto", "global", "per_label"] = used_by("tune", "auto")  # type: ignore[assignment]
    k: Annotated[int, Interval(ge=2, le=MAX_CLASSES)] | None = None
    clustering: Literal["balanced", "kmeans", "random", "given"] = "balanced"
    cluster_on: Literal["features", "labels"] = "features"
    iterations: Count = 10
    hierarchy: dict[Any, Any] | None = None
    node_method: Literal["br", "lp"] = "br"
    beam_width: Count = used_by("score", 10)

    def model_steps(self, steps: Steps, rows: Rows) -> Any:
        """A tree of SVMs needs no second fit for `threshold: auto`, unless groups or time tie its rows."""
        if not self._estimates_threshold or rows.size.ruled or rows.size.rows < 2:
            return super().model_steps(steps, rows)
        rows = self.read(rows, steps)
        scorer, members = self._unit_steps(steps, rows)
        examples, cost = members["meta_examples.parquet"], Cost(rows.size.megabytes, rows.size.seconds / 10)
        tuned = steps.run(
            tune.estimate_threshold, self.only("train", "tune"), scorer, rows, examples, cost=cost
        )
        return steps.later(tune.finish, self.only("tune"), scorer, tuned["choices"], rows.size)

    @property
    def threshold_rule(self) -> float | str:
        return "global" if self.threshold == "auto" else self.threshold

    @property
    def keeps_precision(self) -> bool:
        return self.tunes_on_rankings and not self._estimates_threshold

    @property
    def _estimates_threshold(self) -> bool:
        svms = self.learner == "svm" and self.node_method == "br"
        return self.threshold == "auto" and not self.calibrate and svms

    @property
    def tuning_folds(self) -> InnerFolds | None:
        one_fold = self.threshold == "auto" and not self.calibrate
        return replace(self.folds, enough_rows=1) if one_fold else super().tuning_folds
