"""results.duckdb as it is written today, and as release 0.1.0 wrote it."""

import json
import lzma
import re
from pathlib import Path

import duckdb
import polars as pl
import pytest

from labelgrove import read_dataset
from labelgrove.ingest.tables import save_dataset
from labelgrove.report.console import summary
from labelgrove.report.database import write_database
from labelgrove.report.page import write_report

# Release 0.1.0 wrote these files from 60 made-up rows. Never write them again with later code.
RELEASED = Path(__file__).with_name("version_1")


def parquet(path, **columns):
    path.parent.mkdir(parents=True, exist_ok=True)
    pl.DataFrame(columns).write_parquet(path)
    return path


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    """Two folds in time over four rows, in a folder whose name, read as a pattern, matches its neighbour."""
    root = tmp_path_factory.mktemp("database")
    folder = root / "fold=7" / "a?[b]*"
    (root / "rows.csv").write_text("instance,x,tags\nr0,1,a\nr1,2,b\n=r2,3,a\nr3,4,b\n")
    save_dataset(read_dataset(root / "rows.csv", labels="tags", id="instance"), folder)
    (folder / "summary.json").write_text(json.dumps({"statistics": {"rows": 4}, "sha256": {}}))
    trials = {"repeat": [0, 0], "fold": [0, 1]}
    test_rows = parquet(folder / "test_rows.parquet", **trials, instance=[2, 3])
    parquet(folder / "unused_rows.parquet", repeat=[0], fold=[0], instance=[3])
    parquet(folder.with_name("axb") / "metrics.parquet", **trials, metric=["other"] * 2, value=[9.0, 9.0])
    files = [
        parquet(folder / "metrics.parquet", **trials, metric=["micro_f1"] * 2, value=[0.5, 0.25]),
        parquet(folder / "repeated_rows.parquet", **trials, test_rows=[1, 1], repeated=[1, 0]),
        parquet(folder / "fit/timings.parquet", **trials, fit_seconds=[1.0, 2.0]),
        parquet(
            folder / "predict/timings.parquet", **trials, fit_seconds=[4.0, 4.0], predict_seconds=[1.0, 1.0]
        ),
        parquet(folder / "unit_labels.parquet", **trials, unit=[0, 0], slot=[0, 0], label=[1, 1]),
    ]
    dataset = {"name": "d", "synthetic": False, "scaling": "none", "files": {}, "split": "time"}
    dataset |= {"ingest": str(folder), "test_rows": str(test_rows)}
    method = {"name": "=m", "kind": "frakel", "family": "=m", "settings": {}, "swept": []}
    write_database(folder, [dataset], [method], [("d", "=m", files)], [], [], [], 1)
    return folder


@pytest.fixture
def released(tmp_path):
    (tmp_path / "results.duckdb").write_bytes(lzma.decompress((RELEASED / "results.duckdb.xz").read_bytes()))
    return tmp_path


def query(folder, sql):
    with duckdb.connect(folder / "results.duckdb", read_only=True) as connection:
        return connection.execute(sql).fetchall()


def test_only_the_named_files_are_read_and_times_are_summed(written):
    metrics, timings = ((written / f"{name}.csv").read_text().splitlines() for name in ("metrics", "timings"))
    assert metrics[1:] == ["d,'=m,0,0,micro_f1,0.5", "d,'=m,0,1,micro_f1,0.25"]
    assert timings[1:] == ["d,'=m,0,0,5.0,0.0,1.0", "d,'=m,0,1,6.0,0.0,1.0"]


def test_training_rows_are_neither_tested_nor_unused(written):
    rows = query(written, "SELECT fold, instance FROM training_labels ORDER BY ALL")
    assert rows == [(0, 0), (0, 1), (1, 0), (1, 1), (1, 2)]
    assert query(written, "SELECT fold, instance FROM z_matrix ORDER BY ALL") == [(0, 1), (1, 1)]


def test_test_rows_keep_their_ids(written):
    assert query(written, "FROM ids") == [("d", 2, "=r2"), ("d", 3, "r3")]


def test_a_trial_without_repeated_rows_counts_among_the_scores_without_them(written):
    assert query(written, "SELECT fold, value FROM new_row_metrics") == [(1, 0.25)]


def test_the_file_has_the_storage_version_of_duckdb_1_0(written):
    assert (written / "results.duckdb").read_bytes()[8:20] == b"DUCK" + (64).to_bytes(8, "little")


def test_the_manuals_queries_run(written, released):
    manual = (Path(__file__).parents[2] / "docs/report.md").read_text(encoding="utf-8")
    first, second, *later = re.findall(r"```sql\n(.*?)```", manual, re.DOTALL)
    assert query(released, first) and query(released, second)
    for sql in (first, second, *later):
        query(written, sql)


def test_a_released_database_gives_its_report(released):
    database = released / "results.duckdb"
    write_report(database, released)
    assert summary(database) + "\n" == (RELEASED / "summary.txt").read_text(encoding="utf-8")
    page = (released / "report.html").read_text(encoding="utf-8")
    assert "auto has the best micro-F1: 0.779." in page
    assert "Left out" not in page
    assert all(f">{title}</h" in page for title in ["Sweeps", "What auto chose", "Calibration", "Label tree"])
