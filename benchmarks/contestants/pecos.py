"""PECOS XLinear, with its default tree and parameters."""

from typing import Any

import numpy as np
from pecos.xmc import Indexer, LabelEmbeddingFactory
from pecos.xmc.xlinear.model import XLinearModel

from benchmarks.contestants import TOP_K, Contestant


class XLinear(Contestant):
    def training_data(self, X: Any, Y: Any) -> tuple[Any, Any]:
        return X, Y.tocsc()

    def fit(self, X: Any, Y: Any) -> None:
        embedding = LabelEmbeddingFactory.create(Y, X, method="pifa", threads=self.threads)
        tree = Indexer.gen(embedding, threads=self.threads)
        del embedding  # or it would add to the peak of training
        self.model = XLinearModel.train(X, Y, C=tree, threads=self.threads)

    def reload(self) -> None:
        self.model.save(str(self.saved))
        del self.model
        self.model = XLinearModel.load(str(self.saved), is_predict_only=True, **self.params)

    def top(self, X: Any) -> Any:
        return self.model.predict(X, only_topk=TOP_K, threads=self.threads)

    def ranking(self, found: Any) -> list[np.ndarray]:
        labels, scores = (np.split(part, found.indptr[1:-1]) for part in (found.indices, found.data))
        return [row[np.argsort(-score)] for row, score in zip(labels, scores, strict=True)]
