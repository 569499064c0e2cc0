import gzip

import pytest

from labelgrove.errors import ConfigError, DataError
from labelgrove.ingest.read import read_dataset

CLEAN = 'price,stock,tags\n1250.5,1,"NA,007"\n-0.25,0,\n3,1,green tea\n'
SAVED = {
    "clean": CLEAN,
    "windows": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "old mac": CLEAN.replace("\n", "\r"),
    "semicolons": "price;stock;tags\n1.250,5;1;NA,007\n-0,25;0;\n3;1;green tea\n",
    "tabs": "price\tstock\ttags\n1,250.5\t1\tNA|007\n-0.25\t0\t\n3\t1\tgreen tea",
    "title": "Shop list, spring\n,,\n" + CLEAN,
    "separator line": "sep=,\n" + CLEAN,
    "blank rows": CLEAN.replace("\n-", "\n\n,,\n-") + ",,\n\n",
    "header case": CLEAN.replace("tags", " TAGS "),
    "spaces": 'price, stock, tags\n 1250.5 , 1, " NA , 007,NA"\n-0.25,0, \n3,1,green\u00a0tea\n',
    "words": 'price,stock,tags\n"$1,250.50",TRUE,NA;007\n(0.25),no,\n300%,Yes,green tea\n',
    "printed lists": "price,stock,tags\n1250.5,1,\"['NA', '007']\"\n-0.25,0,[]\n3,1,['green tea']\n",
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "repeated header": CLEAN.replace("\n3", "\nprice,stock,tags\n3"),
    "totals": CLEAN + "Total,2,\n",
    "pandas index": ',price,stock,tags\n0,1250.5,1,"NA,007"\n1,-0.25,0,\n2,3,1,green tea\n',
}


@pytest.mark.filterwarnings("ignore:.*left out line")
@pytest.mark.parametrize("form", SAVED)
def test_every_way_of_saving_gives_the_clean_result(write, label_sets, form):
    data = read_dataset(write("a.csv", SAVED[form]), "tags")
    assert data.feature_names == ["price", "stock"]
    assert data.X.toarray().tolist() == [[1250.5, 1], [-0.25, 0], [3, 1]]
    assert data.label_names == ["007", "NA", "green tea"]
    assert label_sets(data) == [["007", "NA"], [], ["green tea"]]
    assert data.declared_labels == 0


@pytest.mark.parametrize(
    ("yes", "no"), [("1", "0"), ("TRUE", "False"), ("yes", "N"), ("1,0", "0,0"), ("x", "")]
)
def test_label_columns_in_any_spelling(write, yes, no):
    text = f"Hot;size;Iced Tea\n{yes};1;{no}\n{no};2;{yes}\n{yes};3;{yes}\n"
    data = read_dataset(write("a.csv", text), ["iced tea", "hot"])
    assert (data.label_names, data.declared_labels) == (["iced tea", "hot"], 2)
    assert data.Y.toarray().tolist() == [[0, 1], [1, 0], [1, 1]]


def test_columns_get_their_kinds(write):
    rows = [
        f"K{i}x,{i + 50},2031-01-1{i},cup number {i} was cold,{'NA' if i % 2 else 'EU'},{i},t"
        for i in range(9)
    ]
    rows[0] = rows[0].replace(",0,t", ",n/a,t")
    path = write("a.csv", "\n".join(["code,order_id,day,note,region,size,tags", *rows]))
    data = read_dataset(path, "tags")
    schema = data.features.schema
    assert (schema.id, schema.texts, schema.skipped) == (
        "order_id",
        ["note"],
        {"code": "row id", "day": "date"},
    )
    assert data.feature_names == ["size", "region=EU", "region=NA"]
    assert data.frame["size"].to_list() == [None, *range(1, 9)]
    stated = read_dataset(path, "tags", id="code", ignore=["note", "order_id"], categorical="size")
    assert stated.features.ids[3] == "K3x"
    assert (stated.features.schema.numbers, list(stated.features.schema.categories)) == (
        [],
        ["region", "size"],
    )


@pytest.mark.parametrize(
    ("rows", "step", "features"), [(60, 1, ["x"]), (60, 2, ["n", "x"]), (9, 1, ["n", "x"])]
)
def test_a_first_column_that_counts_the_rows_is_an_id(write, rows, step, features):
    text = "n,x,tags\n" + "".join(f"{500 + step * row},{row},t{row % 2}\n" for row in range(rows))
    assert read_dataset(write("a.csv", text), "tags").feature_names == features


@pytest.mark.parametrize(
    ("form", "message"),
    [
        ("title", "line 1, above the header"),
        ("repeated header", "line 4, where"),
        ("totals", "line 5, as a row"),
    ],
)
def test_a_row_that_is_left_out_is_named(write, form, message):
    with pytest.warns(UserWarning, match=f"a.csv: left out {message}"):
        read_dataset(write("a.csv", SAVED[form]), "tags")


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("tags", ["011", "345", "abc"])
def test_a_last_row_that_only_looks_like_totals_is_kept(write, label_sets, tags):
    text = "text,tags\n" + "".join(f"word {tag},{tag}\n" for tag in tags) + "sum,2\n"
    assert label_sets(read_dataset(write("a.csv", text), "tags"))[3:] == [["2"]]


def test_yes_or_none_is_a_category_and_not_a_number_with_gaps(write):
    data = read_dataset(write("a.csv", "milk,tags\nyes,a\nnone,b\nyes,a\n"), "tags")
    assert data.feature_names == ["milk=none", "milk=yes"]


def test_no_header_and_numbered_labels(write, label_sets):
    path = write("a.tsv.gz", gzip.compress(b'"a ""fine"" cup\nindeed"\t0,2\tr1\nweak, cold\t2\tr2\n'))
    names = write("names.txt", "joy\nfear\ncalm\n\n")
    data = read_dataset(path, "mood", columns=["text", "mood", "id"], text=["text"], label_names=names)
    assert (data.label_names, data.declared_labels) == (["joy", "fear", "calm"], 3)
    assert label_sets(data) == [["calm", "joy"], ["calm"]]
    assert data.frame.rows() == [("r1", 'a "fine" cup\nindeed'), ("r2", "weak, cold")]
    with pytest.raises(DataError, match=r"a\.tsv\.gz, line 1, column 'mood': '2' is not in"):
        read_dataset(path, "mood", columns=["text", "mood", "id"], label_names=write("few.txt", "joy\nfear"))


@pytest.mark.parametrize(
    ("content", "setting", "value", "first"),
    [
        ('x,tags\n"1,250",a\n', "decimal", ",", 1.25),
        ('x,tags\n"1,250",a\n', "decimal", ".", 1250),
        ('x,tags\n7,"a, b|c"\n', "tag_separator", "|", 7),
        ("x,tags\n7,thé\n".encode("cp1252"), "encoding", "cp1252", 7),
        ("x,tags\n7,thé\n".encode("utf-16"), "encoding", "utf-16", 7),
        ('x,tags\n7,"a" b\n', "quote", "", 7),
        ("7,a\n8,b\n", "columns", ["x", "tags"], 7),
    ],
)
def test_an_ambiguous_file_names_the_setting_that_settles_it(write, content, setting, value, first):
    path = write("a.csv", content)
    with pytest.raises(DataError, match=f"`{setting}`"):
        read_dataset(path, "tags")
    assert read_dataset(path, "tags", **{setting: value}).X[0, 0] == first


@pytest.mark.parametrize(
    ("text", "labels", "message"),
    [
        ('x,y\n1,"a\nb"\n2\n', "y", "line 4: 1 fields where there are 2 columns"),
        ("x,y\n1,a\n2,b\n3,a,b\n", "y", "line 4: 3 fields"),
        ('x,y\n1,a\n2,"b\n3,c\n', "y", "line 3: a quoted field is not closed"),
        ("x,y\n1,a\n2,a\n3 kg,a\n", "y", "line 4, column 'x': '3 kg' is not a number"),
        ("x,y\n1,a\ninf,a\n", "y", "line 3, column 'x': inf is too large"),
        ("x;z;y\n1,5;2.5;a\n", "y", "decimal comma.*decimal point"),
        ("x,y\n1,0\n2,2\n", ["y"], "line 3, column 'y': '2' is not 0 or 1"),
        ("x,y\n1,0\n2,\n", ["y"], "line 3, column 'y': the label is empty"),
        ("x,y\n1,a\n2,?\n", "y", "line 3, column 'y': the labels are unknown"),
        ("x,tags\n1,a\n", "tag", "no column 'tag'.*Did you mean 'tags'"),
        ("x,x,y\n1,2,a\n", "y", "two columns are called 'x'"),
        ("x,y\n1,\n", "y", "no row has a label"),
        ("id,y\n1,a\n2,b\n", "y", "no feature column"),
        ("x,y\n", "y", "has no rows"),
        ("", "y", "is empty"),
    ],
)
def test_a_broken_file_is_named_with_its_line(write, text, labels, message):
    with pytest.raises(DataError, match=f"bad.csv.*{message}"):
        read_dataset(write("bad.csv", text), labels)


def test_files_that_cannot_be_opened(write, tmp_path):
    cut = write("cut.csv.gz", gzip.compress(CLEAN.encode())[:-12])
    for path in (cut, tmp_path / "absent.csv", write("a.xlsx", "PK"), tmp_path):
        with pytest.raises(DataError, match=path.name):
            read_dataset(path, "tags")


@pytest.mark.parametrize(
    "option", [{"txt": "a"}, {"separator": "::"}, {"encoding": "runes"}, {"terms": "rhymes"}]
)
def test_a_wrong_option_is_named(write, option):
    with pytest.raises(ConfigError, match=next(iter(option))):
        read_dataset(write("a.csv", CLEAN), "tags", **option)


def test_a_hierarchy_table(write):
    path = write("a.csv", CLEAN)
    table = write("tree.csv", "Parent,Child\ntea,green tea\ndrinks,tea\n,drinks\n")
    assert read_dataset(path, "tags", hierarchy=table).hierarchy == {"green tea": "tea", "tea": "drinks"}
    for rows, message in (("a,b\nb,c\nc,b", "its own ancestor"), ("a,b\na,c", "already has the parent 'b'")):
        with pytest.raises(DataError, match=message):
            read_dataset(path, "tags", hierarchy=write("tree.csv", "child,parent\n" + rows))
