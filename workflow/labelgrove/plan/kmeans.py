"""Balanced k-means: Figure 2 of Tsoumakas, Katakis and Vlahavas (2008).

It departs from the figure in three ways: the first centres are distinct labels, the clusters are emptied at
each iteration, and clusters that end empty are dropped.
"""

import math
from functools import partial
from typing import Any

import numpy as np
import scipy.sparse as sp

from labelgrove.errors import ConfigError
from labelgrove.numeric.arrays import as_features, squared_norms, unpack
from labelgrove.numeric.compilation import compiled
from labelgrove.numeric.threads import map_threads

_POINTS_AT_ONCE = 4096


def balanced_kmeans(
    points: Any,
    k: int,
    iterations: int = 10,
    seed: Any = 0,
    *,
    balanced: bool = True,
    cosine: bool = False,
    threads: int = 1,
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
    # Deep in a tree most columns are empty, so they are left out.
    points = points[:, np.flatnonzero(np.bincount(points.indices))]
    pieces = [slice(start, start + _POINTS_AT_ONCE) for start in range(0, n_points, _POINTS_AT_ONCE)]
    by_column, squares = unpack(points.tocsc()), squared_norms(points)
    parts, distances = [unpack(points[own].tocsc()) for own in pieces], np.empty((n_points, k))

    def measure(centres: tuple[np.ndarray, ...], piece: int) -> None:
        _distances(*parts[piece], squares[pieces[piece]], *centres, distances[pieces[piece]])

    cluster = np.full(n_points, -1)
    cluster[np.random.default_rng(seed).choice(n_points, k, replace=False)] = np.arange(k)
    for _ in range(iterations):
        map_threads(partial(measure, _centres(*by_column, cluster, k, cosine)), range(len(pieces)), threads)
        before, cluster = cluster, assign(distances, capacity)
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
def _centres(
    ptr: np.ndarray, point: np.ndarray, value: np.ndarray, cluster: np.ndarray, k: int, cosine: bool
) -> tuple[np.ndarray, ...]:
    """For each column, the clusters that have it and their totals; and each cluster's divisor and squares.

    A centre is its totals over its divisor. A column that many clusters have lists them all, in order.
    """
    room = min(4 * len(point), k * len(ptr)) + k + 1
    total_ptr, clusters, totals = np.zeros(len(ptr), np.uint64), np.empty(room, np.uint32), np.empty(room)
    total, seen_in, squares, end = np.zeros(k), np.full(k, -1), np.zeros(k), 0
    for column in range(len(ptr) - 1):
        start = end
        for p in range(ptr[column], ptr[column + 1]):
            own = cluster[point[p]]
            if own >= 0:
                total[own] += value[p]
                clusters[end] = own
                end += seen_in[own] != column
                seen_in[own] = column
        if 4 * (end - start) >= k:
            for j in range(k):
                clusters[start + j] = j
            end = start + k
        for at in range(start, end):
            listed = clusters[at]
            totals[at], total[listed] = total[listed], 0
            squares[listed] += totals[at] * totals[at]
        total_ptr[column + 1] = end

    divisors = np.zeros(k)
    for j in cluster:
        if j >= 0:
            divisors[j] += 1
    for j in range(k):
        divisors[j] = max(np.sqrt(squares[j]) if cosine else divisors[j], 1e-12)
        squares[j] /= divisors[j] ** 2
    return total_ptr, clusters, totals, divisors, squares


@compiled
def _distances(
    ptr: np.ndarray,
    point: np.ndarray,
    value: np.ndarray,
    own_squares: np.ndarray,
    total_ptr: np.ndarray,
    clusters: np.ndarray,
    totals: np.ndarray,
    divisors: np.ndarray,
    squares: np.ndarray,
    result: np.ndarray,
) -> None:
    """Fill `result` with the squared distance of each of some points to each centre."""
    k, result[:] = np.uint64(len(divisors)), 0
    for column in range(len(ptr) - 1):
        start, stop = total_ptr[column], total_ptr[column + 1]
        for p in range(ptr[column], ptr[column + 1]):
            i, x = point[p], value[p]
            if stop - start == k:
                for j in range(k):
                    result[i, j] += x * totals[start + j]
            else:
                for at in range(start, stop):
                    result[i, clusters[at]] += x * totals[at]
    for i in range(len(result)):
        for j in range(k):
            result[i, j] = own_squares[i] - 2 * result[i, j] / divisors[j] + squares[j]
