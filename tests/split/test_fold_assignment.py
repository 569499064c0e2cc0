import numpy as np
import pytest
import scipy.sparse as sp

from labelgrove.errors import LabelgroveError
from labelgrove.ingest.synthetic import generate
from labelgrove.split.folds import assign_folds

Y = generate(1003, 60, 10, seed=0)[1]


def label_counts(Y, assigned):
    return np.array([Y[assigned == fold].sum(axis=0) for fold in range(assigned.max() + 1)])


@pytest.mark.parametrize("stratify", [False, True])
def test_folds_are_even_and_follow_the_seed(stratify):
    assigned = assign_folds(Y, 5, [1, 2], stratify)
    assert sorted(np.bincount(assigned)) == [200, 200, 201, 201, 201]
    np.testing.assert_array_equal(assigned, assign_folds(Y, 5, [1, 2], stratify))
    assert (assigned != assign_folds(Y, 5, [1, 3], stratify)).mean() > 0.7


def test_plain_folds_do_not_depend_on_the_labels():
    np.testing.assert_array_equal(assign_folds(Y, 4, 7, False), assign_folds(Y[:, :3], 4, 7, False))


def test_stratification_spreads_each_label():
    plain, stratified = (label_counts(Y, assign_folds(Y, 5, 0, flag)) for flag in (False, True))
    assert stratified.std(axis=0).mean() < 0.4 * plain.std(axis=0).mean()
    assert stratified[:, Y.sum(axis=0) >= 5].min() >= 1


def test_single_labels_are_spread_exactly():
    classes = np.repeat(np.arange(4), [3, 6, 30, 9])
    one_each = sp.csr_array(np.eye(4, dtype=bool)[classes])
    assert label_counts(one_each, assign_folds(one_each, 3, 0, True)).tolist() == [[1, 2, 10, 3]] * 3


@pytest.mark.parametrize("dense", [np.zeros((4, 2)), np.ones((4, 1)), np.eye(4), np.zeros((4, 0))])
def test_no_fold_is_empty(dense):
    assert sorted(assign_folds(sp.csr_array(dense), 4, 0, True)) == [0, 1, 2, 3]


@pytest.mark.parametrize("folds", [1, 1004])
def test_impossible_fold_counts(folds):
    with pytest.raises(LabelgroveError, match="folds"):
        assign_folds(Y, folds, 0, False)
