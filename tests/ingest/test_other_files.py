"""Test files and files to predict, which are cast to the training rows' columns."""

import polars as pl
import pytest

from labelgrove.errors import DataError
from labelgrove.ingest.dataset import Features
from labelgrove.ingest.options import ReadOptions
from labelgrove.ingest.read import read_batches, read_dataset, read_given_split

TRAIN = "id,size,shelf,note,tags\n1,2.5,a7,warm bread,m\n2,3,a7,cold soup,z\n3,1,12,warm soup,m\n"
OPTIONS = ReadOptions(labels="tags", text=["note"])
NEW = pl.DataFrame(
    {"extra": [[1], [2], [3]], "Note": ["hot", None, "tea"], "shelf": [12, 5, 12], "size": [1, 2, 3]}
)
NEW_TEXT = {
    "a.csv": "Note;tags;shelf;size\nhot;?;12;1,0\n;?;5;2\ntea;?;12;3\n",
    "a.jsonl": '{"note": "hot", "shelf": 12, "size": 1}\n{"shelf": 5, "size": 2}\n'
    '{"note": "tea", "shelf": "12", "size": 3}',
    "a.json": '{"note": ["hot", null, "tea"], "shelf": [12, 5, 12], "size": [1, 2, 3]}',
    "a.arff": "@relation r\n@attribute size real\n@attribute tags {0,1}\n@attribute shelf real\n"
    "@attribute note string\n@data\n1,?,12,hot\n2,?,5,?\n{0 3,2 12,3 tea}",
}


def test_a_test_file_is_matched_by_name_and_shapes_nothing(write, label_sets):
    train = write("train.csv", TRAIN)
    test = write("test.csv", 'tags,note,shelf,other,SIZE\n"a,z",hot tea,new,x,9\n')
    alone, both = read_dataset(train, "tags", text="note"), read_given_split(train, [test], OPTIONS)
    assert (both.train_rows, both.features.schema) == (3, alone.features.schema)
    assert both.feature_names == alone.feature_names == ["size", "shelf=12", "shelf=a7"]
    assert both.X.toarray().tolist() == [*alone.X.toarray().tolist(), [9, 0, 0]]
    assert label_sets(both) == [["m"], ["z"], ["m"], ["a", "z"]]
    assert both.features.ids.to_list() == ["1", "2", "3", None]


def test_arff_files_may_order_attributes_and_values_differently(write, label_sets):
    train = (
        "@relation 'r -C 2'\n@attribute a {0,1}\n@attribute b {0,1}\n@attribute f {p,q}\n@attribute x real\n"
    )
    test = "@relation 'r -C -3'\n@attribute x real\n@attribute f {q,p}\n"
    test += "@attribute c {0,1}\n@attribute b {1,0}\n@attribute a {0,1}\n"
    paths = write("1.arff", train + "@data\n1,0,p,5\n"), write("2.arff", test + "@data\n{0 6,2 1}\n")
    data = read_given_split(*paths, ReadOptions())
    assert (data.label_names, label_sets(data)) == (["a", "b", "c"], [["a"], ["b", "c"]])
    assert data.X.toarray().tolist() == [[0, 5], [1, 6]]


def test_categories_match_whatever_their_case(write):
    train = write("1.csv", "by,tags\nphone,a\nweb  form,b\nWeb form,b\nm,a\nM,b\n")
    data = read_given_split(
        train,
        write("2.csv", "by,tags\nPhone,a\nWEB FORM,a\nm,a\nfax,a\n"),
        ReadOptions(labels="tags", categorical=["by"]),
    )
    assert data.feature_names == ["by=M", "by=Web form", "by=m", "by=phone"]
    assert [row.nonzero()[0].tolist() for row in data.X.toarray()] == [
        [3],
        [1],
        [1],
        [2],
        [0],
        [3],
        [1],
        [2],
        [],
    ]


def test_libsvm_features_unseen_in_training_are_dropped(write, label_sets):
    data = read_given_split(write("1.txt", "5 1:2\n"), write("2.txt", "3 0:1 7:4\n"), ReadOptions())
    assert (data.X.toarray().tolist(), label_sets(data)) == ([[0, 2], [1, 0]], [["5"], ["3"]])


def test_several_training_files_need_the_same_columns(write):
    first = write("1.csv", "x,y,tags\n1,,a\n")
    assert read_dataset([first, write("2.csv", "tags,y,x,\nb,3,2,\n")], "tags").X.toarray().tolist() == [
        [1, 0],
        [2, 3],
    ]
    with pytest.raises(DataError, match=r"3\.csv has the column 'z'"):
        read_dataset([first, write("3.csv", "x,y,z,tags\n1,2,3,a\n")], "tags")


@pytest.mark.parametrize("name", [*NEW_TEXT, "a.parquet"])
@pytest.mark.parametrize(("batch_rows", "sizes"), [(1, [1, 1, 1]), (2, [2, 1])])
def test_batches_have_the_trained_types(write, tmp_path, name, batch_rows, sizes):
    schema = read_dataset(write("train.csv", TRAIN), "tags", text="note").features.schema
    if name in NEW_TEXT:
        write(name, NEW_TEXT[name])
    else:
        NEW.write_parquet(tmp_path / name)
    options = ReadOptions(labels="gone.xml", label_names="gone.txt", hierarchy="gone.csv")
    batches = list(read_batches(tmp_path / name, options, schema, batch_rows))
    assert [len(batch) for batch in batches] == sizes
    assert Features.concat(batches).frame().rows() == [(1, "12", "hot"), (2, "5", None), (3, "12", "tea")]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.tsv", "so, so\t?\tr9\n"),
        ("a.tsv", "so, so\tr9\n"),
        ("a.tsv", "so, so\n"),
        ("a.csv", 'text\n"so, so"\n'),
    ],
)
def test_rows_for_a_model_of_a_file_without_header(write, name, text):
    options = ReadOptions(labels="y", text=["text"], id="id", columns=["text", "y", "id"])
    train = write("train.tsv", "good\t1\tr1\nbad\t0\tr2\n")
    schema = read_given_split(train, train, options).features.schema
    (batch,) = read_batches(write(name, text), options, schema, 10)
    assert batch.strings["text"].to_list() == ["so, so"]
    assert (batch.ids is not None) == ("r9" in text)


def test_the_training_file_settles_the_decimal_mark(write):
    schema = read_dataset(write("train.csv", "x;tags\n1,5;a\n"), "tags").features.schema
    for text, value in (("x;z\n1.250;0", 1250), ("x,z\n1.250,0", 1.25), ("x;z\n1.25;0", 1.25)):
        assert next(read_batches(write("a.csv", text), OPTIONS, schema, 1)).numbers[0, 0] == value


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.csv", "size,note\n1,hot\n", "no column 'shelf', which the training rows have"),
        ("a.csv", "size,shelf,note\nbig,12,hot\n", "line 2, column 'size': 'big' is not a number"),
        ("a.txt", "1 0:1\n", "LIBSVM"),
    ],
)
def test_a_file_that_does_not_fit_the_model(write, name, text, message):
    schema = read_dataset(write("train.csv", TRAIN), "tags", text="note").features.schema
    with pytest.raises(DataError, match=message):
        list(read_batches(write(name, text), OPTIONS, schema, 10))
