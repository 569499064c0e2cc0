import numpy as np
import pytest
from samples import sample
from sklearn.linear_model import Ridge

from labelgrove.numeric.arrays import as_features, as_labels
from labelgrove.train.ridge import fit_ridge


@pytest.mark.parametrize("alpha", [0.1, 30])
@pytest.mark.parametrize("density", [0.1, 1])
@pytest.mark.parametrize("shape", [(80, 25), (25, 80), (30, 30)], ids=["primal", "dual", "square"])
def test_weights_and_intercepts_are_scikit_learns(shape, density, alpha):
    X, Z = sample(*shape, n_labels=300, density=density)
    X = np.abs(X)
    X[:, 1] = X[2] = Z[:, 3] = 0
    Z[:, 4] = 1
    expected = Ridge(alpha, solver="svd").fit(X, Z)
    V, intercept = fit_ridge(as_features(X), as_labels(Z), alpha, threads=2)
    np.testing.assert_allclose(V, expected.coef_.T, atol=1e-5)
    np.testing.assert_allclose(intercept, expected.intercept_, atol=1e-5)


@pytest.mark.parametrize("shape", [(80, 10), (10, 80)], ids=["primal", "dual"])
@pytest.mark.parametrize("offset", [0, 10])
def test_huge_collinear_features_and_repeated_rows_fit_as_well(shape, offset):
    X, Z = sample(*shape, density=1)
    X[:, 1], X[:, 2] = X[:, 0], 1
    X[1] = X[0]
    X = ((X + offset) * 1e6).astype(np.float32).astype(np.float64)
    V, intercept = fit_ridge(as_features(X), as_labels(Z), 0.1)
    np.testing.assert_allclose(X @ V + intercept, Ridge(0.1, solver="svd").fit(X, Z).predict(X), atol=0.01)
