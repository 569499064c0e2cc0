import math
from itertools import combinations

import pytest
from samples import labels_of

from labelgrove.plan.labelsets import disjoint_labelsets, random_labelsets


@pytest.mark.parametrize(("n_labels", "size"), [(4, 3), (7, 3), (10, 1), (10, 4), (101, 3), (12, 11)])
def test_the_fewest_labelsets_that_can_cover_all_labels_do(n_labels, size):
    for seed in range(10):
        labelsets = labels_of(random_labelsets(n_labels, size, math.ceil(n_labels / size), seed))
        assert {len(set(labelset)) for labelset in labelsets} == {size}
        assert set().union(*labelsets) == set(range(n_labels))


def test_labelsets_are_distinct_and_those_for_fewer_models_are_a_prefix():
    longest = labels_of(random_labelsets(8, 3, 50, seed=1))
    assert len(set(map(frozenset, longest))) == 50
    for count in (1, 2, 3, 4, 17):
        assert labels_of(random_labelsets(8, 3, count, seed=1)) == longest[:count]
    assert labels_of(random_labelsets(8, 3, 50, seed=2)) != longest


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("n_labels", "size", "count"), [(20, 3, 40), (4, 3, 4), (2, 3, 1), (1, 3, 1)])
def test_the_default_is_two_models_per_label_or_all_that_exist(n_labels, size, count):
    assert random_labelsets(n_labels, size, None, seed=0).n_units == count


def test_asking_for_too_many_gives_all_and_says_so():
    with pytest.warns(UserWarning, match="only 20 labelsets"):
        plan = random_labelsets(6, 3, 1000, seed=0)
    assert sorted(map(tuple, labels_of(plan))) == list(combinations(range(6), 3))


@pytest.mark.parametrize(("n_labels", "sizes"), [(9, [3, 3, 3]), (10, [3, 3, 3, 1]), (2, [2])])
def test_disjoint_labelsets_partition_the_labels(n_labels, sizes):
    plan = disjoint_labelsets(n_labels, 3, seed=0)
    assert [len(labelset) for labelset in labels_of(plan)] == sizes
    assert sorted(plan.labels) == list(range(n_labels))
