"""The same numbers give the same model, however they are stored."""

import pickle
from functools import partial

import numpy as np
import pytest
import scipy.sparse as sp
from samples import METHODS, dense, sample

import labelgrove as lg

X, Y = sample(40, n_labels=140)
X = (X > 0).astype(np.float64)


def untidy(matrix):
    """CSR with 64-bit indices in descending order, stored zeros, and each value in two halves."""
    n_rows, n_columns = matrix.shape
    columns = np.tile(np.arange(n_columns)[::-1], 2 * n_rows)
    values = np.tile(matrix[:, ::-1] / 2, 2).ravel()
    return sp.csr_array((values, columns, np.arange(n_rows + 1) * 2 * n_columns), matrix.shape)


def stored_zeros(matrix):
    full = sp.csr_array(np.ones(matrix.shape, np.float32))
    full.data[:] = matrix.ravel()
    return full


def read_only(matrix):
    matrix = sp.csr_array(matrix, dtype=np.float32)
    for array in matrix.data, matrix.indices, matrix.indptr:
        array.flags.writeable = False
    return matrix


DTYPES = ["bool", "int8", "uint8", "int64", "float32"]
FORMS = {
    **{dtype: partial(np.asarray, dtype=dtype) for dtype in [*DTYPES, "float16"]},
    **{f"sparse {dtype}": partial(sp.csr_array, dtype=dtype) for dtype in DTYPES},
    **{name: getattr(sp, f"{name}_array") for name in ["csc", "coo", "lil", "dok", "bsr", "dia"]},
    **{form.__name__: form for form in [sp.csr_matrix, np.asfortranarray, untidy, stored_zeros, read_only]},
    "lists": np.ndarray.tolist,
}


@pytest.mark.filterwarnings("ignore::scipy.sparse.SparseEfficiencyWarning")
@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_every_form_gives_the_same_predictions_in_the_form_of_Y(form):
    expected = lg.BinaryRelevance().fit(X, Y)
    model = lg.BinaryRelevance().fit(form(X), form(Y))
    predicted = model.predict(form(X))
    assert sp.issparse(predicted) == sp.issparse(form(Y))
    assert np.array_equal(dense(predicted), expected.predict(X))
    assert np.array_equal(model.predict_top(form(X))[1], expected.predict_top(X)[1])
    assert model.score(form(X), form(Y)) == expected.score(X, Y)


@pytest.mark.parametrize("form", [np.array, untidy, stored_zeros, partial(sp.csr_array, dtype=np.float32)])
@pytest.mark.parametrize("method", METHODS)
def test_the_input_is_never_changed(method, form):
    def stored():
        return [pickle.dumps((m.data, m.indices, m.indptr) if sp.issparse(m) else m) for m in given]

    given = form(X), form(Y[:, :6])
    before = stored()
    method(inner_folds=2).fit(*given).score(*given)
    assert stored() == before


def test_sparse_scores_hold_each_rows_best_labels():
    full = lg.BinaryRelevance().fit(X, Y).decision_function(X)
    model = lg.BinaryRelevance().fit(X, sp.csr_array(Y))
    cutoff = np.sort(full)[:, -model.model_.depth, None]
    assert np.array_equal(model.decision_function(X).toarray(), full * (full >= cutoff))
