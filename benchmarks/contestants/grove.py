"""labelgrove's estimators, on arrays or on raw text."""

from typing import Any

import polars as pl
import scipy.sparse as sp

import labelgrove as lg
from benchmarks.contestants import TOP_K, Contestant
from labelgrove.ingest.dataset import Features
from labelgrove.ingest.schema import Schema
from labelgrove.split.features import FeatureTransformer


class Estimator(Contestant):
    def fit(self, X: Any, Y: Any) -> None:
        self.model = getattr(lg, self.params["method"])(n_jobs=self.threads, **self.params["settings"])
        self.model.fit(X, Y)

    def reload(self) -> None:
        path = self.saved / "model.labelgrove"
        lg.save_model(self.model, path)
        del self.model
        self.model = lg.load_model(path).set_params(n_jobs=self.threads)

    def predict(self, X: Any) -> Any:
        return self.model.predict(X)

    def top(self, X: Any) -> Any:
        return self.model.predict_top(X, TOP_K)[0]


class TextEstimator(Estimator):
    def features(self, X: list[str]) -> Features:
        schema = Schema(texts=["text"], terms=self.params["terms"])
        return Features(schema, sp.csr_array((len(X), 0)), pl.DataFrame({"text": X}))

    def fit(self, X: Features, Y: Any) -> None:
        self.transformer, matrix = FeatureTransformer.fit_transform(X)
        super().fit(matrix, Y)

    def predict(self, X: Features) -> Any:
        return super().predict(self.transformer.transform(X))
