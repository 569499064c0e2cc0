"""Read a data set's files, and write them as Parquet tables."""

import json
from typing import Any

from labelgrove.stages.steps import Context
from labelgrove.storage.checksums import file_sha256


def ingest(
    context: Context, train: list[Any], test: list[Any], options: dict[str, Any], files: list[Any]
) -> None:
    """`files` lists the data files and the side files, whose hashes the report shows in this order."""
    from labelgrove.ingest.keywords import options_from_keywords
    from labelgrove.ingest.read import read_dataset, read_given_split
    from labelgrove.ingest.summary import statistics
    from labelgrove.ingest.tables import save_dataset

    if test:
        dataset = read_given_split(train, test, options_from_keywords(**options))
    else:
        dataset = read_dataset(train, **options)
    save_dataset(dataset, context.folder)
    figures = statistics(dataset)
    if dataset.train_rows:
        figures |= {"train_rows": dataset.train_rows, "test_rows": len(dataset) - dataset.train_rows}
    summary = {"statistics": figures, "sha256": list(map(file_sha256, files))}
    (context.folder / "summary.json").write_text(json.dumps(summary))
