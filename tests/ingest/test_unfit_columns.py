"""The columns that `init` leaves out, and the strong features that it must keep."""

import random

import polars as pl
import pytest

from labelgrove.ingest.guess import guess_options

draw = random.Random(0)
NAMES = ["cake", "jam", "soup", "tea", "bread"]
TAGS = [draw.sample(NAMES, draw.randint(1, 3)) for _ in range(200)]


def guess(write, name, cell, **given):
    columns = {
        "size": [draw.random() for _ in TAGS],
        name: list(map(cell, TAGS)),
        "tags": map("|".join, TAGS),
    }
    options, notes = guess_options(write("a.csv", pl.DataFrame(columns).write_csv()), **given)
    assert options.labels == "tags"
    return options, " ".join(notes)


@pytest.mark.parametrize(
    ("name", "cell", "said"),
    [
        ("primary_tag", lambda tags: tags[0], "restates the labels"),
        ("first", lambda tags: tags[0].title(), "restates the labels"),
        (
            "main_tag",
            lambda tags: tags[0] if draw.random() < 0.7 else draw.choice(NAMES),
            "restates the labels",
        ),
        ("all", lambda tags: " ".join(tags), "restates the labels"),
        ("main_topic_code", lambda tags: NAMES.index(tags[0]), "restates the labels"),
        ("n_tags", len, "restates the labels"),
        ("has_tea", lambda tags: int("tea" in tags), "restates the labels"),
        ("customer_id", lambda _: draw.randrange(40), "`groups`"),
        ("customerId", lambda _: f"C{draw.randrange(5)}", "`groups`"),
        ("id_customer", lambda _: draw.randrange(40), "`groups`"),
        ("from", lambda _: f"{draw.randrange(40)}@example.org", "`groups`"),
        ("account", lambda _: draw.randrange(9000, 9050), "`groups`"),
        ("fold", lambda _: draw.randrange(5), "`fold_column`"),
        ("fold", lambda _: int(draw.random() < 0.3), "`fold_column`"),
        ("part", lambda _: draw.choice(["train", "dev", "test"]), "`fold_column`"),
    ],
)
def test_a_column_that_flatters_is_left_out_and_named(write, name, cell, said):
    options, notes = guess(write, name, cell)
    assert (options.ignore, options.groups, options.fold_column) == ([name], None, None)
    assert f"Left out {name!r}" in notes
    assert said in notes


@pytest.mark.parametrize(
    ("name", "cell"),
    [
        ("counter", lambda tags: f"desk {NAMES.index(tags[0])}"),
        ("asked_for", lambda tags: tags[0] if draw.random() < 0.6 else draw.choice(NAMES)),
        ("price", lambda tags: 10 * ("tea" in tags) + draw.random()),
        ("note", lambda tags: f"please bring {' and '.join(tags)}"),
        ("customer", lambda _: draw.choice(["new", "regular", "staff"])),
        ("split", lambda _: draw.random()),
        ("partition", lambda _: draw.choice(["gpu", "cpu"])),
        *[
            (name, lambda _: draw.randrange(60))
            for name in ("lead_time", "days_since_email", "order", "row", "fold")
        ],
        ("device", lambda _: f"model {draw.randrange(20)}"),
        ("age", lambda _: draw.randrange(18, 80)),
    ],
)
def test_an_honest_feature_stays(write, name, cell):
    assert guess(write, name, cell)[0].ignore == []


def test_a_trait_that_classes_share_stays_and_a_code_for_the_class_does_not(write):
    rows = "".join(f"{row}.5,{row % 5 // 2},{row % 5},{NAMES[row % 5]}\n" for row in range(100))
    assert guess_options(write("a.csv", f"size,shelf,number,tags\n{rows}"))[0].ignore == ["number"]


def test_a_few_numbered_kinds_are_categories(write):
    assert guess(write, "region_id", lambda _: draw.randrange(4))[0].categorical == ["region_id"]


@pytest.mark.parametrize("option", ["categorical", "groups"])
def test_a_column_that_the_user_names_keeps_its_role(write, option):
    assert (
        guess(write, "customer_id", lambda _: draw.randrange(40), **{option: "customer_id"})[0].ignore == []
    )
