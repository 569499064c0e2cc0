"""How the server turns a request's values into cells."""

import pytest

import labelgrove as lg
from labelgrove.features.transformer import FeatureTransformer
from labelgrove.tagger.rows import cells_of, json_columns

ROW = {"price": 2.5, "urgent": True, "release": "3.0"}


@pytest.fixture
def cells(tmp_path):
    path = tmp_path / "rows.csv"
    path.write_text("price,urgent,release,tags\n2,true,3.0,a\n5,false,3.1,b\n4,false,4,a\n")
    data = lg.read_dataset(path, "tags", categorical="release")
    columns = json_columns(FeatureTransformer.fit_transform(data.features)[0])
    return lambda **values: cells_of(ROW | values, 1, columns)


def test_a_column_of_true_and_false_takes_them(cells):
    assert cells() == ["2.5", "true", "3.0"]


@pytest.mark.parametrize(("usual", "rare"), [("true", "false"), ("false", "true")])
def test_it_takes_them_however_rare_one_of_them_is(tmp_path, usual, rare):
    path = tmp_path / "rows.csv"
    path.write_text(f"urgent,tags\n{rare},a\n" + f"{usual},b\n" * 500)
    columns = json_columns(FeatureTransformer.fit_transform(lg.read_dataset(path, "tags").features)[0])
    assert cells_of({"urgent": True}, 1, columns) == ["true"]


@pytest.mark.parametrize(("name", "value"), [("price", True), ("price", [1]), ("urgent", [True])])
def test_a_column_of_numbers_takes_no_other_type(cells, name, value):
    with pytest.raises(lg.DataError, match=f"Row 1, column '{name}': give a number, not"):
        cells(**{name: value})


@pytest.mark.parametrize(("value", "cell"), [(3.0, "3.0"), (3, "3.0"), (3.1, "3.1"), (4.0, "4"), ("3", "3")])
def test_a_number_finds_its_category_however_the_training_file_wrote_it(cells, value, cell):
    assert cells(release=value)[-1] == cell
