import math
from bisect import insort

import numpy as np
import pytest
import scipy.sparse as sp
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score

import labelgrove as lg


def first_centres(points, k, seed):
    return points[np.random.default_rng(seed).choice(len(points), k, replace=False)]


def figure_2(points, k, iterations, seed, cosine):
    centres, cluster = first_centres(points, k, seed), np.empty(len(points), int)
    for _ in range(iterations):
        if cosine:
            centres = centres / np.linalg.norm(centres, axis=1, keepdims=True)
        distance = np.linalg.norm(points[:, None] - centres, axis=2)
        lists = [[] for _ in range(k)]
        for point in range(len(points)):
            while True:
                j = distance[point].argmin()
                insort(lists[j], (distance[point, j], point))
                if len(lists[j]) <= math.ceil(len(points) / k):
                    break
                _, point = lists[j].pop()
                distance[point, j] = np.inf
        for j, members in enumerate(lists):
            cluster[[point for _, point in members]] = j
        centres = np.array([points[cluster == j].mean(axis=0) for j in range(k)])
    return cluster


@pytest.mark.parametrize("cosine", [False, True])
@pytest.mark.parametrize(("n_points", "k", "iterations"), [(40, 2, 1), (41, 3, 3), (60, 5, 10), (64, 8, 10)])
def test_clusters_are_those_of_figure_2(n_points, k, iterations, cosine):
    for seed in range(3):
        points = np.random.default_rng(seed).normal(size=(n_points, 6))
        found = lg.balanced_kmeans(points, k, iterations, seed, cosine=cosine)
        assert found.tolist() == figure_2(points, k, iterations, seed, cosine).tolist()


def test_unbalanced_clusters_are_those_of_lloyds_algorithm():
    points = np.random.default_rng(0).exponential(size=(80, 4))
    expected = KMeans(4, init=first_centres(points, 4, 3), n_init=1, tol=0).fit_predict(points)
    found = lg.balanced_kmeans(sp.csr_array(points), 4, 100, 3, balanced=False)
    assert adjusted_rand_score(expected, found) == 1
    assert np.bincount(found).max() > 20


def test_points_far_from_the_origin_cluster_as_they_do_near_it():
    points = np.random.default_rng(0).normal(size=(60, 2)) + np.repeat([[0, 0], [8, 0]], 30, axis=0)
    assert lg.balanced_kmeans(points + 1e5, 2).tolist() == lg.balanced_kmeans(points, 2).tolist()


@pytest.mark.parametrize(
    "points", [np.ones((10, 3)), np.zeros((10, 3)), np.eye(10), np.eye(2)[[0] * 9 + [1]]]
)
@pytest.mark.parametrize("k", [1, 3, 6, 10, 25])
def test_tied_points_still_give_balanced_clusters_with_none_empty(points, k):
    sizes = np.bincount(lg.balanced_kmeans(points, k))
    assert sizes.sum() == 10 and len(sizes) <= k
    assert 1 <= sizes.min() <= sizes.max() <= math.ceil(10 / k)


@pytest.mark.parametrize("options", [{"k": 0}, {"k": -1}, {"k": 2, "iterations": 0}])
def test_impossible_settings_are_refused(options):
    with pytest.raises(lg.ConfigError):
        lg.balanced_kmeans(np.eye(5), **options)


def test_the_clusters_do_not_depend_on_pieces_or_threads(monkeypatch):
    points = np.random.default_rng(0).poisson(0.1, (300, 80))
    whole = lg.balanced_kmeans(points, 20)
    monkeypatch.setattr("labelgrove.plan.kmeans._POINTS_AT_ONCE", 37)
    assert np.array_equal(lg.balanced_kmeans(points, 20, threads=3), whole)
