import gzip

import arff
import numpy as np
import pytest
import scipy.sparse as sp

from labelgrove.errors import DataError
from labelgrove.ingest import limits, lines
from labelgrove.ingest.read import read_dataset

HEADER = """@relation 'loaves: -C 2'
@attribute rye {0,1}
@attribute seeded {1,0}
@attribute oven {stone,'cast iron','tin, lined'}
@attribute grams numeric
@attribute sliced {YES,NO}
@attribute crust {soft,hard}
@data
"""
DENSE = "1,0,stone,500,NO,soft\n0,1,'tin, lined',?,YES,hard\n0, 0, ?, 750.5, NO, hard\n"
SPARSE = "{0 1,1 0,3 500,4 NO}\n{2 'tin, lined',3 ?,5 hard}\n{5 hard, 1 0, 2 ?, 3 750.5, 4 NO}\n"
MIXED = "{0 1,1 0,3 500,4 NO}\n% a note\n\n0,1,'tin, lined',?,YES,hard\n0,0,?,750.5,NO,hard % burnt"


@pytest.mark.parametrize("piece", [1, lines.PIECE])
@pytest.mark.parametrize("rows", [DENSE, SPARSE, MIXED])
def test_dense_and_sparse_rows_mean_the_same(write, label_sets, monkeypatch, rows, piece):
    monkeypatch.setattr(lines, "PIECE", piece)
    data = read_dataset(write("a.arff", HEADER + rows))
    assert label_sets(data) == [["rye"], ["seeded"], []]
    assert data.feature_names == [
        "grams",
        "sliced",
        "crust",
        "oven=stone",
        "oven=cast iron",
        "oven=tin, lined",
    ]
    assert data.X.toarray().tolist() == [[500, 0, 0, 1, 0, 0], [0, 1, 1, 0, 0, 1], [750.5, 0, 1, 0, 0, 0]]
    assert np.isnan(data.features.numbers[1, 0])


@pytest.mark.parametrize("sparse", [False, True])
def test_reads_what_liac_arff_writes(write, sparse):
    rng = np.random.default_rng(0)
    X = np.round(rng.normal(size=(40, 7)) * (rng.random((40, 7)) < 0.3), 3)
    Y = (rng.random((40, 3)) < 0.3).astype(int)
    attributes = [(f"x {j}", "REAL") for j in range(7)] + [(f"y{j}", ["0", "1"]) for j in range(3)]
    rows = [[*x, *y] for x, y in zip(X.tolist(), Y.tolist(), strict=True)]
    if sparse:
        rows = [{j: value for j, value in enumerate(row) if value} for row in rows]
    text = arff.dumps({"relation": "r: -C -3", "attributes": attributes, "data": rows})
    data = read_dataset(write("a.arff.gz", gzip.compress(text.encode())))
    np.testing.assert_array_equal(data.X.toarray(), X.astype(np.float32))
    np.testing.assert_array_equal(data.Y.toarray(), Y)
    assert isinstance(data.Y, sp.csr_array)
    assert data.Y.indices.dtype == np.int32


def test_xml_wins_over_the_relation_and_gives_the_hierarchy(write):
    text = "@relation 'r -C 1'\n@attribute x real\n@attribute 'cook\\'s' {0,1}\n"
    text += "@attribute a\\b {0,1}\n@data\n3,0,1"
    xml = write("l.xml", '<labels><label name="a\\b"><label name="cook&apos;s"/></label></labels>')
    data = read_dataset(write("a.arff", text), xml)
    assert (data.label_names, data.Y.toarray().tolist()) == (["cook's", "a\\b"], [[0, 1]])
    assert data.hierarchy == {"cook's": "a\\b"}


def test_words_called_id_stay_features_and_strings_become_text(write):
    header = "@relation 'r -C 1'\n@attribute y {0,1}\n@attribute id {0,1}\n@attribute note string\n"
    rows = "1,0,'the loaf did not rise'\n0,1,'too much salt in it'\n1,0,'a fine even crumb'\n"
    data = read_dataset(write("a.arff", f"{header}@data\n{rows}"))
    assert (data.feature_names, data.features.schema.texts, data.features.ids) == (["id"], ["note"], None)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (HEADER + DENSE + "1,0,stone", "line 12: 3 values where the header declares 6"),
        (HEADER + "{0 1,3 5", "line 9: the row is malformed"),
        (HEADER + "{0 1,6 1}", "line 9: index 6 is past"),
        (HEADER + "{3 1,3 2}", "line 9: index 3 occurs twice"),
        (HEADER + "{3 1}, {2}", "line 9: the row has a weight"),
        (HEADER + "{3 heavy}", "line 9, attribute 'grams': 'heavy' is not a finite number"),
        (HEADER + "{3 1e99}", "'1e99' is not a finite number"),
        (HEADER + "{2 clay}", "attribute 'oven': 'clay' is not one of 'stone'"),
        (HEADER + "{3 1}\n{1 ?}", r"line 10, column 'seeded': the label is unknown \(\?\)"),
        (HEADER.replace("-C 2", "-C 3") + DENSE, "label 'oven' is declared with the values"),
        (HEADER.replace("-C 2", "-C 9") + DENSE, "only 6 attributes"),
        (HEADER.replace(": -C 2", "") + DENSE, "does not say which columns are labels"),
        (HEADER.replace("crust", "rye") + DENSE, "line 7: attribute 'rye' is declared twice"),
        (HEADER.replace("numeric", "relational"), "line 5: attribute 'grams' is malformed"),
        (HEADER.replace("hard}", "a,b,c,d,e,f,g,h,i,j,k,l" * 9), "line 7"),
        (HEADER.replace("@data\n", ""), "no @data line"),
        (HEADER, "has no rows"),
    ],
)
def test_a_broken_file_is_named_with_its_line(write, text, message):
    with pytest.raises(DataError, match=f"bad.arff.*{message}"):
        read_dataset(write("bad.arff", text))


@pytest.mark.parametrize(
    "xml", ["<labels><label name='rye'/>", "<labels/>", "<a><label name='r'/><label name='r'/></a>"]
)
def test_a_broken_xml_is_named(write, xml):
    with pytest.raises(DataError, match=r"bad\.xml"):
        read_dataset(write("a.arff", HEADER + DENSE), write("bad.xml", xml))


def test_values_that_sparse_rows_imply_are_limited(write, monkeypatch):
    monkeypatch.setitem(limits.LIMITS, "implied values", 20)
    with pytest.raises(DataError, match="30 implied values is past the limit of 20"):
        read_dataset(write("a.arff", HEADER + "{}\n" * 10))


def test_rows_as_loose_as_weka_takes_them(write, label_sets):
    header = "@relation r\n@attribute s string % it's free\n@attribute n integer [0,9]\n"
    header += "@attribute y {0 1}\n@data\n"
    rows = "'a, 5% b'\t1\t1\nc 2 0, % isn't sure\n{0 d 1\t3, 2 1,} % 'x'\n"
    data = read_dataset(write("a.arff", header + rows), ["y"], text="s")
    assert (data.frame["s"].to_list(), data.X.toarray().tolist()) == (["a, 5% b", "c", "d"], [[1], [2], [3]])
    assert label_sets(data) == [["y"], [], ["y"]]


@pytest.mark.parametrize(
    ("pattern", "days"), [("yyyyMMdd", "20310201 20310102"), ("MM/dd/yyyy", "02/01/2031 01/02/2031")]
)
def test_a_declared_date_is_no_feature_and_is_read_by_its_pattern(write, pattern, days):
    header = f'@relation r\n@attribute d date "{pattern}"\n@attribute x real\n@attribute y {{0,1}}\n@data\n'
    path = write("a.arff", header + "".join(f"{day},1,1\n" for day in days.split()))
    assert read_dataset(path, ["y"]).feature_names == ["x"]
    assert read_dataset(path, ["y"], time="d").times.tolist() == [1, 0]
