"""Groups, given folds and time decide the trials, and the inner folds follow the same rule."""

import numpy as np
import polars as pl
import pytest

import labelgrove as lg
from labelgrove.numeric.arrays import as_features, as_labels
from labelgrove.split.inner import inner_splits
from labelgrove.split.rows import Rows
from labelgrove.split.trials import Splitter

N = 240
RNG = np.random.default_rng(0)
FRAME = pl.DataFrame(
    {
        "text": [f"this is message number {i % 200}" for i in range(N)],
        "customer": RNG.zipf(1.3, N) % 97,
        "part": np.arange(N) % 200 % 4,
        "day": RNG.integers(60, size=N),
        "tags": RNG.choice(["a", "b", "a,b", "c"], N),
    }
)


def trials(tmp_path, frame=FRAME, folds=3, stratify=False, together=True, **options):
    frame.write_csv(tmp_path / "rows.csv")
    dataset = lg.read_dataset(tmp_path / "rows.csv", labels="tags", text="text", **options)
    assert not {*options.values()} & {*dataset.features.schema.columns()}
    return list(Splitter(dataset, together).folds(folds, 2, 0, stratify))


def all_splits(trial):
    """The trial's own split and its inner ones, in the data set's row numbers."""
    ones = np.ones((len(trial.train), 1))
    inner = inner_splits(Rows.of(as_features(ones), as_labels(ones), trial.ties), 3, 0)
    assert len(inner) == 3
    return [(trial.train, trial.test), *((trial.train[kept], trial.train[held]) for kept, held in inner)]


@pytest.mark.parametrize("stratify", [False, True])
@pytest.mark.parametrize(
    ("column", "options"),
    [("text", {}), ("customer", {"groups": "customer"}), ("part", {"fold_column": "part"})],
)
def test_no_split_parts_a_group(tmp_path, column, options, stratify):
    found, values = trials(tmp_path, stratify=stratify, **options), FRAME[column].to_numpy()
    for trial in found:
        assert all({*values[kept]}.isdisjoint(values[held]) for kept, held in all_splits(trial))
    assert sorted(row for trial in found if trial.repeat == 0 for row in trial.test) == list(range(N))


@pytest.mark.parametrize("options", [{"groups": "customer"}, {"time": "day"}])
def test_no_fold_learns_from_a_copy_in_another_group_or_period(tmp_path, options):
    texts = FRAME["text"].to_numpy()
    for trial in trials(tmp_path, **options):
        assert all({*texts[kept]}.isdisjoint(texts[held]) for kept, held in all_splits(trial))


def test_folds_with_groups_are_even(tmp_path):
    assert {len(trial.test) for trial in trials(tmp_path)} == {N // 3}


def test_given_folds_are_the_trials_and_are_not_repeated(tmp_path):
    found = trials(tmp_path, fold_column="part")
    assert [(trial.fold, {*FRAME["part"][trial.test]}) for trial in found] == [(i, {i}) for i in range(4)]


def test_time_learns_from_the_past_alone(tmp_path):
    found, days = trials(tmp_path, together=False, time="day"), FRAME["day"].to_numpy()
    assert [len(trial.test) for trial in found] == pytest.approx([N / 4] * 3, abs=8)
    for trial in found:
        assert {*trial.train} == {*np.flatnonzero(days < days[trial.test].min())}
        assert all(days[kept].max() < days[held].min() for kept, held in all_splits(trial))


def test_plain_folds_count_the_test_rows_that_training_had(tmp_path):
    texts = FRAME["text"].to_numpy()
    for trial in trials(tmp_path, together=False):
        assert trial.repeated.any()
        assert trial.repeated.tolist() == [text in texts[trial.train] for text in texts[trial.test]]


@pytest.mark.parametrize(
    ("options", "message"),
    [({"groups": "part"}, "4 groups.*5 folds"), ({"time": "part"}, "4 distinct times.*need 6")],
)
def test_too_few_groups_or_times(tmp_path, options, message):
    with pytest.raises(lg.DataError, match=message):
        trials(tmp_path, folds=5, **options)
