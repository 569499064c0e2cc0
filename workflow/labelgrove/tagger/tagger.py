"""A model with all that it needs to tag raw rows."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from numbers import Integral
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl

from labelgrove.combine.model import Model
from labelgrove.errors import ConfigError, DataError
from labelgrove.features.transformer import FeatureTransformer
from labelgrove.features.views import select
from labelgrove.ingest.cast import cast_features
from labelgrove.ingest.dataset import Features
from labelgrove.ingest.formats.layout import SEPARATORS
from labelgrove.ingest.formats.nested import flat_sheet
from labelgrove.ingest.keywords import options_from_keywords
from labelgrove.ingest.options import ReadOptions
from labelgrove.ingest.read import read_batches
from labelgrove.ingest.schema import Schema
from labelgrove.tagger.explain import check_explainable, reasons
from labelgrove.tagger.forks import fork_safe
from labelgrove.tagger.pieces import blank_rows
from labelgrove.tagger.rows import as_frame, no_such_file
from labelgrove.tagger.selection import Tags, cutoffs_for, precise_tags, usual_tags

if TYPE_CHECKING:
    from labelgrove.tagger.evaluation import Evaluation

BATCH_ROWS = 10_000
BATCH_TAGS = 500_000  # a large `top_k` makes the batches smaller
MOST_BYTES = 1_000_000  # in a request to the web app

File = str | PathLike[str]


@dataclass(frozen=True, eq=False)
class Tagger:
    method: str
    label_names: list[str] = field(repr=False)
    options: ReadOptions = field(repr=False)
    transformer: FeatureTransformer = field(repr=False)
    model: Model = field(repr=False)
    min_precision: float | None = None  # applies unless a call gives another, or 0 for none
    # Models from before release 0.3.0 have the defaults of the rest.
    training_rows: int = field(default=0, repr=False)
    label_rows: np.ndarray | None = field(default=None, repr=False)  # the training rows with each label
    listed_labels: int = field(default=0, repr=False)  # how many labels, from the first, a side file named
    label_texts: list[str] | None = field(default=None, repr=False)  # each label's first, if a file gave any

    @fork_safe
    def tag(
        self,
        rows: Any,
        top_k: int | None = None,
        *,
        min_precision: float | None = None,
        explain: bool = False,
        **reading: Any,
    ) -> pl.DataFrame:
        """The id (or `row`, from 1), `labels` and `scores` of each row, best label first.

        `rows` is a file, read with the options in `reading`, or anything that makes a Polars frame, or a
        list of texts for a model that reads one text and nothing else.
        With `top_k` each row gets that many labels; otherwise those above the model's thresholds.
        A model that was given `label_texts` also has each label's first text in `names`.
        With `min_precision`, `labels` has the tags that are right that often, and `review` the others.
        With `explain`, `because` has the reasons for each tag of `labels`, and then of `review`.
        """
        schema = self._schema(reading)
        if isinstance(rows, str) and not os.path.exists(rows):  # noqa: PTH110  # Path fails on a long text
            raise no_such_file(rows, schema)
        if isinstance(rows, str | PathLike):
            batches = self.tag_file(rows, top_k, min_precision=min_precision, explain=explain, **reading)
            return pl.concat(batches)
        frame, options = as_frame(rows, schema), self._options(reading)
        sheet = flat_sheet(Path("The table"), frame, np.arange(1, len(frame) + 1), "row", options)
        features = cast_features(sheet, schema, options.decimal)
        return self._tags(features, features.ids, 0, top_k, min_precision, explain, 1)

    @fork_safe
    def tag_file(
        self,
        path: File,
        top_k: int | None = None,
        threads: int = 1,
        *,
        min_precision: float | None = None,
        explain: bool = False,
        **reading: Any,
    ) -> Iterator[pl.DataFrame]:
        """As `tag`, a batch at a time. There is always a batch, if only an empty one."""
        schema, done, first = self._schema(reading), 0, None
        size = min(BATCH_ROWS, BATCH_TAGS // min(top_k or 1, len(self.label_names)))
        for features in read_batches(path, self._options(reading), schema, size):
            first = first or features
            if first.ids is None and reading.get("id"):
                raise DataError(f"{path} has no column {schema.id!r}, which `id` names.")
            ids = None if first.ids is None else features.ids
            yield self._tags(features, ids, done, top_k, min_precision, explain, threads)
            done += len(features)
        if not done:
            name = reading.get("id") or self.transformer.schema.id
            ids = pl.Series(name or "row", dtype=pl.String if name else pl.Int64)
            nothing = Tags(*(np.zeros(0, dtype) for dtype in (int, int, float, bool)))
            because = pl.Series(dtype=pl.List(pl.String)) if explain else None
            yield self._table(ids, nothing, bool(self.precision(min_precision)), because)

    @fork_safe
    def cutoffs(self, min_precision: float) -> pl.DataFrame:
        """Each `label` with the `cutoff` that its score must exceed, or null if none keeps this precision."""
        raw = cutoffs_for(self.model, min_precision)
        cutoff = pl.Series(np.where(np.isinf(raw), np.nan, self.model.calibrated(raw)), nan_to_null=True)
        return pl.DataFrame({"label": self._names, "cutoff": cutoff})

    @fork_safe
    def evaluate(
        self, path: File, threads: int = 1, *, min_precision: float | None = None, **reading: Any
    ) -> "Evaluation":
        """Score the model on a labelled file. The result has `metrics`, `labels` and `unknown_labels`."""
        from labelgrove.tagger.evaluation import evaluate
        from labelgrove.tagger.labelled import read_labelled

        if not isinstance(path, str | PathLike):
            raise DataError("`evaluate` takes the path of a labelled file. Write the rows to one first.")
        precision, known = self.precision(min_precision), (self.label_names, self.listed_labels)
        labelled = read_labelled(Path(path), self._options(reading), self._schema(reading), *known)
        if labelled.features.ids is None and reading.get("id"):
            raise DataError(f"{path} has no column {reading['id']!r}, which `id` names.")
        return evaluate(self, Path(path), labelled, precision, threads)

    @fork_safe
    def compare(self, other: "Tagger", path: File, threads: int = 1, **options: Any) -> pl.DataFrame:
        """Evaluate both. Each `metric` has `first`, `second`, and `difference` between `low` and `high`."""
        from labelgrove.tagger.comparison import compare

        return compare(self.evaluate(path, threads, **options), other.evaluate(path, threads, **options))

    def web_app(self, most_bytes: int = MOST_BYTES, **options: Any) -> Any:
        """The ASGI app of `labelgrove serve`. `options` are those of `tag` for requests that give none."""
        from labelgrove.tagger.server import web_app

        return web_app(self, most_bytes, **options)

    def precision(self, asked: float | None) -> float | None:
        """The precision that applies to a call, if any. It raises an error if the model cannot keep it."""
        if precision := self.min_precision if asked is None else asked:
            cutoffs_for(self.model, precision)
        return precision or None

    def inputs(self, features: Features, threads: int = 1) -> Any:
        """What the model reads of these rows."""
        X = self.transformer.views(features, self.model.view, threads)
        return select(X, self.model.view, self.model.n_features)

    def select(
        self, features: Features, X: Any, top_k: int | None, precision: float | None, threads: int
    ) -> Tags:
        """The tags of these rows, whose `inputs` are X."""
        if top_k is not None and (not isinstance(top_k, Integral) or top_k < 1):
            raise ConfigError(f"k must be a whole number of at least 1, not {top_k}.")
        if not precision:
            return usual_tags(self.model, X, top_k, threads)
        cutoffs, blank = cutoffs_for(self.model, precision), blank_rows(self.transformer, features)
        return precise_tags(self.model, X, top_k, cutoffs, blank, threads)

    def _options(self, reading: dict[str, Any]) -> ReadOptions:
        return options_from_keywords(**vars(self._usual) | reading) if reading else self._usual

    @cached_property
    def _usual(self) -> ReadOptions:
        """The training file's options, less those that say how that one file was saved."""
        unset = ["encoding", "decimal", *["separator"] * (self.options.separator in SEPARATORS)]
        return options_from_keywords(**vars(self.options) | dict.fromkeys(unset))

    def _schema(self, reading: dict[str, Any]) -> Schema:
        """New rows may have ids even if the training rows had none."""
        schema = self.transformer.schema
        usual = None if "id" in schema.columns() else "id"
        return replace(schema, id=reading.get("id") or schema.id or usual)

    @cached_property
    def _names(self) -> pl.Series:
        return pl.Series(self.label_names, dtype=pl.String)

    @cached_property
    def _texts(self) -> pl.Series:
        return pl.Series(self.label_texts, dtype=pl.String)

    def _tags(
        self,
        features: Features,
        ids: pl.Series | None,
        done: int,
        top_k: int | None,
        min_precision: float | None,
        explain: bool,
        threads: int,
    ) -> pl.DataFrame:
        precision = self.precision(min_precision)
        tags = self.select(features, self.inputs(features, threads), top_k, precision, threads)
        because = None
        if explain:
            check_explainable(top_k, len(self.label_names))
            because = reasons(self.model, self.transformer, self.inputs, features, tags, threads)
        if ids is None:
            ids = pl.Series("row", np.arange(len(features)) + done + 1)
        return self._table(ids, tags, bool(precision), because)

    def _table(self, ids: pl.Series, tags: Tags, review: bool, because: pl.Series | None) -> pl.DataFrame:
        """One row for each id, with lists of its tags' names, scores and reasons."""
        given, doubtful = tags.accepted, ~tags.accepted
        names, columns = self._names[tags.labels], {}
        columns["labels"] = names, given
        columns["scores"] = pl.Series(tags.scores.astype(np.float64)), given
        if self.label_texts:
            columns["names"] = (texts := self._texts[tags.labels]), given
        if review:
            columns["review"] = names, doubtful
        if review and self.label_texts:
            columns["review_names"] = texts, doubtful
        if because is not None:
            columns["because"] = because, np.ones_like(given)
        ids = ids.alias(f"{ids.name}_id") if ids.name in columns else ids
        lists = [
            _lists(name, items if kept.all() else items[kept.nonzero()[0]], tags.rows[kept], len(ids))
            for name, (items, kept) in columns.items()
        ]
        return pl.DataFrame([ids, *lists])


def _lists(name: str, items: pl.Series, rows: np.ndarray, n_rows: int) -> pl.Series:
    """A list of items for each row. `rows` ascends. For a few rows, a query would take longer to start."""
    if 0 < n_rows <= 100:
        ends = pairwise(rows.searchsorted(range(n_rows + 1)).tolist())
        return pl.Series(name, [items.slice(start, stop - start) for start, stop in ends])
    lists = pl.LazyFrame({"row": rows.astype(np.int64), name: items}).group_by("row").agg(name)
    table = pl.LazyFrame({"row": np.arange(n_rows)}).join(lists, "row", "left", maintain_order="left")
    return table.select(pl.col(name).fill_null([])).collect().to_series()
