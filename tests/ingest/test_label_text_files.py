import polars as pl
import pytest

import labelgrove as lg
from labelgrove.features.label_texts import all_texts

pytestmark = pytest.mark.filterwarnings("ignore:.*describes only")


@pytest.fixture
def read(tmp_path):
    (tmp_path / "rows.csv").write_text(
        "text,tags\nlate bill,Billing\nno login,007\nslow app,how_long\nhm,GO:0001\n"
    )

    def read(content, name="texts.csv"):
        path = tmp_path / name
        if isinstance(content, pl.DataFrame):
            content.write_parquet(path)
        else:
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        return lg.read_dataset(tmp_path / "rows.csv", "tags", text="text", label_texts=path)

    return read


def test_labels_are_matched_as_typed_or_whatever_their_case_and_others_come_last(read):
    data = read(
        'Label;Text\nnew;Brand new\n billing ;"Bills;\n  invoices"\n007;Access\n007;Sign-in\n007;\n7;Seven\n'
    )
    number = {name: label for label, name in enumerate(data.label_names)}
    assert data.Y.shape == (4, 4)
    assert data.label_texts.rows() == [
        (4, "new", "Brand new", "Brand new"),
        (number["Billing"], "Billing", "Bills;\n  invoices", "Bills; invoices"),
        (number["007"], "007", "Access", "Access"),
        (number["007"], "007", "Sign-in", "Access"),
        (5, "7", "Seven", "Seven"),
    ]


def test_a_list_gives_several_texts_and_tags_that_are_words_are_texts_too(read):
    data = read(pl.DataFrame({"label": ["007"], "text": [["Access", "Sign-in"]]}), "texts.parquet")
    assert set(all_texts(data)["text"]) == {"Access", "Sign-in", "Billing", "how long"}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("label,name\n007,Access\n", "no column 'text'"),
        ("label,text\n007,Access\n,Orphan\n", "line 3, column 'label'"),
        ("label,text\nx1,Access\n", "none of the data's labels"),
        ("label,text\n", "no text"),
        ("label,text\nBilling,Bills\n7,Access\n", "'7' where the data has '007'"),
        ("007,Access\nBilling,Bills\n", "under the header `label,text`"),
    ],
)
def test_a_wrong_file_is_named_with_its_cause(read, content, message):
    with pytest.raises(lg.DataError, match=f"texts.csv.*{message}"):
        read(content)


@pytest.mark.parametrize("content", ["label,text\n007,Accès\n".encode("cp1252"), b"007,Access\nx,Y\n"])
def test_the_advice_names_no_option_that_this_file_ignores(read, content):
    with pytest.raises(lg.DataError, match="Save label texts in UTF-8") as refusal:
        read(content)
    assert "`encoding`" not in str(refusal.value) and "`columns`" not in str(refusal.value)


def test_what_the_file_does_not_give_is_reported(read):
    with pytest.warns(UserWarning) as said:
        read("label,text,synonym\n007,Access,Sign-in\n")
    assert "left out the column 'synonym'" in str(said[0].message)
    assert "only 1 of the data's 4 labels" in str(said[1].message)


def test_every_spelling_of_a_tag_describes_that_tag(read):
    data = read("label,text\nBILLING,a\nbilling,b\nBilling,c\n")
    assert data.label_texts["name"].to_list() == ["Billing"] * 3
