"""Read data files: for training, as a given split, or in batches for prediction."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from labelgrove.errors import DataError
from labelgrove.ingest.cast import cast_features
from labelgrove.ingest.dataset import Dataset, Features
from labelgrove.ingest.formats import read_sheets, read_whole
from labelgrove.ingest.joined_rows import accepted_rows, join_rows
from labelgrove.ingest.keywords import check_options, options_from_keywords
from labelgrove.ingest.label_text_file import read_label_texts
from labelgrove.ingest.labels import Labels, read_labels
from labelgrove.ingest.limits import check_limit
from labelgrove.ingest.names import listing
from labelgrove.ingest.options import ReadOptions
from labelgrove.ingest.roles import infer_schema
from labelgrove.ingest.schema import Schema
from labelgrove.ingest.sheet import Sheet
from labelgrove.ingest.side_files import read_hierarchy
from labelgrove.ingest.split_columns import read_split_column

File = str | PathLike[str]


def read_dataset(
    path: File | Sequence[File], labels: File | Sequence[str] | None = None, **options: Any
) -> Dataset:
    """Read one file, or several with the same columns, as a `Dataset`.

    `labels` is a Mulan XML file, a list of 0/1 columns or one column of tags; MEKA and LIBSVM files
    need none. The other options are the fields of `ReadOptions`. A broken file raises `DataError`.
    """
    return _read(path, None, options_from_keywords(labels=labels, **options))


def read_given_split(
    train_paths: File | Sequence[File], test_paths: File | Sequence[File], options: ReadOptions
) -> Dataset:
    """The training rows, then the test rows cast to the training rows' columns."""
    return _read(train_paths, test_paths, options)


def read_batches(path: File, options: ReadOptions, schema: Schema, batch_rows: int) -> Iterator[Features]:
    """New rows in the columns of `schema`, at most `batch_rows` at a time. Labels are not read."""
    check_options(options)
    options = replace(options, id=schema.id)
    for sheet in read_sheets(Path(path), options, schema.columns(), max(batch_rows, 1), keep_blanks=True):
        yield cast_features(sheet, schema, options.decimal)


def _read(
    train_paths: File | Sequence[File], test_paths: File | Sequence[File] | None, options: ReadOptions
) -> Dataset:
    check_options(options)
    train = _sheets(train_paths, options)
    test = [] if test_paths is None else _sheets(test_paths, options)
    first = train[0]
    train, test, labels = labelled_rows(train, test, options)
    train_rows = sum(map(len, train))
    _refuse_nothing_to_learn(first, labels, train_rows)
    check_limit("labels", len(labels.names), first.path)
    schema = infer_schema(train, options, labels.columns)
    _refuse_further_columns(train, options)
    features = Features.concat([cast_features(sheet, schema, options.decimal) for sheet in (*train, *test)])
    return Dataset(
        features,
        labels.Y,
        labels.names,
        labels.declared,
        train_rows if test else None,
        read_hierarchy(options),
        **read_split_column(train, options),
        label_texts=read_label_texts(options, labels.names),
    )


def labelled_rows(
    train: list[Sheet], test: list[Sheet], options: ReadOptions
) -> tuple[list[Sheet], list[Sheet], Labels]:
    """The sheets with one row for each labelled item, and the labels of those rows."""
    train, test = list(map(accepted_rows, train)), list(map(accepted_rows, test))
    labels = read_labels(train, test, options)
    if labels.tags is None:
        return train, test, labels
    sheets, Y = join_rows([*train, *test], labels, options)
    return sheets[: len(train)], sheets[len(train) :], replace(labels, Y=Y)


def _refuse_nothing_to_learn(first: Sheet, labels: Labels, rows: int) -> None:
    entries = labels.Y.indices[: labels.Y.indptr[rows]]
    if not labels.names or not (labels.declared or len(entries)):
        raise DataError(f"{first.path}: no row has a label. Check `labels`, and that this is training data.")
    used = np.flatnonzero(np.bincount(entries))
    # A handful of rows may share one label by chance.
    enough = rows >= (3 if len(used) > 1 else 10)
    if first.block is None and enough and 0 < len(entries) == rows * len(used):
        raise DataError(
            f"{first.path}, column {listing(labels.columns)}: every row has the same labels, "
            f"{listing([labels.names[j] for j in used])}. Set `labels` to the columns that tell rows apart."
        )


def _sheets(paths: File | Sequence[File], options: ReadOptions) -> list[Sheet]:
    wanted = [*options.label_columns(), *options.text]
    files = [paths] if isinstance(paths, str | PathLike) else paths
    if not (sheets := [read_whole(Path(file), options, wanted) for file in files]):
        raise DataError("The list of data files is empty.")
    return sheets


def _refuse_further_columns(train: list[Sheet], options: ReadOptions) -> None:
    """Refuse a column that only a later file has. The first file sets the columns, so it would be lost."""
    first = train[0]
    for sheet in train[1:]:
        known = {*sheet.spellings([*first.names, *options.ignore]), *sheet.label_columns}
        if further := [name for name in sheet.names if name not in known and sheet.column(name).count()]:
            raise DataError(
                f"{sheet.path} has the column {listing(further)}, which {first.path} lacks. "
                "Files of one data set need the same columns."
            )
