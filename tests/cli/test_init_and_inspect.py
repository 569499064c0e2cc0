import subprocess
import sys
from dataclasses import fields
from pathlib import Path

import pytest
import yaml
from taggers import orders

from labelgrove.cli.arguments import LAYOUT, ROLES
from labelgrove.ingest.options import ReadOptions
from labelgrove.schedule.loading import load_config

ORDERS = {"orders.csv": orders().write_csv()}


def config(path="config.yaml"):
    return load_config(yaml.safe_load(Path(path).read_bytes()), {"datasets": [], "methods": []})


def test_init_writes_a_valid_config_and_says_what_it_guessed(command):
    said = command("init", "orders.csv", "--text", "note", "--metric", "precision_at_k", files=ORDERS)
    [dataset], tagger = config().datasets, config().tagger
    assert (dataset.path, dataset.labels, dataset.id, dataset.text) == ("orders.csv", "tags", "id", ["note"])
    assert (dataset.terms, tagger.metric) == (["words", "pairs", "characters"], "precision_at_5")
    assert "texts are short" in said
    methods = yaml.safe_load(Path("config.yaml").read_bytes())["methods"]
    assert [method.get("threshold") for method in methods] == [None, "global", "global", "global"]
    assert {method["metric"] for method in methods} == {"precision_at_k"}
    assert "40 rows and 4 labels" in said


def test_init_keeps_odd_names_and_finds_files_from_the_config(command):
    content = 'no\t"a: #b\nc"\n0,1\t2.5\n1\t3.5\n'
    files = {"1.tsv": content, "test.tsv": content, "names.txt": "x\ny\n"}
    words = [
        "--labels",
        "no",
        "--label-names",
        "names.txt",
        "--categorical",
        "a: #b\nc",
        "--separator",
        "tab",
    ]
    said = command("init", "1.tsv", "--test", "test.tsv", *words, "-o", "my run/config.yaml", files=files)
    [dataset] = config("my run/config.yaml").datasets
    assert dataset.all_files() == ["../1.tsv", "../test.tsv", "../names.txt"]
    assert (dataset.name, dataset.labels, dataset.categorical) == ("1", "no", ["a: #b\nc"])
    assert "--configfile 'my run/config.yaml'" in said


def test_many_labels_get_the_methods_that_scale(command):
    content = "size,tags\n" + "".join(f"{row % 7},t{row}\n" for row in range(2001))
    command("init", "a.csv", "--test", "b.csv", files={"a.csv": content, "b.csv": content})
    assert ([method.name for method in config().methods], config().tagger.method) == (
        ["auto", "homer"],
        "auto",
    )


def test_init_replaces_a_config_only_when_forced(command):
    assert "--force" in command("init", "orders.csv", files=ORDERS | {"config.yaml": "mine"}, status=1)
    assert Path("config.yaml").read_text() == "mine"
    command("init", "orders.csv", "--force")
    assert config().datasets[0].name == "orders"


@pytest.mark.parametrize(
    ("content", "words", "message"),
    [
        ("", [], "a.csv is empty"),
        ("size,tags\n", [], "a.csv has no rows"),
        ("size,tags\n1.5,x\n", [], "has one row"),
        ("x,y\n1.5,2\n3,4\n", [], "Set --labels"),
        ("size,tags\n1,x\n5,y\n", ["--labels", "tag"], "which --labels names. Did you mean 'tags'?"),
        ('size,tags\n"1,250",x\n5,y\n', [], "Set --decimal"),
        ("size,tags\n1,x\n5,y\n", ["--test", "b.csv"], "b.csv does not exist"),
        ("size,tags\n1,x\n5,y\n", ["--test", "a.csv"], "also the test file"),
    ],
)
def test_init_refuses_bad_input(command, content, words, message):
    assert message in command("init", "a.csv", *words, files={"a.csv": content}, status=1)
    assert not Path("config.yaml").exists()


@pytest.mark.parametrize("name", ["init", "inspect"])
def test_a_row_that_is_left_out_is_reported_once(command, name):
    said = command(name, "a.csv", files={"a.csv": "item,size,tags\np,1,x\nq,2,y\np,4,x\nTotal,7,\n"})
    assert said.count("a.csv: left out line 5, as a row of totals.") == 1


def inspected(command, content):
    said = command("inspect", "a.csv", files={"a.csv": content})
    return {line[:21].strip(): line[21:] for line in said.split("\n")}


def test_inspect(command):
    shown = inspected(command, 'id,size,tags\n1,3,"x,y"\n2,3,x\n3,3,x\n4,,\n')
    expected = {
        "rows": "4",
        "features": "1 (number: 1)",
        "unused columns": "1 (id: id)",
        "missing values": "1",
        "labels": "2 (x: 3, y: 1)",
        "rare labels": "2 with fewer than 5 rows (y: 1, x: 3)",
        "cardinality": "1.000 labels per row",
        "density": "0.5",
        "distinct label sets": "3",
        "rows with no label": "1",
        # Equal rows are natural with so few values, so they are no copies.
        "duplicate rows": "0, of which 0 have other labels",
    }
    assert {name: shown[name] for name in expected} == expected


def test_inspect_counts_the_rows_that_share_a_fold(command):
    rows = "".join(f"table {row} wants more tea,{'xy'[row % 2]}\n" for row in range(30))
    shown = inspected(command, f"text,tags\n{rows}TABLE 0 wants more tea,x\ntable 1  wants more tea,x\n")
    assert shown["duplicate rows"] == "2, of which 1 have other labels"


@pytest.mark.parametrize("words", ["train", "init", "inspect a.csv --cores 2", "predict m a.csv -k 0"])
def test_wrong_usage(command, words):
    assert "usage: labelgrove" in command(*words.split(), status=2)


@pytest.mark.parametrize("name", ["init", "inspect", "run", "predict", "clean"])
def test_help(command, name):
    assert command(name, "--help").startswith(f"usage: labelgrove {name}")


def test_each_reading_option_has_a_flag():
    assert set(ROLES | LAYOUT) == {field.name for field in fields(ReadOptions)}


def test_help_loads_no_library():
    code = "import sys, labelgrove.cli.main; print({'numpy', 'polars', 'yaml'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
