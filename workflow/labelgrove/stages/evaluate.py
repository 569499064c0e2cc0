"""Compare a trial's predictions with the truth."""

from pathlib import Path
from typing import Any

from labelgrove.stages.predict import trial_tables
from labelgrove.stages.steps import Context, Outputs


def evaluate(context: Context, predictions: Path, truth: Any, trial: tuple[int, int]) -> Outputs:
    from labelgrove.evaluate.metrics import evaluate_trial
    from labelgrove.storage.sql import read_table

    files = (predictions / f"{name}.parquet" for name in ("predictions", "rankings", "true_ranks"))
    tables = {file.stem: read_table(file) for file in files if file.exists()}
    return trial_tables(evaluate_trial(tables, truth, context.threads), trial)
