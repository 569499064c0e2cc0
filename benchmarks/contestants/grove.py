"""labelgrove's estimators, on arrays or on raw text."""

import sys
from typing import Any

import scipy.sparse as sp

import labelgrove as lg
from benchmarks.contestants import TOP_K, Contestant

# scikit-learn imports pandas if it finds it. Only labelgrove's tests need pandas, and the peers lack it too.
sys.modules.setdefault("pandas", None)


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
    """Its imports are its own, so that they add nothing to the memory of a contestant on arrays."""

    def features(self, X: list[str]) -> Any:
        import polars as pl

        from labelgrove.ingest.dataset import Features
        from labelgrove.ingest.schema import Schema

        schema = Schema(texts=["text"], terms=self.params["terms"])
        return Features(schema, sp.csr_array((len(X), 0)), pl.DataFrame({"text": X}))

    def fit(self, X: Any, Y: Any) -> None:
        from labelgrove.split.features import FeatureTransformer

        self.transformer, matrix = FeatureTransformer.fit_transform(X)
        super().fit(matrix, Y)

    def predict(self, X: Any) -> Any:
        return super().predict(self.transformer.transform(X))
