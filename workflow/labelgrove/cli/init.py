"""`labelgrove init`: write a config for a data file."""

import os
import sys
from argparse import Namespace
from pathlib import Path
from typing import Any

import yaml

from labelgrove.cli.reading import options_for
from labelgrove.errors import LabelgroveError
from labelgrove.ingest.options import ReadOptions
from labelgrove.ingest.read import read_dataset, read_given_split
from labelgrove.report.escape import one_line

MANY_LABELS = 2000  # beyond this, flat methods take minutes where HOMER takes seconds

_TEMPLATE = """\
# `labelgrove run` compares the methods below, and saves the best as results/model.lgm.

datasets:
{guesses}
{dataset}

methods:
  - {{name: auto, method: auto, metric: {metric}}}  # chooses its own settings
  - {{name: homer, method: homer}}  # a tree of labels: the quickest
  {flat}- {{name: br, method: br}}  # one classifier per label
  {flat}- {{name: frakel, method: frakel}}  # fast RAkEL: votes on small sets of labels

evaluation: {{folds: {folds}, repeats: 1, seed: 0}}

tagger:
  method: best  # by cross-validation on the training rows; or a name from above
  metric: {tagger_metric}
  # predict: [new.csv]  # files to tag, into results/predictions/
"""


def main(arguments: Namespace) -> None:
    output: Path = arguments.output
    if output.exists() and not arguments.force:
        raise LabelgroveError(f"{output} exists. Give --force to replace it, or --output for another name.")
    options, guesses = options_for(arguments)
    if arguments.test:
        dataset = read_given_split(arguments.file, arguments.test, options)
        files = {"train": arguments.file, "test": arguments.test}
    else:
        dataset, files = read_dataset(arguments.file, **vars(options)), {"path": arguments.file}

    def entry(value: Any) -> Any:
        is_file = isinstance(value, Path) or value in options.files()
        return (
            (str(value) if Path(value).is_absolute() else os.path.relpath(value, output.parent))
            if is_file
            else value
        )

    usual = vars(ReadOptions())
    settings = files | {name: value for name, value in vars(options).items() if value != usual[name]}
    settings = {"name": arguments.file.name.lstrip(".").partition(".")[0], **settings}
    rows, labels = dataset.train_rows or len(dataset), len(dataset.label_names)
    config = _TEMPLATE.format(
        guesses="\n".join(f"  # {one_line(guess)}" for guess in guesses),
        dataset="  - "
        + "\n    ".join(f"{name}: {_inline(entry(value))}" for name, value in settings.items()),
        metric=arguments.metric,
        tagger_metric=arguments.metric.replace("_at_k", "_at_5"),
        flat="# " * (labels > MANY_LABELS),
        folds=max(2, min(5, rows)),
    )
    output.parent.mkdir(parents=True, exist_ok=True)
    output.write_text(config, encoding="utf-8")
    print(*map(one_line, guesses), sep="\n")
    then = "labelgrove run" + ("" if output == Path("config.yaml") else f" --configfile {output}")
    print(f"\nWrote {output} for {rows:,} rows and {labels:,} labels. Check it, then: {then}")


def _inline(value: Any) -> str:
    """Through a list, since YAML would end a lone value with a document marker."""
    return yaml.safe_dump([value], default_flow_style=True, allow_unicode=True, width=sys.maxsize).strip()[
        1:-1
    ]
