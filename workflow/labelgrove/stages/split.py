"""Decide which rows each trial learns from and is tested on."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from labelgrove.stages.steps import Context, Outputs


@dataclass(frozen=True)
class Splits:
    rule: str = "random"  # see the table `splits` in report/schema.sql
    trials: tuple[tuple[int, int], ...] = ((0, 0),)  # (repeat, fold)
    megabytes: float = 0  # of the raw features in memory


def split(context: Context, data: Path, repeats_together: bool, folds: dict[str, Any] | None) -> Outputs:
    """Without `folds`, the one trial learns from all training rows."""
    import numpy as np

    from labelgrove.ingest.tables import load_dataset
    from labelgrove.split.trials import Splitter, rows_table

    splitter = Splitter(load_dataset(data), repeats_together)
    trials = list(splitter.folds(**folds)) if folds else [splitter.given()]
    outputs = {f"trial {number}": trial for number, trial in enumerate(trials)}
    tables = {"test_rows.parquet": rows_table(trials, [trial.test for trial in trials])}
    everyone = np.arange(splitter.n_train)
    unused = [np.setdiff1d(everyone, np.concatenate([trial.train, trial.test])) for trial in trials]
    tables["unused_rows.parquet"] = rows_table(trials, unused)
    raw = splitter.dataset.features
    megabytes = (8 * raw.numbers.nnz + raw.strings.estimated_size()) / 1e6
    facts = Splits(
        splitter.rule if folds else "given", tuple((trial.repeat, trial.fold) for trial in trials), megabytes
    )
    return {**outputs, **tables, "facts": facts}
