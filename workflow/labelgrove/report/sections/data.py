"""The data sets' statistics, and how they were split."""

from collections import defaultdict

from labelgrove.report.escape import listing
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
SPLITS = {
    "random": "rows are assigned to folds at random",
    "repeats together": "rows are assigned to folds at random, with repeated rows in one fold",
    "groups": "the rows of a group share a fold",
    "fold_column": "the folds are given by a column of the data",
    "time": "each fold trains on earlier rows and tests on those that follow",
    "given": "the training and test rows are given",
}


def splits(results: Results) -> str:
    """How each data set was split into training and test rows."""
    titles = defaultdict(list)
    for dataset in results.datasets:
        if dataset.split:
            titles[SPLITS[dataset.split]].append(dataset.title)
    if len(titles) == 1:
        return "".join(f" {words.capitalize()}." for words in titles)
    return "".join(f" On {listing(names)}, {words}." for words, names in titles.items())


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
