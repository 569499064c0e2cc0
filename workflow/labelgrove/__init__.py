"""Multi-label classification for hundreds to tens of thousands of labels."""

from importlib import import_module

from labelgrove.tagger import polars_threads as _polars_threads  # noqa: F401  # it must see every fork

TYPE_CHECKING = False  # importing `typing` would take a third of the time that a job needs to start
if TYPE_CHECKING:
    from typing import Any

# Each name is imported on first use, so that a job or `labelgrove --help` loads only what it needs.
_HOMES = {
    "AutoClassifier": "estimators",
    "BinaryRelevance": "estimators",
    "FastRAkEL": "estimators",
    "HOMER": "estimators",
    "LabelPowerset": "estimators",
    "RAkEL": "estimators",
    "balanced_kmeans": "plan.kmeans",
    "load_model": "tagger.files",
    "save_model": "tagger.files",
    "write_evaluation": "report.evaluation",
    "ConfigError": "errors",
    "ModelError": "errors",
    "TooLargeError": "errors",
    "DataError": "errors",
    "Dataset": "ingest.dataset",
    "read_dataset": "ingest.read",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> "Any":
    if name not in _HOMES:
        raise AttributeError(f"module 'labelgrove' has no attribute {name!r}")
    return getattr(import_module(f"labelgrove.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
