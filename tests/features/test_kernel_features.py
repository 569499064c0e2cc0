import numpy as np
import polars as pl

import labelgrove as lg
from labelgrove.features.transformer import FeatureTransformer


def test_kernel_features_let_a_linear_model_learn_a_circle(tmp_path):
    x, y = np.random.default_rng(0).normal(size=(2, 400))
    pl.DataFrame({"x": x, "y": 100 * y, "tags": np.where(np.hypot(x, y) < 1.2, "in", "out")}).write_csv(
        tmp_path / "a.csv"
    )
    data, scores = lg.read_dataset(tmp_path / "a.csv", labels="tags"), {}
    for scaling in "standard", "kernel":
        transformer, X = FeatureTransformer.fit_transform(data.features.take(range(300)), scaling)
        model = lg.BinaryRelevance().fit(X, data.Y[:300])
        scores[scaling] = model.score(
            transformer.transform(data.features.take(range(300, 400))), data.Y[300:]
        )
    assert scores["standard"] < 0.75 < 0.9 < scores["kernel"]
