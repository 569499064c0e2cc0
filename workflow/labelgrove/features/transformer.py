"""Put a data set's numbers, categories and texts together into one matrix."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import polars as pl
import scipy.sparse as sp

from labelgrove.features.encoder import Encoder
from labelgrove.features.outliers import Outliers
from labelgrove.features.scaling import Scaler, suggest_scaling
from labelgrove.features.text import TextVectoriser
from labelgrove.features.views import RowViews
from labelgrove.ingest.categories import category_values, one_hot
from labelgrove.ingest.dataset import Features
from labelgrove.ingest.schema import Schema
from labelgrove.numeric.arrays import as_features, canonical, join, with_values

# The lengths that all numbers together and all categories together get, beside a TF-IDF vector of
# length 1. A category is shared by many rows, so at a greater length it swamps the words' similarities.
NUMBERS_LENGTH, CATEGORIES_LENGTH = 0.5, 0.25


@dataclass(frozen=True, eq=False)
class FeatureTransformer:
    """Its output has the scaled numbers, then a column for each category, then one for each term."""

    schema: Schema
    # A missing number is replaced by its column's mean, which is taken after outliers are tamed.
    means: np.ndarray
    scaler: Scaler
    number_weight: float
    categories: dict[str, list[str]]
    category_weight: float
    text: TextVectoriser | None
    kernel: Any = None  # a Nystroem map, applied last
    encoder: Encoder | None = None

    @classmethod
    def fit(cls, features: Features, scaling: str = "auto") -> "FeatureTransformer":
        """`scaling` is auto, none, tfidf or standard for the numbers (text is always TF-IDF), or kernel."""
        return (cls.fit_transform if scaling == "kernel" else cls._fit)(features, scaling)[0]

    @classmethod
    def fit_transform(
        cls, features: Features, scaling: str = "auto"
    ) -> tuple["FeatureTransformer", sp.csr_array]:
        fitted, terms = cls._fit(features, "auto" if scaling == "kernel" else scaling)
        if scaling == "kernel":
            from labelgrove.features.nystroem import Nystroem  # slow to import

            fitted = replace(fitted, kernel=Nystroem.for_rows(fitted._assemble(features, terms)))
        return fitted, fitted._assemble(features, terms)

    def transform(self, features: Features) -> sp.csr_array:
        """A float32 matrix with sorted int32 indices. Unseen categories and words add nothing."""
        return self._assemble(features, self.text.transform(documents(features)) if self.text else None)

    def views(self, features: Features, view: str, threads: int = 1) -> Any:
        """The rows as a model on `view` reads them: the matrix of `transform`, or `RowViews`."""
        X = as_features(self.transform(features))
        if view == "features":
            return X
        texts = documents(features).to_numpy()
        return RowViews(X, self.encoder.encode(texts, threads) if self.encoder else None, texts)

    @classmethod
    def _fit(cls, features: Features, scaling: str) -> tuple["FeatureTransformer", sp.csr_array | None]:
        schema, means = features.schema, _column_means(features)
        numbers = _impute(features.numbers, means)
        scaler = Scaler.fit(numbers, suggest_scaling(numbers) if scaling == "auto" else scaling)
        categories = category_values(schema, features.strings)
        text, terms = (
            TextVectoriser.fit_transform(documents(features), schema.terms) if schema.texts else (None, None)
        )
        number_weight = category_weight = 1.0
        if scaling != "none" and text and scaler.kind == "standard":
            number_weight = NUMBERS_LENGTH / max(numbers.shape[1], 1) ** 0.5
        if scaling != "none" and (text or (scaler.kind == "tfidf" and numbers.shape[1])):
            category_weight = CATEGORIES_LENGTH / max(len(categories), 1) ** 0.5
        return cls(schema, means, scaler, number_weight, categories, category_weight, text), terms

    def _assemble(self, features: Features, terms: sp.csr_array | None) -> sp.csr_array:
        numbers = features.numbers
        if numbers.shape[1]:
            numbers = self.scaler.transform(_impute(numbers, self.means))
        parts = [numbers if self.number_weight == 1 else numbers * self.number_weight]
        parts += [
            one_hot(features.strings[name], values) * self.category_weight
            for name, values in self.categories.items()
        ]
        X = join(parts if terms is None else [*parts, terms], axis=1)
        # Rows with no word at all still need a column for the learners to work on.
        X = canonical(X if X.shape[1] else sp.csr_array((len(features), 1)), np.float32)
        return self.kernel.features(X) if self.kernel else X


def documents(features: Features) -> pl.Series:
    """The text columns as one text, so that a word means the same in a title and in a body."""
    columns = [features.strings[name] for name in features.schema.texts]
    if len(columns) == 1 and not columns[0].null_count():
        return columns[0]
    return pl.select(pl.concat_str(columns, separator="\n", ignore_nulls=True)).to_series()


def _column_means(features: Features) -> np.ndarray:
    if features.schema.numbered:
        # LIBSVM text has no way to write a missing value, and may have millions of features.
        return np.zeros(0)
    numbers = features.numbers
    if outliers := Outliers.find(numbers):
        numbers = outliers.tame(numbers)
    missing, width = np.isnan(numbers.data), numbers.shape[1]
    present = len(features) - np.bincount(numbers.indices[missing], minlength=width)
    return np.bincount(numbers.indices, np.where(missing, 0, numbers.data), width) / np.maximum(present, 1)


def _impute(numbers: sp.csr_array, means: np.ndarray) -> sp.csr_array:
    missing = np.isnan(numbers.data)
    return (
        with_values(numbers, np.where(missing, means[numbers.indices], numbers.data))
        if missing.any()
        else numbers
    )
