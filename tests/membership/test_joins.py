import numpy as np
import pytest
from samples import labels_of, sample, slots_of

from labelgrove.membership.joins import LabelTable, join, read_z, slot_rows
from labelgrove.methods.homer import grow
from labelgrove.numeric.arrays import as_labels
from labelgrove.plan.labelsets import disjoint_labelsets, random_labelsets
from labelgrove.train.targets import Targets

PLANS = {
    "overlapping": random_labelsets(11, 3, 20, seed=0),
    "disjoint": disjoint_labelsets(11, 4, seed=0),
    "tree": grow(11, lambda labels: np.arange(len(labels)) % 3),
}
pytestmark = pytest.mark.parametrize("plan", PLANS.values(), ids=PLANS)


@pytest.fixture(params=["ordinary", "no labels at all"])
def Y(request):
    Y = sample(60, n_labels=11)[1]
    Y[:, 4] = Y[-1] = 0
    return Y if request.param == "ordinary" else 0 * Y


def examples(plan, Y):
    name = "member_examples" if plan.child is None else "meta_examples"
    return slot_rows(name, plan, LabelTable.of(as_labels(Y)), threads=2)


def rows_with_any(labels, Y):
    return [i for i, row in enumerate(Y) if set(labels) & set(np.flatnonzero(row))]


def test_a_slot_has_the_rows_with_one_of_its_labels(plan, Y):
    found = examples(plan, Y)
    expected = [rows_with_any(slot, Y) for slots in slots_of(plan) for slot in slots]
    assert found.shape == (len(expected), len(Y))
    assert [rows.tolist() for rows in np.split(found.indices, found.indptr[1:-1])] == expected


def test_z_marks_the_rows_that_share_a_label_with_a_unit(plan, Y):
    Z = read_z(join("z_matrix", plan, LabelTable.of(as_labels(Y))), (len(Y), plan.n_units)).toarray()
    assert [np.flatnonzero(z).tolist() for z in Z.T] == [rows_with_any(own, Y) for own in labels_of(plan)]


@pytest.mark.parametrize("powerset", [False, True])
def test_a_units_problems_spell_out_its_examples(plan, Y, powerset):
    targets = Targets.of(plan, examples(plan, Y), on_all_rows=1, powerset=powerset)
    for unit, slots in enumerate(slots_of(plan)):
        rows = rows_with_any(labels_of(plan)[unit], Y) if unit else list(range(len(Y)))
        expected = np.column_stack([Y[rows][:, slot].any(axis=1) for slot in slots])
        problems, found = targets.problems(unit), np.zeros_like(expected)
        classes = np.split(problems.class_slots, problems.class_ptr[1:-1])
        for output, positives in enumerate(np.split(problems.positives, problems.ptr[1:-1])):
            found[np.ix_(positives, classes[output] if powerset else [output])] = True
        assert problems.rows.tolist() == rows
        assert np.array_equal(found, expected)
        assert len(problems.ptr) - 1 == (len(np.unique(expected, axis=0)) if powerset else len(slots))
