"""Say why a row got a tag: take out each piece of the row in turn, and see how far the tag's score falls.

This asks nothing of a model but its scores, so it serves every method, and the reasons are true by trial.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl

from labelgrove.combine.model import Model, rank
from labelgrove.errors import ConfigError
from labelgrove.features.transformer import FeatureTransformer
from labelgrove.ingest.dataset import Features
from labelgrove.numeric.arrays import from_pairs
from labelgrove.split.rows import READ
from labelgrove.tagger.pieces import removals, shortened
from labelgrove.tagger.selection import Tags

MOST_REASONS = 3
MOST_TAGS = 200  # of one row
_WORTH_NAMING = 0.1  # of the fall that the tag's first reason gives
_ROUNDING = 1e-6
_ROWS_AT_ONCE = 200


def check_explainable(top_k: int | None, n_labels: int) -> None:
    if min(top_k or 0, n_labels) > MOST_TAGS:
        raise ConfigError(f"At most {MOST_TAGS} tags of a row can be explained. Ask for fewer.")


def reasons(
    model: Model,
    transformer: FeatureTransformer,
    inputs: Callable[[Features], Any],
    features: Features,
    tags: Tags,
    threads: int,
) -> pl.Series:
    """For each tag, the names of the pieces that speak most for it. `inputs` gives what the model reads."""
    asked = pl.DataFrame({"row": tags.rows.astype(np.int64), "label": tags.labels}).with_row_index("tag")
    # A tag can lose some places when a piece is gone. Past this depth, it counts as scoring 0.
    depth = min(model.n_labels, max(model.depth, 2 * np.bincount(tags.rows).max(initial=0)))

    def scores(rows: np.ndarray, copies: Any) -> pl.DataFrame:
        """The score that each copy gives each tag of the row that it was made from."""
        ranked = rank(model.scorer, copies, depth, threads).flat()
        found = from_pairs(ranked.rows, ranked.columns, (len(rows), model.n_labels), ranked.values)
        pairs = pl.DataFrame({"row": rows}).with_row_index("copy")
        pairs = pairs.join(asked, "row", maintain_order="left")
        return pairs.with_columns(score=found[pairs["copy"].to_numpy(), pairs["label"].to_numpy()])

    def falls(rows: np.ndarray) -> Iterator[pl.DataFrame]:
        whole = shortened(features.take(rows))
        before = scores(rows, X := inputs(whole)).select("tag", before="score")

        def lowered(after: pl.DataFrame) -> pl.DataFrame:
            fall = pl.col("before") - pl.col("score")
            after = after.join(before, "tag", maintain_order="left").filter(
                fall > _ROUNDING * pl.col("before")
            )
            return _strongest(after.select("tag", "name", fall=fall).drop_nulls())

        if model.view in READ:
            # Digits of the same length mention no label, and leave the row's features as they are.
            after = scores(rows, replace(X, texts=np.array(["0" * len(text) for text in X.texts], object)))
            quotes = model.scorer.quotes(X[after["copy"].to_numpy()], after["label"].to_numpy())
            yield lowered(after.with_columns(name='label text "' + pl.Series(quotes, dtype=pl.String) + '"'))
        for removed in removals(transformer, whole):
            after = scores(rows[removed.rows], inputs(removed.features))
            yield lowered(after.with_columns(name=pl.lit(pl.Series(removed.names)).gather("copy")))

    tagged = np.unique(asked["row"].to_numpy())
    found = [pl.DataFrame(schema={"tag": pl.UInt32, "name": pl.String, "fall": pl.Float64})]
    for start in range(0, len(tagged), _ROWS_AT_ONCE):
        found += falls(tagged[start : start + _ROWS_AT_ONCE])
    named = _strongest(pl.concat(found)).group_by("tag").agg("name")
    return asked.join(named, "tag", how="left", maintain_order="left")["name"].fill_null([])


def _strongest(falls: pl.DataFrame) -> pl.DataFrame:
    fall = pl.col("fall")
    falls = falls.filter(fall >= _WORTH_NAMING * fall.max().over("tag"))
    falls = falls.sort(fall, descending=True, maintain_order=True)
    return falls.filter(pl.int_range(pl.len()).over("tag") < MOST_REASONS)
