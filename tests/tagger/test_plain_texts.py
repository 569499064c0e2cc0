import numpy as np
import pandas as pd
import polars as pl
import pytest
from taggers import VERSION_1, on_notes

import labelgrove as lg

TEXTS = ["dark beans", None, "hot broth"]


@pytest.mark.parametrize("kind", [list, tuple, iter, np.array, pl.Series, pd.Series])
def test_texts_alone_serve_a_model_of_one_text(kind):
    assert on_notes().tag(kind(TEXTS)).equals(on_notes().tag({"note": TEXTS}))


def test_no_texts_give_no_rows():
    assert on_notes().tag([], min_precision=0.9, explain=True).shape == (0, 5)


def test_a_text_in_place_of_a_file_is_shown_with_the_remedy():
    with pytest.raises(lg.DataError, match=r"does not exist.*tag\(\['thanks a lot'\]\)"):
        on_notes().tag("thanks a lot")
    with pytest.raises(lg.DataError, match="'long long"):
        on_notes().tag("long " * 2000)


@pytest.mark.parametrize("rows", [TEXTS, "dark beans"])
def test_a_model_of_more_columns_names_them(rows):
    with pytest.raises(lg.DataError, match=r"tag\(\{'price': \[...\], 'note': \[...\]\}\)"):
        lg.load_model(VERSION_1 / "homer.lgm").tag(rows)


def test_texts_may_all_be_missing_but_not_mixed_with_rows():
    assert on_notes().tag([None, np.nan, pd.NA]).equals(on_notes().tag([""] * 3))
    with pytest.raises(lg.DataError, match="not both"):
        on_notes().tag(["tea", {"note": "tea"}])


def test_many_rows_give_the_table_that_few_do():
    options = {"min_precision": 0.9, "explain": True}
    many, few = (on_notes().tag(rows, **options).drop("row") for rows in (TEXTS * 50, TEXTS))
    assert many.equals(pl.concat([few] * 50))
