import numpy as np
import pytest
from scipy import stats

from labelgrove.report.friedman import cliques, friedman


@pytest.mark.parametrize(("seed", "n_sets", "n_methods"), [(0, 11, 3), (1, 5, 8), (2, 30, 22)])
def test_equals_scipy_with_ties(seed, n_sets, n_methods):
    scores = np.random.default_rng(seed).integers(0, 6, (n_sets, n_methods)) / 10
    ours, theirs = friedman(scores), stats.friedmanchisquare(*scores.T)
    assert (ours.statistic, ours.p_value) == pytest.approx((theirs.statistic, theirs.pvalue))
    assert ours.mean_ranks == pytest.approx(stats.rankdata(-scores, axis=1).mean(axis=0))
    q = stats.studentized_range.ppf(0.95, n_methods, np.inf) / np.sqrt(2)
    expected = q * np.sqrt(n_methods * (n_methods + 1) / (6 * n_sets))
    assert ours.critical_difference == pytest.approx(expected, rel=1e-4)


def test_methods_that_always_tie_do_not_differ():
    test = friedman(np.ones((6, 3)))
    assert (test.statistic, test.p_value, test.mean_ranks.tolist()) == (0, 1, [2, 2, 2])


def test_bars_join_the_longest_runs_only():
    assert cliques([1.0, 1.5, 1.9, 2.6, 5.0], 1.0) == [(0, 2), (2, 3)]
