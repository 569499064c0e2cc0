import numpy as np
import pytest
import scipy.sparse as sp

from labelgrove.numeric import lapack
from labelgrove.numeric.products import product


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("n_rows", [0, 1, 4])
def test_cholesky_systems_agree_with_numpy(dtype, order, n_rows):
    random = np.random.default_rng(0)
    root, rows = random.normal(size=(7, 20)), random.normal(size=(n_rows, 7))
    matrix = root @ root.T
    factor = lapack.cholesky(np.tril(matrix).astype(dtype, order))
    np.testing.assert_allclose(factor, np.linalg.cholesky(matrix), atol=1e-5)
    found = lapack.solve(rows.copy(order), factor.copy(order))
    np.testing.assert_allclose(found, rows @ np.linalg.inv(matrix), atol=1e-5)


def test_a_matrix_without_a_cholesky_factor_is_refused():
    with pytest.raises(np.linalg.LinAlgError):
        lapack.cholesky(-np.eye(2))


@pytest.mark.parametrize("columns", [[0, 1, 2, 1], [2, 0, 1, 1]], ids=["sorted", "unsorted"])
def test_a_product_reads_full_rows_in_any_order(columns):
    A = sp.csr_array(np.array([[1, 2], [0, 3]], np.float32))
    B = sp.csr_array((np.arange(1, 5, dtype=np.float32), np.int32(columns), np.int32([0, 3, 4])), (2, 3))
    assert np.array_equal(product(A, B), A.toarray() @ B.toarray())
