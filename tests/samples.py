"""Small seeded data sets, and plain views of plans, for the library's tests."""

from itertools import pairwise

import numpy as np
import scipy.sparse as sp

import labelgrove as lg

METHODS = [lg.BinaryRelevance, lg.LabelPowerset, lg.RAkEL, lg.FastRAkEL, lg.HOMER]


def sample(n_rows=200, n_features=20, n_labels=8, density=0.4, seed=0, noise=0.5, shares=(0.35, 0.06)):
    """Dense X, exact in float32, and a 0/1 matrix Y whose labels go from frequent to rare."""
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n_rows, n_features)) * (rng.random((n_rows, n_features)) < density)
    signal = X @ rng.normal(size=(n_features, n_labels))
    signal = signal / signal.std(axis=0) + noise * rng.normal(size=signal.shape)
    rank = (-signal).argsort(axis=0).argsort(axis=0)
    Y = rank < n_rows * np.geomspace(*shares, n_labels)
    return X.astype(np.float32).astype(np.float64), Y.astype(np.int64)


def split(n_train=150, n_test=50, **options):
    """Training features, training labels, test features and test labels."""
    X, Y = sample(n_train + n_test, **options)
    return X[:n_train], Y[:n_train], X[n_train:], Y[n_train:]


def dense(matrix):
    return matrix.toarray() if sp.issparse(matrix) else matrix


def slots_of(plan):
    """For each unit, the labels of each of its slots."""
    slots = [plan.labels[start:stop].tolist() for start, stop in pairwise(plan.label_ptr)]
    return [slots[start:stop] for start, stop in pairwise(plan.slot_ptr)]


def labels_of(plan):
    """For each unit, its labels."""
    return [[label for slot in slots for label in slot] for slots in slots_of(plan)]
