"""Labels as other programs export them, read with the options that `init` guesses."""

import json
import random

import numpy as np
import polars as pl
import pytest

from labelgrove.errors import DataError
from labelgrove.ingest.guess import guess_options
from labelgrove.ingest.read import read_dataset, read_given_split

NAMES = ["cake", "jam", "soup", "tea"]
SETS = [[0], [1], [2], [3], [0, 1], [1, 3], [0, 2, 3], [2, 3], [1], [0, 3], [1, 2], [0, 1, 2]]
TAGS = [[NAMES[j] for j in ids] for ids in SETS]
TEXTS = [f"table {row} asked for the usual again" for row in range(len(SETS))]


def hot(tags):
    return [int(name in tags) for name in NAMES]


def guessed(path, **given):
    return read_dataset(path, **vars(guess_options(path, **given)[0]))


def as_csv(write, cells, name="tags"):
    return write("a.csv", pl.DataFrame({"text": TEXTS[: len(cells)], name: cells}).write_csv())


def as_jsonl(write, rows):
    return write(
        "a.jsonl", "\n".join(json.dumps({"text": x} | row) for x, row in zip(TEXTS, rows, strict=True))
    )


PRINTED = {
    "angles": lambda tags: "".join(f"<{tag}>" for tag in tags),
    "escaped angles": lambda tags: "".join(f"&lt;{tag}&gt;" for tag in tags),
    "bars around": lambda tags: f"|{'|'.join(tags)}|",
    "hashes": "#".join,
    "hashtags": lambda tags: " ".join(f"#{tag}" for tag in tags),
    "spaces": " ".join,
    "slashes": " / ".join,
    "colons": "::".join,
    "sharepoint": ";#".join,
    "json twice": lambda tags: json.dumps(json.dumps(tags)),
    "tuple": lambda tags: str(tuple(tags)),
    "set": lambda tags: str(set(tags)),
    "frozen set": lambda tags: str(frozenset(tags)),
    "numpy": lambda tags: str(np.array(tags)),
    "numpy repr": lambda tags: repr(np.array(tags, dtype=object)),
    "numpy scalars": lambda tags: str(list(np.array(tags))),
    "r": lambda tags: f"c({json.dumps(tags)[1:-1]})" if len(tags) > 1 else tags[0],
    "postgres": lambda tags: "{" + ",".join(tags) + ",NULL}",
    "java": lambda tags: f"[{', '.join(tags)}]",
    "quoted": lambda tags: str(tags)[1:-1],
    "brackets each": lambda tags: "".join(f"[{tag}]" for tag in tags),
    "fasttext": lambda tags: " ".join(f"__label__{tag}" for tag in tags),
    "choices": lambda tags: json.dumps({"choices": tags}) if len(tags) > 1 else tags[0],
    "records": lambda tags: str([{"id": 1, "name": tag, "new": None} for tag in tags]),
    "flags": lambda tags: str({name: name in tags for name in NAMES}),
}


@pytest.mark.parametrize("form", PRINTED)
def test_tags_printed_into_a_cell(write, label_sets, form):
    assert label_sets(guessed(as_csv(write, list(map(PRINTED[form], TAGS)), "topics"))) == TAGS


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (['{tea,"jam, red"}', "{}", "{it's}"], [["jam, red", "tea"], [], ["it's"]]),
        (["[\"it's\" 'a b']", "nan", "['x, y']"], [["a b", "it's"], [], ["x, y"]]),
        (
            ["Fruit (figs, pears), Tea", "Tea", '"Salt, fine", Tea'],
            [["Fruit (figs, pears)", "Tea"], ["Tea"], ["Salt, fine", "Tea"]],
        ),
        (['{"choices": ["a, b", "c"]}', "a, b", "c"], [["a, b", "c"], ["a, b"], ["c"]]),
        (["c#,f#", '12" vinyl', "'90s,:),<18"], [["c#", "f#"], ['12" vinyl'], ["'90s", ":)", "<18"]]),
        (["(none listed)", "a|b", "a"], [["(none listed)"], ["a", "b"], ["a"]]),
        (["green tea", "black tea", "tea"], [["green tea"], ["black tea"], ["tea"]]),
        (["[0 1]", "[1]", "[0]"], [["0", "1"], ["1"], ["0"]]),
        (["Arts, crafts, Tea", "Arts, crafts"] * 3, [["Arts, crafts", "Tea"], ["Arts, crafts"]] * 3),
        (["Arts, crafts", "Tea, crafts"] * 5, [["Arts", "crafts"], ["Tea", "crafts"]] * 5),
        (["c#,r", "c", "r", "c#"], [["c#", "r"], ["c"], ["r"], ["c#"]]),
        (["c# r", "c", "r", "c#"], [["c#", "r"], ["c"], ["r"], ["c#"]]),
        (["[wip]", "<br>", "docs"], [["[wip]"], ["<br>"], ["docs"]]),
        (["[wip],[bug]", "[wip]", ":(,:)"], [["[bug]", "[wip]"], ["[wip]"], [":(", ":)"]]),
        (["TCP/IP", "TCP", "IP", "C#7"], [["TCP/IP"], ["TCP"], ["IP"], ["C#7"]]),
        (["TEA#PRICE;JAM#TASTE", "TEA#TASTE"], [["JAM#TASTE", "TEA#PRICE"], ["TEA#TASTE"]]),
        (['["a, b", "c"]', "a, b"], [["a, b", "c"], ["a, b"]]),
        (["['a', nan]", "[nan]", "['b' None]"], [["a"], [], ["b"]]),
        (["priority:0", "priority:1"], [["priority:0"], ["priority:1"]]),
        (["#a, #b", "#a"], [["#a", "#b"], ["#a"]]),
        (["'tis done", "NULL", "NA"], [["'tis done"], [], ["NA"]]),
        (['{"choices": ["a", "b"]}', "None", "[wip]"], [["a", "b"], ["None"], ["[wip]"]]),
        (['c("a", "b")', "Arts, Crafts"], [["a", "b"], ["Arts, Crafts"]]),
        (["{men's,\"a b\",kids',[wip]}", "{}"], [["[wip]", "a b", "kids'", "men's"], []]),
        (['["(0, 5]"]', '["[5, 9)"]'], [["(0, 5]"], ["[5, 9)"]]),
        (["c(1, 3)", "2:4", "5"], [["1", "3"], ["2", "3", "4"], ["5"]]),
        (["[2. 5.]", "[2.]", "[7.0]"], [["2", "5"], ["2"], ["7"]]),
        (["[4.10, 7]", "[]", "[4.1]"], [["4.10", "7"], [], ["4.1"]]),
    ],
)
def test_marks_that_belong_to_a_tag(write, label_sets, cells, expected):
    assert label_sets(read_dataset(as_csv(write, cells), "tags")) == expected


@pytest.mark.parametrize(
    "form",
    [
        str,
        lambda row: str(np.array(row, float)),
        lambda row: str(np.array(row, bool)),
        lambda row: str(list(np.array(row, bool))),
        lambda row: "{" + ",".join(map(str, row)) + "}",
        lambda row: "{" + ",".join("ft"[flag] for flag in row) + "}",
        lambda row: " ".join(map(str, row)),
        lambda row: "".join(map(str, row)),
    ],
)
def test_a_printed_list_of_zeros_and_ones(write, form):
    data = guessed(as_csv(write, [form(hot(tags)) for tags in TAGS]))
    assert (data.label_names, data.Y.toarray().tolist()) == (list("0123"), list(map(hot, TAGS)))


@pytest.mark.parametrize("kind", [int, float, bool])
def test_a_typed_list_of_zeros_and_ones_takes_names(write, label_sets, kind):
    write("labels.txt", "\n".join([*NAMES, "never"]))
    data = guessed(as_jsonl(write, [{"labels": list(map(kind, [*hot(tags), 0]))} for tags in TAGS]))
    assert (label_sets(data), data.declared_labels) == (TAGS, 5)


RECORDS = {
    "github": lambda tags: {
        "assignees": [{"login": tags[0]}],
        "labels": [{"id": 4, "name": t} for t in tags],
    },
    "spacy": lambda tags: {"cats": dict(zip(NAMES, map(float, hot(tags)), strict=True))},
    "flags": lambda tags: {"order": {name: name in tags for name in NAMES}},
    "prodigy": lambda tags: {
        "options": [{"id": name, "text": name} for name in NAMES],
        "accept": tags,
        "answer": "accept",
        "_view_id": "choice",
        "_task_hash": len(tags),
    },
    "label studio": lambda tags: {
        "annotations": [{"id": 1, "result": [{"type": "choices", "value": {"choices": tags}}]}],
        "meta": {},
        "drafts": [],
    },
    "label studio, short": lambda tags: {
        "dish": {"choices": tags} if tags[1:] else tags[0],
        "annotator": 1,
        "annotation_id": 7,
        "lead_time": 2.5,
    },
}


@pytest.mark.parametrize("form", RECORDS)
def test_records_in_json(write, label_sets, form):
    data = guessed(as_jsonl(write, map(RECORDS[form], TAGS)))
    assert (label_sets(data), data.features.schema.columns()) == (TAGS, ["text"])


def test_rows_that_prodigy_did_not_accept_are_left_out(write, label_sets):
    rows = [{"accept": tags, "answer": "accept" if row else "ignore"} for row, tags in enumerate(TAGS)]
    with pytest.warns(UserWarning, match="whose 'answer' is reject or ignore"):
        assert label_sets(guessed(as_jsonl(write, rows))) == TAGS[1:]


@pytest.mark.parametrize(
    ("header", "cells"),
    [
        ("tag_1,tag_2,tag_3", lambda tags: [*tags, "NA", "NA"][:3]),
        ("Labels,Labels,Labels", lambda tags: [*tags, "", ""][:3]),
        ("Labels,Labels.1,Labels.2", lambda tags: [*tags, "", ""][:3]),
        ("dish A,dish B,dish C", lambda tags: [*tags, "", ""][:3]),
        ("topics,,", lambda tags: [*tags, "", ""][:3]),
        ("main genre,second genre,third genre", lambda tags: [*tags, "", ""][:3]),
        (",".join(f"Q1 [{name}]" for name in NAMES), lambda tags: [name * (name in tags) for name in NAMES]),
        (",".join(NAMES), lambda tags: ["1" * (name in tags) for name in NAMES]),
        (
            ",".join([*NAMES, "primary_tag", "is_test"]),
            lambda tags: [*map(str, hot(tags)), tags[0], str(len(tags) % 2)],
        ),
    ],
)
def test_tags_in_several_columns(write, label_sets, header, cells):
    rows = [",".join([text, *cells(tags)]) for text, tags in zip(TEXTS, TAGS, strict=True)]
    data = guessed(write("a.csv", "\n".join([f"text,{header}", *rows])))
    assert (label_sets(data), data.features.schema.columns()) == (TAGS, ["text"])


def joined(write, header, line):
    pairs = [(row, tag) for tag in NAMES for row, tags in enumerate(TAGS) if tag in tags]
    lines = [line.format(row=row, n=n, text=TEXTS[row], tag=tag) for n, (row, tag) in enumerate(pairs)]
    return write("a.csv", "\n".join([header, *lines]))


@pytest.mark.parametrize(
    ("header", "line"),
    [
        ("id,text,tag", "{row},{text},{tag}"),
        ("id,order_id,text,tag", "{n},{row},{text},{tag}"),
        ("visit,text,tag", "{row},{text},{tag}"),
        ("id,text,tag,tag_url", "{row},{text},{tag},/t/{tag}"),
        ("text,tag", "{text},{tag}"),
        (",text,tag", "{n},{text},{tag}"),
    ],
)
def test_a_row_for_each_id_and_tag(write, label_sets, header, line):
    with pytest.warns(UserWarning, match="21 rows were joined into 12"):
        data = guessed(joined(write, header, line))
    assert dict(zip(data.frame["text"], label_sets(data), strict=True)) == dict(zip(TEXTS, TAGS, strict=True))
    assert data.features.schema.columns() == ["text"]


@pytest.mark.filterwarnings("ignore:.*joined into")
def test_a_test_file_is_joined_as_the_training_file_is(write, label_sets):
    train = joined(write, "text,tag", "{text},{tag}")
    rows = "".join(f"{text},tea\n" for text in TEXTS)
    test = write("b.csv", f"text,tag\n{rows}{TEXTS[0]},jam\n")
    data = read_given_split(train, test, guess_options(train)[0])
    assert label_sets(data)[12:] == [["jam", "tea"], *[["tea"]] * 11]


def test_a_customers_visits_are_not_joined(write):
    visits = [(row, tag) for row, tags in enumerate(TAGS) for tag in tags] + [(0, "cake"), (1, "jam")]
    rows = "".join(f"{row},{20 + row},{tag}\n" for row, tag in visits)
    assert len(guessed(write("a.csv", f"customer_id,age,tag\n{rows}"))) == len(visits)


def test_rows_of_one_id_that_differ(write):
    with pytest.raises(DataError, match="List 'weight' under `ignore`"):
        guessed(joined(write, "id,text,tag,weight", "{row},{text},{tag},0.{n}"))
    assert len(guessed(joined(write, "user_id,age,class,tag", "{row},3{row},{n}.5,{tag}"))) == 21
    assert len(guessed(joined(write, "customer_id,text,tag", "{row},{text} at {n},{tag}"))) == 21


@pytest.mark.parametrize("case", [str.lower, str.title])
def test_names_that_share_their_words_stay_whole(write, label_sets, case):
    faults = ["cold", "late", "too sweet", "spilt"]
    names = [case(f"{dish} {fault}") for dish in NAMES for fault in faults] * 5
    text = "size,tags\n" + "".join(f"{row % 7},{name}\n" for row, name in enumerate(names))
    assert label_sets(guessed(write("a.csv", text))) == [[name] for name in names]


def test_spaces_between_tags_that_outnumber_the_cells(write, label_sets):
    draw = random.Random(0)
    sets = [
        sorted({f"t{draw.randrange(12)}", *(f"r{draw.randrange(900)}" for _ in range(2))}) for _ in range(200)
    ]
    text = "size,tags\n" + "".join(f"{row % 7},{' '.join(tags)}\n" for row, tags in enumerate(sets))
    assert label_sets(guessed(write("a.csv", text))) == sets


@pytest.mark.parametrize(
    ("cells", "message", "option", "first"),
    [
        (['{"m1": "tea"}', "{}"], "line 2, .*`tag_form` to keys or values", {"tag_form": "values"}, ["tea"]),
        (['{"tea": 0.9}', "{}"], "line 2, .*`tag_form` to keys or values", {"tag_form": "keys"}, ["tea"]),
        (['[{"id": 1, "dish": "tea"}]', "[]"], "line 2, .*`tag_field`", {"tag_field": "dish"}, ["tea"]),
        (["a", "['a', 'b'"], "line 3, .*stray bracket.*`tag_form`", {"tag_form": "plain"}, ["a"]),
        (["[b'a' b'c']", "[b'a']"], "line 2, .*stray bracket or quote", None, None),
        (["a", "<a><b"], "line 3, .*stray bracket", {"tag_form": "plain"}, ["a"]),
        (["1,0,0", "0,2,0", "0,0,1"], "line 3, .*0 or 1 for each of 3", {"tag_form": "plain"}, ["0", "1"]),
        (["a,b", "a;b", "a", "b"], "both .*`tag_separator`", {"tag_separator": ";"}, ["a,b"]),
        (["[1, 0, 0]", "[0, 0, 1]", "[1, 0]"], "line 4, .*0 or 1 for each of 3", None, None),
        (["[0.9, 0.1]", "[0.2, 0.8]"], "line 2, .*0 or 1 for each of 2", None, None),
        (["[0 0 ... 1 0]", "[1]"], "line 2, ", None, None),
        (["[[0, 4, 'tea']]", "[]"], "line 2, .*lists within a list", None, None),
        (["a=1,b=0", "a=0,b=1"], "line 2, .*a tag with a value", None, None),
        (["a,b", "b,a", "a,b"], "every row has the same labels", None, None),
    ],
)
def test_what_cannot_be_read_surely_stops(write, label_sets, cells, message, option, first):
    path = as_csv(write, cells)
    with pytest.raises(DataError, match=message) as error:
        guessed(path)
    assert "a.csv" in str(error.value)
    assert "column 'tags'" in str(error.value)
    assert not option or label_sets(guessed(path, **option))[0] == first


def test_numbers_with_commas_and_a_constant_column_are_no_labels(write, label_sets):
    rows = [f'"1,2{row:02}.5",yes,{str(hot(tags))[1:-1]}' for row, tags in enumerate(TAGS)]
    assert label_sets(guessed(write("a.csv", "\n".join([f"price,paid,{','.join(NAMES)}", *rows])))) == TAGS


@pytest.mark.parametrize(
    "columns",
    [
        {"category_1": ["food", "drink"] * 6, "category_2": ["hot", "cold", "warm"] * 4},
        {"meta": ['{"os": "x"}', '{"os": "y"}'] * 6},
        {"title": [f"[table] {text} (again)" for text in TEXTS]},
    ],
)
def test_features_that_look_like_tags_do_not_displace_label_columns(write, label_sets, columns):
    labels = {name: [int(name in tags) for tags in TAGS] for name in NAMES}
    assert label_sets(guessed(write("a.csv", pl.DataFrame(columns | labels).write_csv()))) == TAGS


def test_columns_of_ratings_are_no_tags(write):
    path = write("a.csv", "size,food,staff\n1,good,good\n2,bad,fair\n3,fair,fair\n4,bad,good\n")
    with pytest.raises(DataError, match="'good' is not 0 or 1"):
        read_dataset(path, ["food", "staff"])


@pytest.mark.parametrize("slip", ["2", "", "ye"])
def test_a_slip_does_not_make_a_label_a_feature(write, slip):
    rows = [[text, *map(str, hot(tags))] for text, tags in zip(TEXTS, TAGS, strict=True)]
    rows[5][4] = slip
    with pytest.raises(DataError, match="line 7, column 'tea'"):
        guessed(write("a.csv", "\n".join(map(",".join, [["text", *NAMES], *rows]))))
