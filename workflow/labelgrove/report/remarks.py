"""The sentences that the page of `labelgrove evaluate` shares with its console output."""

import polars as pl

from labelgrove.ingest.names import listing
from labelgrove.report.measures import measure
from labelgrove.tagger.evaluation import Evaluation


def remarks(evaluation: Evaluation) -> list[str]:
    """What a reader must know before trusting the scores."""
    found = []
    if unknown := evaluation.unknown_labels:
        found.append(
            f"The model does not know {len(unknown):,} of the file's labels: {listing(list(unknown), 20)}. "
            f"They make up {sum(unknown.values()):,} of its {evaluation.Y.nnz:,} tags, and count as missed."
        )
    if absent := len(evaluation.labels.filter(tp=0, fp=0, fn=0)):
        found.append(f"{absent:,} of the model's labels are on no row, and count as 0 in the macro averages.")
    if evaluation.min_precision:
        found.append(f"Held to a precision of {evaluation.min_precision:g}, so tags for review do not count.")
    return found


def verdict(comparison: pl.DataFrame, first: str, second: str) -> str:
    """Which model is better by the first metric."""
    name, _, _, difference, low, high = comparison.row(0)
    if low <= 0 <= high:
        return f"The difference in {measure(name).phrase} could be chance."
    better = second if difference > 0 else first
    return (
        f"{better} has the better {measure(name).phrase}, by {abs(difference):.3f}, which is beyond chance."
    )
