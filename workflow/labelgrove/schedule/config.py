"""The config's keys and their defaults. See docs/configuration.md."""

from dataclasses import dataclass, field, fields
from importlib.util import find_spec
from typing import Annotated, Any, Literal

from annotated_types import Interval, MinLen

from labelgrove.errors import MISSING_ENCODER, ConfigError
from labelgrove.ingest.keywords import check_options
from labelgrove.ingest.options import ReadOptions
from labelgrove.methods.method import Count, Method
from labelgrove.methods.validation import unknown
from labelgrove.report.measures import METRICS

Scaling = Literal["auto", "none", "tfidf", "standard", "kernel"]
Name = Annotated[str, MinLen(1)]
Files = str | Annotated[list[str], MinLen(1)] | None


def _check_metrics(*names: str) -> None:
    for name in names:
        if name not in METRICS:
            raise ConfigError(unknown("metric", name, METRICS))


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
    encoder: Name | None = None
    encoder_tokens: Annotated[int, Interval(ge=4, le=100_000)] = 48
    optional: bool = False

    def check(self) -> None:
        sources = [self.path, self.train or self.test, self.synthetic]
        if sum(map(bool, sources)) != 1 or bool(self.train) != bool(self.test):
            raise ConfigError("give either `path`, or both `train` and `test`.")
        if shared := set(listed(self.train)) & set(listed(self.test)):
            raise ConfigError(f"{shared.pop()} is in both `train` and `test`.")
        if self.encoder and not find_spec("sentence_transformers"):
            raise ConfigError(MISSING_ENCODER)
        check_options(self)

    @property
    def options(self) -> dict[str, Any]:
        return {f.name: getattr(self, f.name) for f in fields(ReadOptions)}

    def all_files(self) -> list[str]:
        return [*listed(self.path), *listed(self.train), *listed(self.test), *self.files()]


@dataclass(frozen=True)
class MethodConfig:
    """One row of the report, after sweeps are expanded."""

    name: str  # with the swept values, as in homer[k=4]
    kind: str  # the config's `method`
    settings: Method
    shown: dict[str, Any]  # its parameters, for the report
    family: str  # the config's `name`, which all methods of a sweep share
    swept: dict[str, Any]  # the value of each swept parameter
    datasets: list[str]
    entry: dict[str, Any]  # its entry in the config, with the defaults filled in


@dataclass(frozen=True, kw_only=True)
class Evaluation:
    folds: Annotated[int, Interval(ge=2, le=1000)] = 5
    repeats: Annotated[int, Interval(ge=1, le=100)] = 1
    seed: Annotated[int, Interval(ge=0, lt=2**30)] = 0
    stratify: bool = False
    repeated_rows: Literal["together", "apart"] = "together"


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
    metrics: list[str] = field(default_factory=list)
    show_text: bool = False  # of the rows that may be mislabelled

    def check(self) -> None:
        _check_metrics(*self.metrics)


@dataclass(frozen=True, kw_only=True)
class TaggerConfig:
    dataset: str | None = None
    method: str = "best"
    metric: str = "micro_f1"
    predict: Files = None
    encoding: str = "utf-8"  # of the files to predict
    top_k: Count | None = None
    min_precision: Annotated[float, Interval(gt=0, lt=1)] | None = None
    explain: bool = False
    format: Literal["csv", "jsonl", "parquet"] = "csv"

    def check(self) -> None:
        _check_metrics(self.metric)
        check_options(ReadOptions(encoding=self.encoding))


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
