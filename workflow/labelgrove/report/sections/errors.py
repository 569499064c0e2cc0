"""Where the saved tagger errs, and where the data itself may."""

from collections.abc import Callable

from labelgrove.report.measures import count, share
from labelgrove.report.results import Results, Row
from labelgrove.report.section import Section
from labelgrove.report.sections.tagger import saved_tagger
from labelgrove.report.table import Cell, Listing, Number


def errors(results: Results) -> Section:
    if not (found := saved_tagger(results)):
        return Section("Errors", [])
    saved, dataset = found
    text = f"These are the errors of {saved.method} on the rows of {dataset.title}."
    if dataset.split == "given":
        text = f"These are the errors of {saved.method} on the test rows of {dataset.title}."
    elif dataset.split != "new file":
        text += (
            " Each row was scored by a model that did not learn from it. Counts are summed over the trials."
        )
    return Section("Errors", [text, *(build(results, dataset) for build in (_labels, _confused, _suspects))])


def _labels(results: Results, dataset: Row) -> Listing:
    rows: list[list[Cell]] = [
        [
            row.name,
            *(_number(n, count) for n in (row.training_rows, row.tp + row.fn, row.tp, row.fn, row.fp)),
            *map(_number, (row.precision, row.recall, row.f1)),
        ]
        for row in results.rows("every_label", dataset)
    ]
    header = ["Label", "Training rows", "Test rows", "Found", "Missed", "False", "Precision", "Recall", "F1"]
    return Listing("Every label", header, rows, "The labels with the most errors come first.")


def _confused(results: Results, dataset: Row) -> Listing:
    rows: list[list[Cell]] = [
        [row.missed, row.given, Number(row.rows, count), Number(row.share)]
        for row in results.rows("confused_pairs", dataset)
    ]
    note = "In these rows the tagger missed the first label, and gave the second although it is false."
    return Listing(
        "Confused pairs", ["True label", "Given instead", "Rows", "Share of its misses"], rows, note
    )


def _suspects(results: Results, dataset: Row) -> Listing:
    found = results.rows("suspect_tags", dataset)
    has_ids, has_text = (any(getattr(row, name) is not None for row in found) for name in ("id", "text"))
    rows: list[list[Cell]] = [
        [
            row.id if has_ids else Number(row.row, count),
            row.problem,
            row.name,
            Number(row.score),
            Number(row.usual),
            row.tags,
            *[row.text] * has_text,
        ]
        for row in found
    ]
    header = ["Id" if has_ids else "Row", "Tag seems", "Label", "Score", "Usual score", "The row's tags"]
    note = (
        "A missing tag is one that the row lacks though the tagger is sure of it. An extra tag is one that "
        "the row has though it scores far below the usual score of the label's rows. The surest come first. "
        "Check each before you change it."
    )
    return Listing("Likely mislabelled rows", header + ["Text"] * has_text, rows, note)


def _number(value: float | None, places: Callable[[float], int] = share) -> Number | None:
    return None if value is None else Number(value, places)
