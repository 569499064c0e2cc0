"""What the report says of a saved tagger, as tables of report/schema.sql."""

from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from labelgrove.combine.cutoffs import Cutoffs
from labelgrove.storage.checksums import file_sha256
from labelgrove.tagger.tagger import Tagger

PRECISIONS = (0.8, 0.9, 0.95)


def tagger_tables(tagger: Tagger, file: Path, shown_as: str) -> dict[str, pl.DataFrame]:
    """The tables by their names. The model is saved in `file`, which the report will call `shown_as`."""
    about = {"file": shown_as, "bytes": file.stat().st_size, "sha256": file_sha256(file)}
    about |= {"training_rows": tagger.training_rows or None, "min_precision": tagger.min_precision}
    about["encoder"] = tagger.transformer.encoder and tagger.transformer.encoder.name
    types: Any = {"training_rows": pl.Int64, "min_precision": pl.Float64, "encoder": pl.String}
    tables = {"taggers": pl.DataFrame([about]).cast(types)}
    if tagger.label_rows is not None:
        labels = pl.DataFrame({"name": tagger.label_names, "training_rows": tagger.label_rows})
        tables["tagger_labels"] = labels.filter(pl.col("training_rows") > 0)
    if ladder := tagger.model.choices.cutoffs:
        tables |= _precision_tables(tagger, ladder)
    return tables


def _precision_tables(tagger: Tagger, ladder: Cutoffs) -> dict[str, pl.DataFrame]:
    """`precision_levels`, and `cutoffs` if any of the precisions is within reach."""
    levels, cutoffs = [], []
    # The labels without a cut-off of their own share one. The first of them gives it, in a row with no name.
    shared = np.setdiff1d(np.arange(len(tagger.label_names)), ladder.labels)[:1]
    own_names = [tagger.label_names[label] for label in ladder.labels]
    names = pl.Series(own_names + [None] * len(shared), dtype=pl.String)
    for wanted in sorted({*PRECISIONS, *filter(None, [tagger.min_precision])}):
        if (level := ladder.level(wanted)) is None:
            levels.append((wanted, None, None))
            continue
        levels.append((wanted, ladder.hits[level] / ladder.tags[level], ladder.hits[level] / ladder.n_true))
        cutoff = tagger.cutoffs(wanted)["cutoff"].gather(np.append(ladder.labels, shared))
        cutoffs.append(pl.DataFrame({"wanted": wanted, "name": names, "cutoff": cutoff}))
    columns = dict.fromkeys(["wanted", "precision", "recall"], pl.Float64)
    tables = {"precision_levels": pl.DataFrame(levels, columns, orient="row")}
    return tables | ({"cutoffs": pl.concat(cutoffs)} if cutoffs else {})
