"""One adapter per library. Each is imported only in its own environment."""

from pathlib import Path
from typing import Any

import numpy as np

TOP_K = 5


class Contestant:
    """Only `fit`, `predict` and `top` are timed. The other methods convert to and from their forms."""

    def __init__(self, threads: int, scratch: Path, **params: Any) -> None:
        self.threads, self.params = threads, params
        self.scratch, self.saved = scratch, scratch / "model"
        self.saved.mkdir(parents=True)

    def features(self, X: Any) -> Any:
        """The library's own form of float32 features."""
        return X

    def training_data(self, X: Any, Y: Any) -> tuple[Any, ...]:
        """The arguments of `fit`."""
        return self.features(X), Y

    def fit(self, *data: Any) -> None:
        raise NotImplementedError

    def reload(self) -> None:
        """Save the model under `self.saved`, and load it as one would to serve it."""
        raise NotImplementedError

    def predict(self, X: Any) -> Any:
        """A dense or sparse 0/1 matrix."""
        raise NotImplementedError

    def top(self, X: Any) -> Any:
        """Each row's best `TOP_K` labels, in a form that `ranking` reads."""
        raise NotImplementedError

    def ranking(self, found: Any) -> Any:
        """For each row, a sequence of labels, best first."""
        return found


def best_columns(scores: np.ndarray) -> np.ndarray:
    return np.argsort(-scores, axis=1)[:, :TOP_K]
