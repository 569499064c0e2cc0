import csv
import gzip
import io
import json
import sys
from pathlib import Path

import polars as pl
import pytest
from taggers import VERSION_1, fit_on_orders, fit_tagger, orders

import labelgrove as lg
from labelgrove.tagger import tagger

MODEL = VERSION_1 / "homer.lgm"
NEW = "id,note,price\n007,dark beans,2.5\nNA,hot broth and sweet icing,4.5\n"


def rows(text):
    return list(csv.reader(io.StringIO(text)))


@pytest.fixture
def predict(command):
    def run(content, *words, name="new.csv", model=MODEL, status=0):
        return command("predict", model, name, *words, files={name: content}, status=status)

    return run


@pytest.fixture
def one_column_model(tmp_path):
    lg.save_model(fit_on_orders(lg.HOMER(), orders().drop("id", "price")), path := tmp_path / "notes.lgm")
    return path


def test_every_format_has_the_same_tags(predict, monkeypatch):
    monkeypatch.setattr(tagger, "BATCH_ROWS", 1)
    for name in ("tags.csv", "tags.jsonl", "tags.parquet"):
        assert predict(NEW, "-o", name) == ""
    table = pl.read_parquet("tags.parquet")
    assert table["id"].to_list() == ["007", "NA"]
    assert table["labels"].list.sort().to_list() == [["coffee"], ["cake", "soup"]]
    assert pl.read_ndjson("tags.jsonl").equals(table)
    assert (
        rows(predict(NEW))
        == rows(Path("tags.csv").read_text())
        == [
            table.columns,
            *(
                [key, ",".join(labels), ",".join(str(round(s, 4)) for s in scores)]
                for key, labels, scores in table.rows()
            ),
        ]
    )


@pytest.mark.parametrize(("k", "count"), [(1, 1), (3, 3), (10**12, 4)])
def test_top_k_is_best_first(predict, k, count):
    first = json.loads(predict(NEW, "-k", k, "--format", "jsonl").splitlines()[0])
    assert (first["labels"][0], len(first["labels"])) == ("coffee", count)
    assert first["scores"] == sorted(first["scores"], reverse=True)


TABLE = pl.read_csv(NEW.encode(), schema_overrides={"id": pl.String})


def parquet(frame):
    frame.write_parquet(content := io.BytesIO())
    return content.getvalue()


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        (
            "a.csv",
            "\ufeffPrice;tags; NOTE ;ID\r\n2,5;?;dark beans;007\r\n;;;\r\n"
            "4,5;?;hot broth and sweet icing;NA\r\n",
            [],
        ),
        ("a.tsv.gz", gzip.compress(NEW.replace(",", "\t").encode(), mtime=0), []),
        ("a.jsonl", TABLE.write_ndjson(), []),
        ("a.parquet", parquet(TABLE), []),
        ("a.data", TABLE.write_ndjson(), ["--input-format", "jsonl"]),
        ("a.csv", NEW.encode("utf-16"), ["--encoding", "utf-16"]),
        (
            "a.txt",
            NEW.replace(",", "\t").partition("\n")[2],
            ["--columns", *TABLE.columns, "--separator", "tab"],
        ),
    ],
    ids=range(7),
)
def test_another_layout_gives_the_same_tags(predict, name, content, words):
    assert predict(content, *words, name=name) == predict(NEW)


def test_the_training_layout_does_not_bind_new_files(predict, tmp_path):
    orders().write_csv(
        path := tmp_path / "orders.csv", separator=";", decimal_comma=True, include_header=False
    )
    layout = {"columns": orders().columns, "separator": ";", "decimal": ",", "encoding": "cp1252"}
    lg.save_model(fit_tagger(lg.HOMER(k=2), path, labels="tags", **layout), "other.lgm")
    assert rows(predict(NEW.replace("NA", "é"), model="other.lgm"))[2][0] == "é"
    assert rows(predict("o1;dark beans;2,5\n", model="other.lgm"))[1][:2] == ["o1", "coffee"]


def test_a_comma_in_a_bare_line_of_text_starts_no_id(predict, tmp_path):
    orders().select("note", "tags", "id").write_csv(
        path := tmp_path / "a.tsv", separator="\t", include_header=False
    )
    options = {"columns": ["note", "tags", "id"], "labels": "tags", "text": ["note"], "id": "id"}
    lg.save_model(fit_tagger(lg.HOMER(), path, **options), "bare.lgm")
    assert rows(predict("please, dark beans\n", name="a.txt", model="bare.lgm"))[1][:2] == ["1", "coffee"]
    assert rows(predict("dark beans,k7\n", name="a.txt", model="bare.lgm"))[1][:2] == ["k7", "coffee"]


def test_unknown_labels_in_arff(command, reference_data):
    folder = reference_data / "data/meka"
    lg.save_model(fit_tagger(lg.HOMER(), folder / "Music.arff"), "music.lgm")
    path = folder / "Music_missing_classes.arff"
    lines = [line for line in path.read_text().splitlines() if line.startswith("?")]
    assert len(rows(command("predict", "music.lgm", path))) == len(lines) + 1 > 1


@pytest.mark.parametrize("blank", ["", '""', "  "])
def test_without_ids_a_blank_row_keeps_its_place(predict, one_column_model, blank):
    found = rows(predict(f"note\ndark beans\n{blank}\nnote\nhot broth\n\n", model=one_column_model))
    assert [row[0] for row in found] == ["row", "1", "2", "3", "4"]
    assert (found[1][1], found[4][1]) == ("coffee", "soup")


def test_among_several_columns_an_empty_line_is_no_row(predict):
    found = rows(predict("note,price\n\ndark beans,2\n\n,\nhot broth,2\n,\n"))
    assert [found[1][:2], found[-1][:2]] == [["1", "coffee"], ["3", "soup"]]


def test_new_rows_may_bring_their_own_ids(predict, one_column_model):
    content = "key,ID,note\nk,7,dark beans\n"
    assert [row[0] for row in rows(predict(content, model=one_column_model))] == ["id", "7"]
    assert [row[0] for row in rows(predict(content, "--id", "key", model=one_column_model))] == ["key", "k"]


def test_a_file_without_rows_gives_a_table_without_rows(predict):
    assert predict("id,note,price\n") == "id,labels,scores\n"
    predict("", "-o", "tags.parquet", name="new.jsonl")
    assert pl.read_parquet("tags.parquet").shape == (0, 3)


def test_names_stay_as_typed_and_run_in_no_spreadsheet(predict):
    names = ["=1+1", "a,b", "007", "NA"]
    lg.save_model(fit_on_orders(lg.HOMER(), orders(names)), "odd.lgm")
    content = "id,note,price\n=A1,green leaves,2\n-5,dark beans,2\n@x,sweet icing,2\n,hot broth,2\n"
    found = [row[:2] for row in rows(predict(content, model="odd.lgm"))[1:]]
    assert found == [["'=A1", "'=1+1"], ["-5", "a,b"], ["'@x", "007"], ["", "NA"]]
    assert sorted(rows(predict(content, "-k", 4, model="odd.lgm"))[2][1].split("|")) == sorted(names)
    exact = pl.read_ndjson(predict(content, "--format", "jsonl", model="odd.lgm").encode())
    assert (exact["id"][0], exact["labels"].list.first().to_list()) == ("=A1", names)


@pytest.mark.parametrize(
    ("content", "words", "message"),
    [
        ("", [], "new.csv is empty"),
        ("id,notes,price\n1,tea,2\n", [], "no column 'note'"),
        (NEW + "3,tea,cheap\n", [], "line 4, column 'price'"),
        (NEW.replace("NA", "é").encode("cp1252"), [], "set --encoding"),
        (NEW, ["--id", "key"], "no column 'key', which --id names"),
        (NEW, ["--separator", "::"], "--separator is '::'"),
        (NEW, ["-o", "new.csv"], "which is an input"),
        (NEW, ["-o", "tags.xlsx"], "give --format"),
        (NEW, ["-o", ".", "--format", "csv"], "is a folder"),
    ],
)
def test_bad_input_gets_one_line_and_no_output(predict, monkeypatch, content, words, message):
    monkeypatch.setattr(tagger, "BATCH_ROWS", 1)
    error = predict(content, "-o", "tags.csv", *words, status=1)
    assert message in error
    assert error.count("\n") == 1
    assert [path.name for path in Path().iterdir()] == ["new.csv"]


def test_what_is_no_tagger_is_refused(predict):
    lg.save_model(lg.HOMER().fit([[0], [1]], [[0, 1], [1, 0]]), "bare.lgm")
    for model, message in {
        "bare.lgm": "for matrices",
        "new.csv": "not a labelgrove",
        "x": "no model",
    }.items():
        assert message in predict(NEW, model=model, status=1)


def test_a_terminal_shows_progress(predict, monkeypatch):
    terminal = type("Terminal", (io.StringIO,), {"isatty": lambda self: True})()
    monkeypatch.setattr(sys, "stderr", terminal)
    predict(NEW)
    assert "Tagged: 2 rows" in terminal.getvalue()


def test_a_new_file_is_not_decoded_as_the_training_file_was(tmp_path):
    rows = "note,tags\n" + "café crème,hot\nthé glacé,cold\n" * 10
    (train := tmp_path / "old.csv").write_text(rows, encoding="cp1252")
    (new := tmp_path / "new.csv").write_text("id,note\né,thé glacé\n", encoding="utf-8")
    model = fit_tagger(lg.BinaryRelevance(), train, labels="tags", text=["note"], encoding="cp1252")
    assert next(model.tag_file(new)).row(0)[:2] == ("é", ["cold"])
