import subprocess
import sys

import duckdb
import numpy as np
import pytest

from labelgrove.ingest.options import ReadOptions
from labelgrove.ingest.read import read_dataset, read_given_split
from labelgrove.ingest.tables import load_dataset, save_dataset

TABLE = 'id,instance,shelf,note,tags\n1,0.1,a,hot,"x,y"\n2,,b,,\n3,0.1,a,hot,x\n4,0,a,cold,x\n'
FILES = {
    "a.csv": (TABLE, {"labels": "tags", "text": ["note"]}),
    "b.csv": ("^.*$,tags\nhot,x\n", {"labels": "tags", "text": ["^.*$"]}),
    "a.txt": ("3 5 4\n1 3:0.5\n \n0,2 0:2 1:1\n", {}),
    "a.arff": (
        "@relation 'r -C 1'\n@attribute y {0,1}\n@attribute x real\n@attribute s {a,b,c}\n@data\n{0 1,1 ?}",
        {},
    ),
}


@pytest.mark.parametrize("name", FILES)
def test_a_saved_data_set_comes_back_whole(write, tmp_path, name):
    path = write(name, FILES[name][0])
    data = read_given_split(path, path, ReadOptions(**FILES[name][1]))
    save_dataset(data, tmp_path / "saved")
    loaded = load_dataset(tmp_path / "saved")
    np.testing.assert_array_equal(loaded.features.numbers.toarray(), data.features.numbers.toarray())
    np.testing.assert_array_equal(loaded.Y.toarray(), data.Y.toarray())
    assert loaded.frame.equals(data.frame)
    assert loaded.features.schema == data.features.schema
    for field in ("label_names", "declared_labels", "train_rows", "hierarchy"):
        assert getattr(loaded, field) == getattr(data, field)


MEKA = "@relation 'r -C {}'\n{}@attribute a {{0,1}}\n@attribute b {{0,1}}\n@attribute x real\n@data\n{}\n"


@pytest.mark.parametrize(
    ("ending", "train", "test", "names"),
    [
        ("txt", "1 1 2\n0 0:1\n", "1 1 5\n4 0:1\n", ["0", "1", "4"]),
        (
            "arff",
            MEKA.format(2, "", "1,0,5"),
            MEKA.format(3, "@attribute c {0,1}\n", "1,0,0,5"),
            ["a", "b", "c"],
        ),
    ],
)
def test_a_test_file_declares_no_label(write, ending, train, test, names):
    data = read_given_split(write(f"a.{ending}", train), write(f"b.{ending}", test), ReadOptions())
    assert (data.label_names, data.declared_labels) == (names, 2)


def test_the_label_tables_can_be_joined(write, tmp_path):
    save_dataset(read_dataset(write("a.csv", TABLE), "tags"), tmp_path)
    pairs, names = tmp_path / "instance_labels.parquet", tmp_path / "labels.parquet"
    query = f"from '{pairs}' join '{names}' using (label) order by all"
    assert duckdb.sql(query).fetchall() == [(0, 0, "x"), (0, 1, "y"), (2, 0, "x"), (3, 0, "x")]


@pytest.mark.parametrize(
    ("modules", "unwanted"),
    [
        (["ingest.options"], ["numpy", "polars"]),
        (["split.folds", "features.scaling"], ["numba", "polars", "sklearn"]),
        (["ingest.tables", "split.features"], ["labelgrove.ingest.formats", "sklearn"]),
        (["ingest.read"], ["arff", "sklearn", "numba", "duckdb", "pandas"]),
    ],
)
def test_imports_stay_light(modules, unwanted):
    imports = "; ".join(f"import labelgrove.{module}" for module in modules)
    code = f"import sys; {imports}; print([name for name in {unwanted} if name in sys.modules])"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"
