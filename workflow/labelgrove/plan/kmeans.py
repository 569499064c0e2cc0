"""Balanced k-means: Figure 2 of Tsoumakas, Katakis and Vlahavas (2008).

It departs from the figure in three ways: the first centres are distinct labels, the clusters are emptied at
each iteration, and clusters that end empty are dropped.
"""

import math
from typing import Any

import numpy as np
import scipy.sparse as sp

from labelgrove.errors import ConfigError
from labelgrove.numeric.arrays import as_features, unpack
from labelgrove.numeric.compilation import compiled


def balanced_kmeans(
    points: Any,
    k: int,
    iterations: int = 10,
    seed: Any = 0,
    *,
    balanced: bool = True,
    cosine: bool = False,
) -> np.ndarray:
    """The cluster of each row of `points`, numbered from 0. No cluster has more than ceil(rows / k) rows.

    With `balanced=False` it is plain k-means. With `cosine=True` the centres have unit length.
    """
    if k < 1 or iterations < 1:
        raise ConfigError(f"k and iterations must be at least 1, not {k} and {iterations}.")
    points = as_features(points if sp.issparse(points) else np.asarray(points))
    n_points = points.shape[0]
    k = min(k, n_points)
    capacity = math.ceil(n_points / k) if balanced else n_points
    ptr, point, value = unpack(points.tocsc())
    ptr = ptr[np.append(True, ptr[1:] > ptr[:-1])]  # deep in a tree, most columns are empty

    cluster = np.full(n_points, -1)
    cluster[np.random.default_rng(seed).choice(n_points, k, replace=False)] = np.arange(k)
    for _ in range(iterations):
        before, cluster = cluster, assign(_distances(ptr, point, value, cluster, k, cosine), capacity)
        if np.array_equal(before, cluster):
            break
    return np.unique(cluster, return_inverse=True)[1]


@compiled
def assign(distances: np.ndarray, capacity: int) -> np.ndarray:
    """Put each point in its nearest cluster. A cluster that overflows passes its furthest point on."""
    n_points, k = distances.shape
    members = np.empty((k, capacity + 1), np.int64)  # each in ascending order of distance
    sizes = np.zeros(k, np.int64)
    cluster = np.empty(n_points, np.int64)
    for first in range(n_points):
        point = first
        while point >= 0:
            nearest = 0
            for j in range(k):
                if distances[point, j] < distances[point, nearest]:
                    nearest = j
            cluster[point] = nearest
            if capacity >= n_points:
                break
            # A heap stands in for the figure's sorted list, since only its last element is ever needed.
            _push(members[nearest], sizes[nearest], point, distances[:, nearest])
            if sizes[nearest] < capacity:
                sizes[nearest] += 1
                point = -1
            else:
                point = _pop_furthest(members[nearest], capacity, distances[:, nearest])
                distances[point, nearest] = np.inf
    return cluster


@compiled
def _further(a: int, b: int, distance: np.ndarray) -> bool:
    return distance[a] > distance[b] or (distance[a] == distance[b] and a > b)


@compiled
def _push(heap: np.ndarray, at: int, point: int, distance: np.ndarray) -> None:
    while at > 0 and _further(point, heap[(at - 1) // 2], distance):
        heap[at] = heap[(at - 1) // 2]
        at = (at - 1) // 2
    heap[at] = point


@compiled
def _pop_furthest(heap: np.ndarray, last: int, distance: np.ndarray) -> int:
    furthest, at = heap[0], 0
    while 2 * at + 1 < last:
        below = 2 * at + 1
        if below + 1 < last and _further(heap[below + 1], heap[below], distance):
            below += 1
        heap[at] = heap[below]
        at = below
    _push(heap, at, heap[last], distance)
    return furthest


@compiled
def _distances(
    ptr: np.ndarray, point: np.ndarray, value: np.ndarray, cluster: np.ndarray, k: int, cosine: bool
) -> np.ndarray:
    """The squared distance of each point to each cluster's mean. The means are never stored whole."""
    result, own_square = np.zeros((len(cluster), k)), np.zeros(len(cluster))
    total, total_square, present = np.zeros(k), np.zeros(k), np.empty(k + 1, np.uint32)
    for column in range(len(ptr) - 1):
        entries, count = range(ptr[column], ptr[column + 1]), 0
        for p in entries:
            own_square[point[p]] += np.float64(value[p]) ** 2
            if cluster[point[p]] >= 0:
                total[cluster[point[p]]] += value[p]
        for j in range(k):
            present[count] = j
            count += total[j] != 0
        for p in entries:
            i, x = point[p], value[p]
            if 4 * count < k:  # few clusters have this column, as with most words
                for at in range(count):
                    result[i, present[at]] += x * total[present[at]]
            else:
                for j in range(k):
                    result[i, j] += x * total[j]
        for j in present[:count]:
            total_square[j] += total[j] * total[j]
            total[j] = 0

    size = np.zeros(k)
    for j in cluster:
        if j >= 0:
            size[j] += 1
    divisor = np.empty(k)
    for j in range(k):
        divisor[j] = max(np.sqrt(total_square[j]) if cosine else size[j], 1e-12)
    for i in range(len(cluster)):
        for j in range(k):
            result[i, j] = own_square[i] - 2 * result[i, j] / divisor[j] + total_square[j] / divisor[j] ** 2
    return result
