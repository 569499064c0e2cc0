from datetime import UTC, datetime

import polars as pl
import pytest

from labelgrove.errors import ConfigError, DataError
from labelgrove.ingest.options import ReadOptions
from labelgrove.ingest.read import read_batches, read_dataset, read_given_split
from labelgrove.ingest.tables import load_dataset, save_dataset


def table(cells):
    return "size,by,tags\n" + "".join(f'{i}.5,"{cell}",x\n' for i, cell in enumerate(cells))


@pytest.mark.parametrize(
    ("option", "field", "cells", "expected"),
    [
        ("groups", "groups", ["b", "", "a", "b", ""], [0, 2, 1, 0, 3]),
        ("fold_column", "folds", ["10", "-1", "2", "10"], [2, 0, 1, 2]),
        ("fold_column", "folds", ["part10", "part2", "part1"], [2, 1, 0]),
        ("time", "times", ["10", "9.5", "10"], [1, 0, 1]),
        ("time", "times", ["1700000000000000002", "1700000000000000001"], [1, 0]),
        ("time", "times", ["2024-03-01", "2023-12-31 23:59:59.5", "2024-03-01T00:00Z"], [1, 0, 1]),
        (
            "time",
            "times",
            ["2024-03-01T10:00+05:30", "2024-03-01T05:00Z", "2024-03-01 00:00 -0600"],
            [0, 1, 2],
        ),
        ("time", "times", ["01/02/2024", "13/01/2024", "02/01/2024"], [2, 1, 0]),
        ("time", "times", ["1/2/24 1:00 PM", "1/13/24", "1/2/24 12:30 AM"], [1, 2, 0]),
        ("time", "times", ["01.02.2024", "02.01.2024"], [1, 0]),
        ("time", "times", ["01.2024", "02.2023"], [1, 0]),
        ("time", "times", ["05/Mar/24 9:07 AM", "April 1, 2023", "Tue, 2 Jan 2024 08:00:00 GMT"], [2, 0, 1]),
    ],
)
def test_the_column_is_kept_for_training_rows_and_is_no_feature(
    write, tmp_path, option, field, cells, expected
):
    options, test = ReadOptions(labels="tags", **{option: "by"}), write("b.csv", "size,tags\n1,x\n")
    save_dataset(read_given_split(write("a.csv", table(cells)), test, options), tmp_path / "saved")
    data = load_dataset(tmp_path / "saved")
    assert getattr(data, field).tolist() == expected
    assert sum(getattr(data, name) is not None for name in ("groups", "folds", "times")) == 1
    assert data.frame.columns == ["size"]
    assert len(next(read_batches(test, options, data.features.schema, 5))) == 1


def test_typed_timestamps(tmp_path):
    times = pl.Series([datetime(2024, 1, day, tzinfo=UTC) for day in (3, 1, 2)])
    frame = pl.DataFrame({"by": times.dt.convert_time_zone("Asia/Tokyo"), "size": [1, 2, 1], "tags": "x"})
    frame.write_parquet(tmp_path / "a.parquet")
    assert read_dataset(tmp_path / "a.parquet", "tags", time="by").times.tolist() == [2, 0, 1]


@pytest.mark.parametrize(
    ("option", "cells", "message"),
    [
        ("fold_column", ["1", ""], "line 3, column 'by': the fold is missing"),
        ("fold_column", ["1", "1"], "at least two folds"),
        ("time", ["2024-01-01", ""], "line 3, column 'by': the time is missing"),
        ("time", ["2024-01-01", "2024-02-30"], "line 3, column 'by': '2024-02-30' is not a date"),
        ("time", ["1", "soon"], "line 3, column 'by': 'soon' is not a date"),
        ("time", ["01/01/2024", "01/02/2024"], "line 3, column 'by': '01/02/2024' is ambiguous"),
        ("time", ["13/01/2024", "01/13/2024"], "line 3, column 'by': '01/13/2024' is not a date"),
    ],
)
def test_a_column_that_cannot_split_the_rows(write, option, cells, message):
    with pytest.raises(DataError, match=message):
        read_dataset(write("a.csv", table(cells)), "tags", **{option: "by"})


def test_one_way_to_split_at_a_time(write):
    with pytest.raises(ConfigError, match="`groups` and `time`"):
        read_dataset(write("a.csv", table("12")), "tags", groups="by", time="size")


def test_the_column_may_also_be_ignored_but_not_learned(write):
    path = write("a.csv", table("aab"))
    assert read_dataset(path, "tags", groups="by", ignore="by").groups.tolist() == [0, 0, 1]
    with pytest.raises(DataError, match="two roles"):
        read_dataset(path, "tags", groups="by", categorical="by")
