"""Scores do not flatter where rows are repeated or related. No label here can be foretold from its text."""

import numpy as np
import polars as pl
import pytest

N = 120


@pytest.fixture(scope="module")
def finished(new_project, tmp_path_factory):
    rng = np.random.default_rng(0)
    texts = [" ".join(f"w{word}" for word in rng.integers(500, size=8)) for _ in range(N)]
    once = pl.DataFrame({"text": texts, "who": np.arange(N), "tags": rng.choice([*"abcd"], N)})
    reading = {"labels": "tags", "text": "text"}
    project = new_project(
        tmp_path_factory.mktemp("splits") / "work",
        datasets=[
            {"name": "twice", "path": "twice.csv", "ignore": "who", **reading},
            {"name": "groups", "path": "alike.csv", "groups": "who", **reading},
            {"name": "time", "path": "alike.csv", "time": "who", **reading},
            {"name": "given", "train": "train.csv", "test": "test.csv", "ignore": "who", **reading},
        ],
        methods=[{"name": "homer"}],
        training={},
    )
    pl.concat([once, once.with_columns(pl.col("text").str.to_uppercase())]).write_csv(project / "twice.csv")
    pl.concat([once, once.with_columns(pl.col("text") + " again")]).write_csv(project / "alike.csv")
    once[:80].write_csv(project / "train.csv")
    once[40:].write_csv(project / "test.csv")
    project.run()
    return project


@pytest.mark.parametrize("dataset", ["twice", "groups", "time"])
def test_the_score_is_that_of_guessing(finished, dataset):
    query = "SELECT avg(value) FROM metrics WHERE dataset = ? AND metric = 'precision_at_1'"
    assert finished.query(query, dataset)[0][0] == pytest.approx(0.25, abs=0.12)


def test_the_database_knows_the_training_rows_of_a_split_in_time(finished):
    latest = f"SELECT fold, max(instance % {N}) FROM training_labels WHERE dataset = 'time' GROUP BY fold"
    assert sorted(finished.query(latest)) == [(0, N // 3 - 1), (1, 2 * N // 3 - 1)]


def test_a_test_file_is_also_scored_without_the_rows_that_training_had(finished):
    assert finished.query("SELECT test_rows, repeated FROM repeated_rows WHERE dataset = 'given'") == [
        (80, 40)
    ]
    query = "SELECT value FROM {} WHERE dataset = 'given' AND metric = 'precision_at_1'"
    [(all_rows,)], [(new_rows,)] = (finished.query(query.format(t)) for t in ("metrics", "new_row_metrics"))
    assert all_rows == pytest.approx((1 + new_rows) / 2)
    assert new_rows < 0.45
