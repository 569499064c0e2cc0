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
