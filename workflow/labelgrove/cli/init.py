"""`labelgrove init`: write a config for a data file."""

import os
import sys
from argparse import Namespace
from pathlib import Path
from shlex import quote
from typing import Any

import yaml

from labelgrove.cli.reading import given_options, noting
from labelgrove.errors import DataError, LabelgroveError
from labelgrove.ingest.guess import guess_options
from labelgrove.ingest.options import ReadOptions
from labelgrove.ingest.read import read_dataset, read_given_split
from labelgrove.report.escape import one_line

MANY_LABELS = 2000  # beyond this, flat methods take minutes where HOMER takes seconds
MANY_ROWS = 20_000  # from here on, three folds tell the methods apart

_TEMPLATE = """\
# `labelgrove run` compares the methods below, and saves one as results/model.lgm.

datasets:
{guesses}
  - {dataset}

methods:
  - {{name: auto, method: auto, metric: {metric}}}  # chooses its own settings
  # `threshold: global` tunes the threshold on training rows, as `auto` does, so that the comparison is fair.
  # HOMER: a tree of labels, for any number of them.
  - {{name: homer, method: homer, threshold: {tree_threshold}, metric: {metric}}}
  # Binary relevance: one classifier per label.
  {flat}- {{name: br, method: br, threshold: global, metric: {metric}}}
  # Fast RAkEL: votes on small sets of labels.
  {flat}- {{name: frakel, method: frakel, votes: confidence, threshold: global, metric: {metric}}}

evaluation: {{folds: {folds}, repeats: 1, seed: 0}}

tagger:
  method: {tagger}  # a name from above, or `best` by cross-validation on the training rows
  metric: {tagger_metric}
  # min_precision: 0.9  # give only tags that are right this often; no method may have `threshold: auto`
  # predict: [new.csv]  # files to tag, into results/predictions/
"""


def main(arguments: Namespace) -> None:
    file, test, output = arguments.file, arguments.test, arguments.output
    if output.exists() and not arguments.force:
        raise LabelgroveError(f"{output} exists. Give --force to replace it, or --output for another name.")
    options, guesses = guess_options(file, **given_options(arguments))
    with noting() as notes:
        dataset = read_given_split(file, test, options) if test else read_dataset(file, **vars(options))
    guesses += notes
    if test and test.samefile(file):
        raise DataError(f"{file} is also the test file. Omit --test to cross-validate.")
    rows = dataset.train_rows or len(dataset)
    labels = len({*range(dataset.declared_labels), *dataset.Y[:rows].indices.tolist()})
    if rows < 2:
        raise DataError(f"{file} has one row. Comparing methods takes at least two.")

    stem = file.name.lstrip(".").partition(".")[0]
    settings = {"name": (file.resolve().parent.name or stem) if stem == "train" else stem}
    settings |= {"train": file, "test": test} if test else {"path": file}
    for name, usual in vars(ReadOptions()).items():
        if (value := getattr(options, name)) != usual:
            settings[name] = Path(value) if value in options.files() else value
    if encoder := arguments.encoder:
        settings["encoder"] = Path(encoder) if Path(encoder).is_dir() else encoder
    config = _TEMPLATE.format(
        guesses="\n".join(f"  # {one_line(guess)}" for guess in guesses),
        dataset="\n    ".join(f"{name}: {_inline(value, output.parent)}" for name, value in settings.items()),
        metric=arguments.metric,
        # Beside a test file, `best` needs folds of its own, which take long with many labels.
        # Folds cannot show what it is worth that `auto` predicts labels that only have a text.
        tagger="auto" if (test and labels > MANY_LABELS) or options.label_texts else "best",
        tagger_metric=arguments.metric.replace("_at_k", "_at_5"),
        # With many labels, inner folds would take minutes, and HOMER's own way does as well.
        tree_threshold="auto" if labels > MANY_LABELS else "global",
        flat="# " * (labels > MANY_LABELS),
        folds=min(rows, 5 if rows < MANY_ROWS else 3),
    )
    output.parent.mkdir(parents=True, exist_ok=True)
    output.write_text(config, encoding="utf-8")
    print(*map(one_line, guesses), sep="\n")
    then = "labelgrove run" + ("" if output == Path("config.yaml") else f" --configfile {quote(str(output))}")
    print(f"\nWrote {output} for {rows:,} rows and {labels:,} labels. Check it, then: {then}")


def _inline(value: Any, folder: Path) -> str:
    """YAML on one line, with a path as seen from the config's `folder`."""
    if isinstance(value, Path):
        value = str(value) if value.is_absolute() else os.path.relpath(value, folder)
    # Through a list, since YAML would end a lone value with a document marker.
    listed = yaml.safe_dump([value], default_flow_style=True, allow_unicode=True, width=sys.maxsize)
    return listed.strip()[1:-1]
