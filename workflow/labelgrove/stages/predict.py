"""Run a trial's model on its test rows."""

from collections.abc import Mapping
from typing import Any

from labelgrove.stages.steps import Context, Outputs

TUNING = ("view", "candidate", "compare", "tune")  # the stages whose time counts as tuning


def predict(context: Context, model: Any, X: Any, truth: Any, trial: tuple[int, int]) -> Outputs:
    from labelgrove.evaluate.predictions import predict_tables

    tables, seconds = predict_tables(model, X, truth, context.threads)
    timings = {
        "fit_seconds": [float(sum(context.spent.values()))],
        "tune_seconds": [sum(context.spent.get(stage, 0.0) for stage in TUNING)],
        "predict_seconds": [seconds],
    }
    return trial_tables({**tables, "timings": timings}, trial)


def trial_tables(tables: Mapping[str, Mapping[str, Any]], trial: tuple[int, int]) -> Outputs:
    """The tables as outputs, each with the trial's repeat and fold as its first columns."""
    import numpy as np

    outputs = {}
    for name, table in tables.items():
        length = len(next(iter(table.values())))
        columns = {"repeat": np.full(length, trial[0], np.int32), "fold": np.full(length, trial[1], np.int32)}
        outputs[f"{name}.parquet"] = columns | {
            column: np.asarray(values) for column, values in table.items()
        }
    return outputs
