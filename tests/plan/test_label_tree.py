import math

import numpy as np
import pytest
from samples import labels_of, sample, slots_of

import labelgrove as lg
from labelgrove.methods.homer import grow
from labelgrove.numeric.arrays import as_features, as_labels
from labelgrove.plan import profiles
from labelgrove.plan.hierarchy import by_hierarchy, number_hierarchy


def tree(X, Y, **options):
    return lg.HOMER(**options).fit(X, Y).model_.scorer.plan


def check_tree(plan):
    """The root has every label; a slot of several labels leads to the node that has just those."""
    nodes, slots = labels_of(plan), [slot for unit in slots_of(plan) for slot in unit]
    assert sorted(nodes[0]) == list(range(plan.n_labels))
    assert sorted(plan.child[plan.child >= 0]) == list(range(1, plan.n_units))
    for slot, child in zip(slots, plan.child, strict=True):
        assert sorted(slot) == sorted(nodes[child]) if child >= 0 else len(slot) == 1
    assert min(map(len, slots_of(plan))) >= min(2, plan.n_labels)


def nested(plan, unit=0):
    children = plan.child[plan.slot_ptr[unit] : plan.slot_ptr[unit + 1]]
    slots = zip(slots_of(plan)[unit], children, strict=True)
    return [nested(plan, child) if child >= 0 else slot[0] for slot, child in slots]


@pytest.mark.parametrize("cluster_on", ["features", "labels"])
@pytest.mark.parametrize("clustering", ["balanced", "kmeans", "random"])
@pytest.mark.parametrize("columns", ["different", "identical", "empty"])
def test_nodes_have_at_most_k_children_and_b_and_r_are_balanced(columns, clustering, cluster_on):
    X, Y = sample(60, n_labels=29)
    Y = {"different": Y, "identical": Y[:, [0] * 29], "empty": 0 * Y}[columns]
    plan = tree(X, Y, k=3, clustering=clustering, cluster_on=cluster_on)
    check_tree(plan)
    for slots in slots_of(plan):
        sizes = [len(slot) for slot in slots]
        assert len(sizes) <= 3
        assert clustering == "kmeans" or max(sizes) <= math.ceil(sum(sizes) / 3)


@pytest.mark.parametrize("n_labels", [1, 2, 33, 150])
def test_the_automatic_k_gives_a_tree(n_labels):
    check_tree(tree(*sample(60, n_labels=n_labels)))


@pytest.mark.parametrize("cluster_on", ["features", "labels"])
def test_labels_that_occur_together_share_a_child(cluster_on):
    rng = np.random.default_rng(0)
    topic = np.arange(200) % 2
    Y = (topic[:, None] == np.arange(12) % 2) & (rng.random((200, 12)) < 0.8)
    X = np.eye(2)[topic] + 0.1 * rng.normal(size=(200, 2))
    topics = {frozenset(range(0, 12, 2)), frozenset(range(1, 12, 2))}
    assert set(map(frozenset, slots_of(tree(X, Y, k=2, cluster_on=cluster_on))[0])) == topics
    assert set(map(frozenset, slots_of(tree(X, Y, k=2, clustering="random"))[0])) != topics


def test_only_plain_kmeans_keeps_a_large_group_whole():
    X, Y = sample(60, n_labels=2)
    Y = Y[:, [0] * 7 + [1] * 5]
    for clustering, sizes in ("kmeans", [5, 7]), ("balanced", [6, 6]):
        trees = [
            tree(X, Y, k=2, clustering=clustering, cluster_on="labels", random_state=i) for i in range(4)
        ]
        assert max(sorted(map(len, slots_of(plan)[0]), reverse=True) for plan in trees) == sizes[::-1]


@pytest.mark.parametrize(
    ("n_labels", "parents", "expected"),
    [
        (4, {0: "a", 2: "a", 1: "b", 3: "b"}, [[0, 2], [1, 3]]),
        (4, {1: 0, 2: 0, 3: 2}, [0, 1, [2, 3]]),
        (4, {1: "a", 2: "a"}, [0, [1, 2], 3]),
        (3, {0: "c", 1: "c", "c": "b", "b": "a", 2: "d", "unused": "a"}, [[0, 1], 2]),
        (1, {0: "a"}, [0]),
    ],
    ids=["groups", "labels as parents", "orphans", "only children", "one label"],
)
def test_a_given_hierarchy_is_followed(n_labels, parents, expected):
    plan = tree(*sample(40, n_labels=n_labels), hierarchy=parents)
    check_tree(plan)
    assert nested(plan) == expected


def test_a_hierarchy_of_names_is_numbered_by_column():
    parents = number_hierarchy({"oak": "tree", "elm": "tree", "tree": "plant"}, ["elm", "cat", "tree", "oak"])
    assert nested(grow(4, by_hierarchy(parents))) == [[0, 2, 3], 1]


@pytest.mark.parametrize("parents", [{0: 0}, {0: "a", "a": "b", "b": "a"}])
def test_a_cycle_is_refused(parents):
    with pytest.raises(lg.DataError, match="cycle"):
        tree(*sample(40, n_labels=3), hierarchy=parents)


def test_a_hierarchy_that_names_no_label_is_refused():
    with pytest.raises(ValueError, match="hierarchy"):
        tree(*sample(40, n_labels=3), hierarchy={"oak": "tree", "elm": "tree"})


def test_a_profile_is_the_largest_part_of_the_sum_of_a_labels_rows():
    X, Y = sample(50, n_features=2 * profiles.KEPT, n_labels=1100)
    Y[:, 3] = 0
    sums = Y.T @ X
    np.put_along_axis(sums, np.abs(sums).argsort(axis=1)[:, : -profiles.KEPT], 0, axis=1)
    expected = sums / np.maximum(np.linalg.norm(sums, axis=1, keepdims=True), 1e-9)
    found = profiles.label_profiles(as_features(X), as_labels(Y), threads=2)
    np.testing.assert_allclose(found.toarray(), expected, atol=1e-6)
