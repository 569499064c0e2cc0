"""`labelgrove inspect`: describe a data file."""

from argparse import Namespace
from itertools import islice

from labelgrove.cli.reading import given_options, noting, with_flags
from labelgrove.ingest.guess import guess_options
from labelgrove.ingest.read import read_dataset
from labelgrove.ingest.summary import RARE_BELOW, summarise
from labelgrove.report.escape import one_line


def main(arguments: Namespace) -> None:
    options, guesses = guess_options(arguments.file, **given_options(arguments))
    with noting() as notes:
        found = summarise(read_dataset(arguments.file, **vars(options)))
    guesses += notes
    rare = found.rare_labels
    lines = {
        "rows": f"{found.rows:,}",
        "features": f"{found.features:,}{_some({kind: n for kind, n in found.column_kinds.items() if n})}",
        "unused columns": f"{len(found.unused_columns)}{_some(found.unused_columns)}",
        "missing values": f"{found.missing_values:,}",
        "labels": f"{found.labels:,}{_some(found.frequent_labels)}",
        "rare labels": f"{len(rare):,} with fewer than {RARE_BELOW} rows{_some(rare)}",
        "cardinality": f"{found.cardinality:.3f} labels per row",
        "density": f"{found.density:.3g}",
        "distinct label sets": f"{found.distinct_labelsets:,}",
        "rows with no label": f"{found.rows_without_labels:,}",
        "duplicate rows": f"{found.duplicate_rows:,}, of which {found.conflicting_rows:,} have other labels",
    }
    print(*(with_flags(one_line(guess), arguments) for guess in guesses), "", sep="\n")
    for name, value in lines.items():
        print(f"{name:21}{one_line(value)}")


def _some(figures: dict, count: int = 4) -> str:
    shown = [f"{name}: {figure}" for name, figure in islice(figures.items(), count)]
    return f" ({', '.join(shown + ['...'] * (len(figures) > count))})" if figures else ""
