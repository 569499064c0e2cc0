"""Each method's parameters, declared once for the estimators and the config. See docs/methods.md.

This module is light enough for the Snakefile to import.
"""

from dataclasses import dataclass, field, fields
from typing import Annotated, Any, ClassVar, Literal

from annotated_types import Ge, Gt, Interval, Lt

from labelgrove.errors import ConfigError
from labelgrove.train.learner import Learner
from labelgrove.train.limits import MAX_CLASSES, MAX_MODELS

Count = Annotated[int, Ge(1)]
Positive = Annotated[float, Gt(0), Lt(1e30)]
Share = Annotated[float, Interval(gt=0, lt=1)]
Metric = Literal["micro_f1", "macro_f1", "example_f1", "precision_at_k"]


def used_by(stages: str, default: Any) -> Any:
    """A parameter that only these stages read, so that changing it reruns no earlier one."""
    return field(default=default, metadata={"stages": stages.split()})


@dataclass(kw_only=True, eq=False, repr=False)
class Settings:
    kind: ClassVar[str]
    metric: Metric = used_by("tune", "micro_f1")
    top_k: Count = used_by("tune", 5)  # the k of precision_at_k
    at_least_one: bool = used_by("tune", False)
    random_state: Annotated[int, Interval(ge=0, lt=2**31)] = 0
    n_jobs: int | None = used_by("", 1)

    def for_stage(self, stage: str) -> dict[str, Any]:
        """The parameters that `stage` may read. The last stage, predict, reads all."""
        return {
            f.name: getattr(self, f.name)
            for f in fields(self)
            if (stages := f.metadata.get("stages", [stage])) and (stage in stages or stage == "predict")
        }

    def check(self) -> None:
        """Rules that span parameters."""


@dataclass(kw_only=True, eq=False, repr=False)
class UnitSettings(Settings):
    """What all methods that are one plan of units share."""

    learner: Any = used_by("train", "svm")
    learner_params: dict[str, Any] | None = used_by("train", None)
    C: Positive = used_by("train", 1.0)
    prune: Annotated[float, Ge(0)] | None = used_by("train", None)
    threshold: Share | Literal["global", "per_label"] = used_by("tune", 0.5)
    calibrate: bool = used_by("tune", False)
    inner_folds: Annotated[int, Interval(ge=2, le=100)] = used_by("tune", 5)

    @property
    def base_learner(self) -> Learner:
        return Learner(self.learner, self.learner_params, self.C, self.prune, self.random_state)

    @property
    def fixed_threshold(self) -> float:
        return 0.5 if isinstance(self.threshold, str) else self.threshold

    @property
    def held_out_folds(self) -> int:
        return self.inner_folds if self.calibrate or isinstance(self.threshold, str) else 0

    def check(self) -> None:
        self.base_learner.check()


@dataclass(kw_only=True, eq=False, repr=False)
class BinaryRelevanceSettings(UnitSettings):
    kind = "br"


@dataclass(kw_only=True, eq=False, repr=False)
class LabelPowersetSettings(UnitSettings):
    kind = "lp"
    votes: Literal["majority", "confidence"] = used_by("tune", "majority")


@dataclass(kw_only=True, eq=False, repr=False)
class RAkELSettings(LabelPowersetSettings):
    kind = "rakel"
    labelset_size: Count = 3
    n_models: Annotated[int, Interval(ge=1, le=MAX_MODELS)] | None = None
    disjoint: bool = False


@dataclass(kw_only=True, eq=False, repr=False)
class FastRAkELSettings(RAkELSettings):
    kind = "frakel"
    router: Any = used_by("route", "auto")
    router_params: dict[str, Any] | None = used_by("route", None)
    alpha: Positive = used_by("route", 0.1)
    beta: Annotated[float, Interval(ge=0, le=1)] | Literal["cv"] = used_by("tune", "cv")
    vote_over: Literal["all", "selected"] = used_by("tune", "all")

    @property
    def router_learner(self) -> Learner:
        kind = "svm" if self.router in ("auto", "ridge", "tree") else self.router
        return Learner(kind, self.router_params, seed=self.random_state)

    @property
    def held_out_folds(self) -> int:
        return self.inner_folds if self.beta == "cv" else super().held_out_folds

    def check(self) -> None:
        super().check()
        try:
            self.router_learner.check(may_regress=True)
        except ConfigError as error:
            raise ConfigError(f"router must be auto, ridge, tree or a learner. {error}") from None


@dataclass(kw_only=True, eq=False, repr=False)
class HOMERSettings(UnitSettings):
    kind = "homer"
    k: Annotated[int, Interval(ge=2, le=MAX_CLASSES)] | None = None
    clustering: Literal["balanced", "kmeans", "random", "given"] = "balanced"
    cluster_on: Literal["features", "labels"] = "features"
    iterations: Count = 10
    hierarchy: dict[Any, Any] | None = None
    node_method: Literal["br", "lp"] = "br"
    beam_width: Count = used_by("tune", 10)


@dataclass(kw_only=True, eq=False, repr=False)
class AutoSettings(Settings):
    kind = "auto"
    keep_rows: bool = False  # may the model hold training rows, as neighbours and as the kernel's landmarks?


KINDS: dict[str, type[Settings]] = {
    settings.kind: settings
    for settings in (
        BinaryRelevanceSettings,
        LabelPowersetSettings,
        RAkELSettings,
        FastRAkELSettings,
        HOMERSettings,
        AutoSettings,
    )
}
