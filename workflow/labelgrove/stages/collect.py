"""Gather every trial's tables into results.duckdb, metrics.csv and timings.csv."""

from pathlib import Path
from typing import Any

from labelgrove.stages.steps import Context


def collect(
    context: Context,
    datasets: list[Any],
    methods: list[Any],
    experiments: list[tuple[str, str, list[Path]]],
    skipped: list[Any],
    published: list[Any],
    provenance: list[Any],
    choice: Path | None,
) -> None:
    """An experiment is a data set, a method, and the folders that hold its trials' or its tagger's tables.

    `choice` is the output that decided which tagger the provenance names. It is not read again here.
    """
    from labelgrove.report.database import write_database

    trials = [
        (dataset, method, [file for folder in folders for file in sorted(folder.glob("*.parquet"))])
        for dataset, method, folders in experiments
    ]
    write_database(context.folder, datasets, methods, trials, skipped, published, provenance, context.threads)
