"""The data sets' statistics."""

from labelgrove.report.measures import count, share, small_share
from labelgrove.report.results import Results, Row
from labelgrove.report.section import Section
from labelgrove.report.table import Cell, Number, Table

COLUMNS = {
    "rows": ("Rows", count),
    "train_rows": ("Train rows", count),
    "test_rows": ("Test rows", count),
    "features": ("Features", count),
    "labels": ("Labels", count),
    "cardinality": ("Cardinality", share),
    "density": ("Density", small_share),
    "distinct_labelsets": ("Distinct labelsets", count),
}


def data_sets(results: Results) -> Section:
    names = [name for name in COLUMNS if any(getattr(row, name) is not None for row in results.datasets)]
    header = ["Data set", *(COLUMNS[name][0] for name in names), "Scaling"]
    rows = [
        [row.title, *(_cell(results, row, name) for name in names), row.scaling] for row in results.datasets
    ]
    note = "Cardinality is the mean number of labels in a row, and density is its share of all labels."
    return Section("Data", [Table("Data sets", header, rows, note)])


def _cell(results: Results, dataset: Row, name: str) -> Cell:
    value = getattr(dataset, name)
    published = results.published.get((dataset.dataset, None, name))
    return None if value is None else Number(value, COLUMNS[name][1], published=published)
