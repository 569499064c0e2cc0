import datetime
from zipfile import ZipFile

import polars as pl
import pytest
import xlsxwriter

from labelgrove.errors import DataError
from labelgrove.ingest.read import read_dataset

FRAME = pl.DataFrame(
    {
        "id": [7, 8, 9],
        "vector": [[0.5, 1.0], [2.0, 0.0], None],
        "size": [{"w": 1}, {"w": 2}, {"w": 3}],
        "new": [True, False, None],
        "shelf": pl.Series(["a", "b", "a"], dtype=pl.Categorical),
        "day": [datetime.date(2031, 1, day) for day in (1, 1, 3)],
        "tags": [["x, y", "007"], [], None],
    }
)


@pytest.mark.parametrize("name", ["a[1].parquet", "a.jsonl"])
def test_lists_records_and_vectors(tmp_path, label_sets, name):
    (FRAME.write_parquet if name.endswith("parquet") else FRAME.write_ndjson)(tmp_path / name)
    data = read_dataset(tmp_path / name, "tags")
    assert label_sets(data) == [["007", "x, y"], [], []]
    assert data.feature_names == ["vector[0]", "vector[1]", "size.w", "new", "shelf=a", "shelf=b"]
    assert data.X.toarray().tolist() == [[0.5, 1, 1, 1, 1, 0], [2, 0, 2, 0, 0, 1], [0, 0, 3, 0, 1, 0]]
    assert data.features.ids.to_list() == ["7", "8", "9"]


@pytest.mark.parametrize(
    "text",
    [
        '[{"x": 1, "y": ["a"]}, {"x": 2, "y": ["b", "a"]}]',
        '{\n "count": 2,\n "items": [\n  {"x": 1, "y": ["a"]},\n  {"x": 2, "y": ["b", "a"]}\n ]\n}',
        '{"x": {"0": 1, "1": 2}, "y": {"0": ["a"], "1": ["b", "a"]}}',
        '{"p": {"x": 1, "y": ["a"]}, "q": {"x": 2, "y": ["b", "a"]}}',
        '{"x": [1, 2], "y": [["a"], ["b", "a"]]}',
        '{"columns": ["x", "y"], "index": [0, 1], "data": [[1, ["a"]], [2, ["b", "a"]]]}',
    ],
)
def test_a_table_in_one_json_value(write, label_sets, text):
    data = read_dataset(write("a.json", text), "y")
    assert (data.X.toarray().tolist(), label_sets(data)) == ([[1], [2]], [["a"], ["a", "b"]])


def test_a_workbook(tmp_path, label_sets):
    rows = [["Orders"], [], ["size", "new", "day", "note", "tags"]]
    rows += [[1.125, True, datetime.date(2031, 1, 2), 'a "hot",\ncup', "007, b"], [2, False, None, "cold", 7]]
    with xlsxwriter.Workbook(path := tmp_path / "a.xlsx", {"default_date_format": "d/m/yy"}) as book:
        book.add_worksheet("About").write(0, 0, "Made in spring")
        sheet = book.add_worksheet("Orders")
        for number, row in enumerate(rows):
            sheet.write_row(number, 1, row)
    with pytest.warns(UserWarning, match="left out line 1"), pytest.warns(UserWarning, match="only 'Orders'"):
        data = read_dataset(path, "tags", text="note", decimal=",")
    assert data.frame.rows() == [(1.125, 1, 'a "hot",\ncup'), (2, 0, "cold")]
    assert label_sets(data) == [["007", "b"], ["7"]]


def test_a_workbook_with_two_tables(tmp_path, label_sets):
    with xlsxwriter.Workbook(path := tmp_path / "a.xlsx") as book:
        for name in ("May", "June"):
            pl.DataFrame({"size": [1, 2], "tags": [name, "x"]}).write_excel(book, name)
    with pytest.raises(DataError, match=r"'May', 'June'\. Set `sheet`"):
        read_dataset(path, "tags")
    assert label_sets(read_dataset(path, "tags", sheet="june")) == [["June"], ["x"]]


def test_fasttext_lines(write, label_sets):
    data = read_dataset(write("a.train", "__label__a hot, tea\n\n__label__b cold __label__c#\n"), text="text")
    assert (data.frame["text"].to_list(), label_sets(data)) == (["hot, tea", "cold"], [["a"], ["b", "c#"]])


def test_numbered_labels_are_ordered_by_size(write):
    data = read_dataset(write("a.jsonl", '{"x": 1, "y": [10, 9]}\n\n{"y": [2], "x": NaN}\n'), "y")
    assert (data.label_names, data.frame["x"].to_list()) == (["2", "9", "10"], [1, None])


def test_lists_and_separated_tags_in_one_column(write, label_sets):
    data = read_dataset(
        write("a.jsonl", '{"x": 1, "y": ["a, b", "é"]}\n{"x": 2, "y": "c|d"}\n{"x": 3, "y": []}'), "y"
    )
    assert label_sets(data) == [["a, b", "é"], ["c", "d"], []]


def test_boolean_label_columns(write):
    data = read_dataset(
        write("a.jsonl", '{"x": 1, "a": true, "b": 0}\n{"x": 2, "a": 0, "b": true}'), ["a", "b"]
    )
    assert data.Y.toarray().tolist() == [[1, 0], [0, 1]]


def test_an_unreadable_column_can_be_ignored(tmp_path):
    path = tmp_path / "a.parquet"
    FRAME.with_columns(photo=pl.lit(b"\xff")).write_parquet(path)
    with pytest.raises(DataError, match=r"'photo'.*`ignore`"):
        read_dataset(path, "tags")
    assert read_dataset(path, "tags", ignore=["photo", "vector", "size"]).X.shape == (3, 3)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("bad.jsonl", '{"x": 1, "y": ["a"]}\n\n{"x": 2, "y": ["a', "line 3: not a JSON object"),
        ("bad.jsonl", '{"x": 1, "y": ["a"]}\n5\n', "line 2: not a JSON object"),
        ("bad.json", '[{"x": 1, "y": ["a"]}, 5]', "record 2: not a JSON object"),
        ("bad.json", '[\n{"x": 1, "y": ["a"]},\n{"x": 1 "y"', "line 3: not valid JSON"),
        ("bad.xlsx", "PK", "cannot be read as a workbook"),
        ("bad.jsonl", '{"x": [0.5], "y": "a"}\n{"x": [0.5, 1], "y": "a"}', "'x' differ in length"),
        ("bad.parquet", "PAR1 and no more", "cannot be read as Parquet"),
    ],
)
def test_a_broken_file_is_named(write, name, content, message):
    with pytest.raises(DataError, match=f"{name}.*{message}"):
        read_dataset(write(name, content), "y")


def test_an_open_document_sheet(tmp_path, label_sets):
    cell = '<table:table-cell office:value-type="string" office:string-value="{}"/>'
    rows = [("size", "tags"), ("1", "a,b"), ("2", "b")]
    table = "".join(f"<table:table-row>{''.join(map(cell.format, row))}</table:table-row>" for row in rows)
    with ZipFile(tmp_path / "a.ods", "w") as file:
        file.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        file.writestr("META-INF/manifest.xml", "<manifest/>")
        file.writestr("content.xml", f'<table:table table:name="s">{table}</table:table>')
    assert label_sets(read_dataset(tmp_path / "a.ods", "tags")) == [["a", "b"], ["b"]]
