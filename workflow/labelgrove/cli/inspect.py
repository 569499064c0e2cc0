"""`labelgrove inspect`: describe a data file."""

from argparse import Namespace
from itertools import islice

import numpy as np

from labelgrove.cli.reading import given_options, noting, with_flags
from labelgrove.ingest.dataset import Dataset
from labelgrove.ingest.guess import guess_options
from labelgrove.ingest.read import read_dataset
from labelgrove.ingest.summary import labelset_codes, statistics
from labelgrove.report.escape import one_line
from labelgrove.split.repeats import repeats_in_rows, text_codes

# A label with fewer rows than this cannot appear in each of five folds.
RARE_BELOW = 5


def main(arguments: Namespace) -> None:
    options, guesses = guess_options(arguments.file, **given_options(arguments))
    with noting() as notes:
        dataset = read_dataset(arguments.file, **vars(options))
    print(*(with_flags(one_line(guess), arguments) for guess in guesses + notes), "", sep="\n")
    for name, value in _describe(dataset).items():
        print(f"{name:21}{one_line(value)}")


def _describe(dataset: Dataset) -> dict[str, str]:
    figures, features, schema, Y = statistics(dataset), dataset.features, dataset.features.schema, dataset.Y
    kinds = {"number": schema.number_count, "category": len(schema.categories), "text": len(schema.texts)}
    unused = ({schema.id: "id"} if schema.id else {}) | schema.skipped
    missing = np.isnan(features.numbers.data).sum() + sum(column.null_count() for column in features.strings)
    counts = np.bincount(Y.indices, minlength=Y.shape[1])
    frequent = {dataset.label_names[j]: counts[j] for j in np.argsort(-counts, kind="stable")}
    rare = dict(
        sorted(((name, n) for name, n in frequent.items() if n < RARE_BELOW), key=lambda pair: pair[1])
    )
    copies = repeats_in_rows(dataset.X, text_codes(dataset))
    distinct = len(np.unique(copies))
    relabelled = len(np.unique(np.column_stack([copies, labelset_codes(Y)]), axis=0)) - distinct
    return {
        "rows": f"{len(dataset):,}",
        "features": f"{figures['features']:,}{_some({kind: n for kind, n in kinds.items() if n})}",
        "unused columns": f"{len(unused)}{_some(unused)}",
        "missing values": f"{missing:,}",
        "labels": f"{len(counts):,}{_some(frequent)}",
        "rare labels": f"{len(rare):,} with fewer than {RARE_BELOW} rows{_some(rare)}",
        "cardinality": f"{figures['cardinality']:.3f} labels per row",
        "density": f"{figures['density']:.3g}",
        "distinct label sets": f"{figures['distinct_labelsets']:,}",
        "rows with no label": f"{(np.diff(Y.indptr) == 0).sum():,}",
        "duplicate rows": f"{len(dataset) - distinct:,}, of which {relabelled:,} have other labels",
    }


def _some(figures: dict, count: int = 4) -> str:
    shown = [f"{name}: {figure}" for name, figure in islice(figures.items(), count)]
    return f" ({', '.join(shown + ['...'] * (len(figures) > count))})" if figures else ""
