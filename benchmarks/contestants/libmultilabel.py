"""LibMultiLabel's linear trainers, with their default options and the bias term that all others have."""

from typing import Any
from unittest.mock import patch

import numpy as np
from libmultilabel import linear

from benchmarks.contestants import Contestant, best_columns


class Linear(Contestant):
    def features(self, X: Any) -> Any:
        return X.astype(np.float64)

    def training_data(self, X: Any, Y: Any) -> tuple[Any, Any]:
        return self.features(X), Y.astype(np.int64)

    def fit(self, X: Any, Y: Any) -> None:
        # It starts a thread per core, and has no option for fewer.
        with patch("psutil.cpu_count", lambda logical: self.threads):
            self.model = getattr(linear, self.params["trainer"])(Y, X, options="-B 1", verbose=False)

    def predict(self, X: Any) -> np.ndarray:
        return linear.predict_values(self.model, X) > 0

    def top(self, X: Any) -> np.ndarray:
        return best_columns(linear.predict_values(self.model, X))
