"""A model with all that it needs to tag raw rows."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from os import PathLike
from pathlib import Path

import numpy as np
import polars as pl

from labelgrove.arrays import as_features, owners
from labelgrove.combine.model import Model
from labelgrove.combine.scores import Scores
from labelgrove.ingest.cast import cast_features
from labelgrove.ingest.dataset import Features
from labelgrove.ingest.formats.nested import flat_sheet
from labelgrove.ingest.options import ReadOptions
from labelgrove.ingest.read import read_batches
from labelgrove.split.features import FeatureTransformer

BATCH_ROWS = 10_000


@dataclass(frozen=True, eq=False)
class Tagger:
    method: str
    label_names: list[str] = field(repr=False)
    options: ReadOptions = field(repr=False)
    transformer: FeatureTransformer = field(repr=False)
    model: Model = field(repr=False)

    def tag(
        self, rows: pl.DataFrame | dict[str, list] | str | PathLike[str], top_k: int | None = None
    ) -> pl.DataFrame:
        """The id (or `row`, from 1), `labels` and `scores` of each row of a table or a file, best label first.

        With `top_k` each row gets that many labels; otherwise those above the model's thresholds.
        """
        if isinstance(rows, str | PathLike):
            return pl.concat(self.tag_file(Path(rows), top_k))
        frame = pl.DataFrame(rows)
        sheet = flat_sheet(Path("the table"), frame, np.arange(1, len(frame) + 1), "row", self.options)
        return self._tags(cast_features(sheet, self.transformer.schema, self.options.decimal), 0, top_k, 1)

    def tag_file(self, path: Path, top_k: int | None = None, threads: int = 1) -> Iterator[pl.DataFrame]:
        """As `tag`, a batch at a time."""
        done = 0
        for features in read_batches(path, self.options, self.transformer.schema, BATCH_ROWS):
            yield self._tags(features, done, top_k, threads)
            done += len(features)

    @cached_property
    def _names(self) -> pl.Series:
        return pl.Series(self.label_names, dtype=pl.String)

    def _tags(self, features: Features, done: int, top_k: int | None, threads: int) -> pl.DataFrame:
        X = as_features(self.transformer.transform(features))
        if top_k is None:
            found = self.model.predict(X, threads)
            rows, labels, scores = Scores(owners(found.indptr), found.indices, found.data)
        else:
            rows, labels, scores = self.model.top(X, top_k, threads).flat()
        order = np.lexsort((-scores, rows))
        pairs = pl.DataFrame(
            {"row": rows[order], "labels": self._names[labels[order]], "scores": scores[order]}
        )
        everyone = pl.DataFrame({"row": np.arange(len(features), dtype=np.int32)})
        tags = everyone.join(pairs.group_by("row").agg(pl.all()), "row", how="left", maintain_order="left")
        ids = tags["row"].cast(pl.Int64) + done + 1 if features.ids is None else features.ids
        ids = ids.alias(f"{ids.name}_id") if ids.name in ("labels", "scores") else ids
        return tags.select(ids, pl.col("labels", "scores").fill_null([]))
