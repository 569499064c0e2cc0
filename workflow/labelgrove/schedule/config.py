"""The config's keys and their defaults. See docs/configuration.md."""

from dataclasses import dataclass, field, fields
from typing import Annotated, Any, Literal

from annotated_types import Interval, MinLen

from labelgrove.errors import ConfigError
from labelgrove.ingest.keywords import check_options
from labelgrove.ingest.options import ReadOptions
from labelgrove.methods.settings import Count, Settings

Scaling = Literal["auto", "none", "tfidf", "standard", "kernel"]
Name = Annotated[str, MinLen(1)]
Files = str | Annotated[list[str], MinLen(1)] | None
RankedMetric = Literal[
    "micro_f1", "macro_f1", "example_f1", "subset_accuracy", "hamming_loss",
    "micro_precision", "macro_precision", "example_precision",
    "micro_recall", "macro_recall", "example_recall",
    "precision_at_1", "precision_at_3", "precision_at_5", "ndcg_at_1", "ndcg_at_3", "ndcg_at_5",
]  # fmt: skip


def listed(files: Files) -> list[str]:
    return [files] if isinstance(files, str) else files or []


@dataclass(frozen=True, kw_only=True)
class Synthetic:
    rows: Annotated[int, Interval(ge=10, le=10**7)] = 3000
    labels: Annotated[int, Interval(ge=2, le=10**6)] = 120
    features: Annotated[int, Interval(ge=10, le=10**7)] = 600
    seed: Annotated[int, Interval(ge=0)] = 0


@dataclass(frozen=True, kw_only=True)
class DatasetConfig(ReadOptions):
    name: Name
    path: Files = None
    train: Files = None
    test: Files = None
    synthetic: Synthetic | None = None
    features: Scaling | None = None
    optional: bool = False

    def check(self) -> None:
        sources = [self.path, self.train or self.test, self.synthetic]
        if sum(map(bool, sources)) != 1 or bool(self.train) != bool(self.test):
            raise ConfigError("give either `path`, or both `train` and `test`.")
        if shared := set(listed(self.train)) & set(listed(self.test)):
            raise ConfigError(f"{shared.pop()} is in both `train` and `test`.")
        check_options(self)

    @property
    def options(self) -> dict[str, Any]:
        return {f.name: getattr(self, f.name) for f in fields(ReadOptions)}

    def all_files(self) -> list[str]:
        return [*listed(self.path), *listed(self.train), *listed(self.test), *self.files()]


@dataclass(frozen=True)
class MethodConfig:
    """One row of the report, after sweeps are expanded."""

    name: str
    settings: Settings
    family: str
    swept: dict[str, Any]
    datasets: list[str]


@dataclass(frozen=True, kw_only=True)
class Evaluation:
    folds: Annotated[int, Interval(ge=2, le=1000)] = 5
    repeats: Annotated[int, Interval(ge=1, le=100)] = 1
    seed: Annotated[int, Interval(ge=0, lt=2**30)] = 0
    stratify: bool = False


@dataclass(frozen=True, kw_only=True)
class Training:
    units_per_job: Count | Literal["auto"] = "auto"


@dataclass(frozen=True, kw_only=True)
class Download:
    url: str
    checksums: str


@dataclass(frozen=True, kw_only=True)
class Report:
    title: str | None = None
    notes: list[str] = field(default_factory=list)
    published: str | None = None
    source: str = "published"


@dataclass(frozen=True, kw_only=True)
class TaggerConfig:
    dataset: str | None = None
    method: str = "best"
    metric: RankedMetric = "micro_f1"
    predict: Files = None
    top_k: Count | None = None
    format: Literal["csv", "jsonl", "parquet"] = "csv"


@dataclass(frozen=True, kw_only=True)
class Config:
    datasets: Annotated[list[Any], MinLen(1)]
    methods: Annotated[list[Any], MinLen(1)]
    features: Scaling = "auto"
    evaluation: Evaluation = Evaluation()
    training: Training = Training()
    report: Report = field(default_factory=Report)
    tagger: TaggerConfig | None = None
    download: Download | None = None
    data_folder: str | None = None
    folders: dict[str, str] = field(default_factory=dict)
