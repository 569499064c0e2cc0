import numpy as np
import pytest
import scipy.sparse as sp
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.preprocessing import StandardScaler, normalize

from labelgrove.features.scaling import Scaler, suggest_scaling
from labelgrove.ingest.synthetic import generate

COUNTS = generate(300, 20, 800, seed=0)[0]
DENSE = np.random.default_rng(0).normal([0, 1.7e9, -3, 0.1, 0], [1, 50, 1e-3, 0, 0], size=(50, 5))


@pytest.mark.parametrize(
    ("X", "sublinear"), [(COUNTS, True), (COUNTS * 0.3, False), (COUNTS.astype(np.int8), True)]
)
def test_tfidf_equals_scikit_learn(X, sublinear):
    before = X.copy()
    result = Scaler.fit(X[:200], "tfidf").transform(X)
    expected = TfidfTransformer(sublinear_tf=sublinear).fit(X[:200]).transform(X)
    np.testing.assert_allclose(result.toarray(), expected.toarray(), atol=1e-6)
    assert (result.dtype, result.indices.dtype) == (np.float32, np.int32)
    assert (before != X).nnz == 0


def test_tfidf_keeps_signs_and_empty_rows():
    X = sp.csr_array(np.array([[-3.0, 3.0], [0, 0]]))
    np.testing.assert_allclose(
        Scaler.fit(X, "tfidf").transform(X).toarray(), [[-(0.5**0.5), 0.5**0.5], [0, 0]]
    )


def test_standard_equals_scikit_learn():
    result = Scaler.fit(sp.csr_array(DENSE[:40]), "standard").transform(sp.csr_array(DENSE))
    np.testing.assert_allclose(result.toarray(), StandardScaler().fit(DENSE[:40]).transform(DENSE), atol=1e-5)


def test_standard_centres_only_the_filled_columns_of_a_large_matrix():
    result = Scaler.fit(COUNTS, "standard").transform(COUNTS)
    filled = (COUNTS.toarray() != 0).mean(axis=0) >= 0.25
    centred, uncentred = (
        StandardScaler(with_mean=flag).fit_transform(COUNTS.toarray()) for flag in (True, False)
    )
    assert 0 < filled.sum() < 80
    np.testing.assert_allclose(result.toarray(), np.where(filled, centred, uncentred), atol=1e-4)


@pytest.mark.parametrize(
    ("X", "kind"),
    [
        (COUNTS, "tfidf"),
        (normalize(COUNTS), "none"),
        (DENSE, "standard"),
        (-COUNTS, "standard"),
        (np.zeros((3, 0)), "none"),
    ],
)
def test_suggestions(X, kind):
    assert suggest_scaling(sp.csr_array(X)) == kind
