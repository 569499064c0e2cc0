"""A model with all that it needs to tag raw rows."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from labelgrove.combine.model import Model
from labelgrove.errors import DataError, ModelError
from labelgrove.features.transformer import FeatureTransformer
from labelgrove.ingest.cast import cast_features
from labelgrove.ingest.dataset import Features
from labelgrove.ingest.formats.layout import SEPARATORS
from labelgrove.ingest.formats.nested import flat_sheet
from labelgrove.ingest.keywords import options_from_keywords
from labelgrove.ingest.options import ReadOptions
from labelgrove.ingest.read import read_batches
from labelgrove.ingest.schema import Schema
from labelgrove.numeric.arrays import as_features, owners
from labelgrove.tagger.forks import fork_safe

BATCH_ROWS = 10_000
BATCH_TAGS = 500_000  # a large `top_k` makes the batches smaller


@dataclass(frozen=True, eq=False)
class Tagger:
    method: str
    label_names: list[str] = field(repr=False)
    options: ReadOptions = field(repr=False)
    transformer: FeatureTransformer = field(repr=False)
    model: Model = field(repr=False)

    @fork_safe
    def tag(self, rows: Any, top_k: int | None = None, **reading: Any) -> pl.DataFrame:
        """The id (or `row`, from 1), `labels` and `scores` of each row, best label first.

        `rows` is a file, read with the options in `reading`, or anything that makes a Polars frame.
        With `top_k` each row gets that many labels; otherwise those above the model's thresholds.
        """
        if isinstance(rows, str | PathLike):
            return pl.concat(self.tag_file(rows, top_k, 1, **reading))
        frame, options = pl.DataFrame(rows), self._options(reading)
        sheet = flat_sheet(Path("The table"), frame, np.arange(1, len(frame) + 1), "row", options)
        features = cast_features(sheet, self._schema(reading), options.decimal)
        return self._tags(features, features.ids, 0, top_k, 1)

    @fork_safe
    def tag_file(
        self, path: str | PathLike[str], top_k: int | None = None, threads: int = 1, **reading: Any
    ) -> Iterator[pl.DataFrame]:
        """As `tag`, a batch at a time. There is always a batch, if only an empty one."""
        schema, done, first = self._schema(reading), 0, None
        size = min(BATCH_ROWS, BATCH_TAGS // min(top_k or 1, len(self.label_names)))
        for features in read_batches(path, self._options(reading), schema, size):
            first = first or features
            if first.ids is None and reading.get("id"):
                raise DataError(f"{path} has no column {schema.id!r}, which `id` names.")
            yield self._tags(features, None if first.ids is None else features.ids, done, top_k, threads)
            done += len(features)
        if not done:
            name = reading.get("id") or self.transformer.schema.id
            ids = pl.Series(name or "row", dtype=pl.String if name else pl.Int64)
            yield _table(ids, pl.Series(dtype=pl.List(pl.String)), pl.Series(dtype=pl.List(pl.Float64)))

    def _options(self, reading: dict[str, Any]) -> ReadOptions:
        """The training file's options, less those that say how that one file was saved."""
        unset = ["encoding", "decimal", *["separator"] * (self.options.separator in SEPARATORS)]
        return options_from_keywords(**vars(self.options) | dict.fromkeys(unset) | reading)

    def _schema(self, reading: dict[str, Any]) -> Schema:
        """New rows may have ids even if the training rows had none."""
        schema = self.transformer.schema
        usual = None if "id" in schema.columns() else "id"
        return replace(schema, id=reading.get("id") or schema.id or usual)

    @cached_property
    def _names(self) -> pl.Series:
        return pl.Series(self.label_names, dtype=pl.String)

    def _tags(
        self, features: Features, ids: pl.Series | None, done: int, top_k: int | None, threads: int
    ) -> pl.DataFrame:
        X = as_features(self.transformer.transform(features))
        if X.shape[1] != self.model.n_features:
            raise ModelError("The model is damaged: its weights do not fit its features.")
        if top_k is None:
            found = self.model.predict(X, threads)
            rows, labels, scores = owners(found.indptr), found.indices, found.data
        else:
            rows, labels, scores = self.model.top(X, top_k, threads).flat()
        order = np.lexsort((-scores, rows))
        pairs = {"row": rows[order], "labels": self._names[labels[order]], "scores": scores[order]}
        grouped = pl.DataFrame(pairs, {"row": pl.Int64, "labels": pl.String, "scores": pl.Float64})
        everyone = pl.DataFrame({"row": np.arange(len(features))})
        tags = everyone.join(grouped.group_by("row").agg(pl.all()), "row", how="left", maintain_order="left")
        return _table(tags["row"] + done + 1 if ids is None else ids, tags["labels"], tags["scores"])


def _table(ids: pl.Series, labels: pl.Series, scores: pl.Series) -> pl.DataFrame:
    name = f"{ids.name}_id" if ids.name in ("labels", "scores") else ids.name
    return pl.DataFrame({name: ids, "labels": labels.fill_null([]), "scores": scores.fill_null([])})
