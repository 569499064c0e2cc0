"""napkinXC's probabilistic label tree. Its fit writes the model to disk, which cannot be turned off."""

from typing import Any

from napkinxc.models import PLT

from benchmarks.contestants import TOP_K, Contestant


class LabelTree(Contestant):
    def fit(self, X: Any, Y: Any) -> None:
        self.model = PLT(str(self.saved), threads=self.threads, seed=0, **self.params)
        self.model.fit(X, Y)

    def reload(self) -> None:
        self.model.load()

    def top(self, X: Any) -> list[list[int]]:
        return self.model.predict(X, top_k=TOP_K)
