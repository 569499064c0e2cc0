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


def test_kernel_features_of_text_keep_words_that_no_landmark_has(tmp_path):
    notes = [f"topic{row % 20} part{row % 20} rare{row // 20}" for row in range(200)]
    pl.DataFrame({"note": notes, "tags": ["a", "b"] * 100}).write_csv(tmp_path / "a.csv")
    features = lg.read_dataset(tmp_path / "a.csv", labels="tags", text=["note"]).features
    plain, mapped = (FeatureTransformer.fit_transform(features, kind)[1] for kind in ("auto", "kernel"))
    np.testing.assert_allclose(mapped[:, -plain.shape[1] :].toarray(), plain.toarray(), rtol=0.1)
