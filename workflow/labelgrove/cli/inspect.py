"""`labelgrove inspect`: describe a data file."""

from argparse import Namespace
from itertools import islice

from labelgrove.cli.reading import options_for
from labelgrove.ingest.read import read_dataset
from labelgrove.ingest.summary import RARE_BELOW, summarise
from labelgrove.report.escape import one_line


def main(arguments: Namespace) -> None:
    options, guesses = options_for(arguments)
    found = summarise(read_dataset(arguments.file, **vars(options)))
    lines = {
        "rows": f"{found.rows:,}",
        "features": f"{found.features:,}{_some({kind: n for kind, n in found.column_kinds.items() if n})}",
        "unused columns": f"{len(found.unused_columns)}{_some(found.unused_columns)}",
        "missing values": f"{found.missing_values:,}",
        "labels": f"{found.labels:,}{_some(found.frequent_labels)}",
        "rare labels": f"{len(found.rare_labels):,} with fewer than {RARE_BELOW} rows{_some(found.rare_labels)}",
        "cardinality": f"{found.cardinality:.3f} labels per row",
        "density": f"{found.density:.3g}",
        "distinct label sets": f"{found.distinct_labelsets:,}",
        "rows with no label": f"{found.rows_without_labels:,}",
        "duplicate rows": f"{found.duplicate_rows:,}, of which {found.conflicting_rows:,} have other labels",
    }
    print(*map(one_line, guesses), "", sep="\n")
    for name, value in lines.items():
        print(f"{name:21}{one_line(value)}")


def _some(figures: dict, count: int = 4) -> str:
    shown = [f"{name}: {figure}" for name, figure in islice(figures.items(), count)]
    return f" ({', '.join(shown + ['...'] * (len(figures) > count))})" if figures else ""
