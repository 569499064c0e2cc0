import json

import arff
import numpy as np
import pytest

from labelgrove.errors import DataError
from labelgrove.ingest.guess import guess_options
from labelgrove.ingest.options import ReadOptions
from labelgrove.ingest.read import read_batches, read_dataset, read_given_split


def test_every_case_gives_its_result(reference_data, monkeypatch, subtests):
    cases = sorted((reference_data / "cases").glob("*/case.json"))
    assert cases
    for file in cases:
        with subtests.test(file.parent.name):
            case = json.loads(file.read_text(encoding="utf-8"))
            expect = case["expect"]
            monkeypatch.chdir(file.parent)
            if "error_mentions" in expect:
                with pytest.raises(DataError) as error:
                    read_dataset(**case["dataset"])
                assert [word for word in expect["error_mentions"] if word not in str(error.value)] == []
                continue
            data = read_dataset(**case["dataset"])
            names = np.array(data.label_names)
            assert sorted(names) == expect["labels"]
            assert [sorted(names[row > 0]) for row in data.Y.toarray()] == expect["label_sets"]
            assert data.X.shape == (expect["instances"], len(data.feature_names))


@pytest.mark.filterwarnings("ignore:.*joined into")
def test_every_export_is_guessed_and_read(reference_data, label_sets, subtests):
    cases = sorted((reference_data / "exports").glob("*/case.json"))
    assert cases
    for file in cases:
        with subtests.test(file.parent.name):
            case = json.loads(file.read_text(encoding="utf-8"))
            path, expect = file.parent / case["init"], case["expect"]
            if "error_mentions" in expect:
                with pytest.raises(DataError) as error:
                    read_dataset(path, **vars(guess_options(path)[0]))
                assert [word for word in expect["error_mentions"] if word not in str(error.value)] == []
            else:
                data = read_dataset(path, **vars(guess_options(path)[0]))
                assert (sorted(data.label_names), label_sets(data)) == (
                    expect["labels"],
                    expect["label_sets"],
                )


@pytest.mark.parametrize("name", ["emotions", "medical"])
def test_values_equal_those_of_liac_arff(reference_data, name):
    path = reference_data / "data/mulan" / name / f"{name}.arff"
    data = read_dataset(path, path.with_suffix(".xml"))
    expected = np.array(arff.loads(path.read_text())["data"], dtype=np.float32)
    np.testing.assert_array_equal(np.hstack([data.X.toarray(), data.Y.toarray()]), expected)


def test_genbase_is_sparse_and_its_protein_is_an_id(reference_data):
    folder = reference_data / "data/mulan/genbase"
    data = read_dataset(folder / "genbase.arff", folder / "genbase.xml")
    assert data.X.shape == (662, 1185)
    assert data.features.ids.name == "protein"
    assert data.X.nnz == (folder / "genbase.arff").read_text().lower().split("@data")[1].count("yes")


def test_birds_has_a_column_for_each_location(reference_data):
    folder = reference_data / "data/mulan/birds"
    options = ReadOptions(labels=str(folder / "birds.xml"))
    data = read_given_split(folder / "birds-train.arff", folder / "birds-test.arff", options)
    assert (data.train_rows, data.X.shape, data.Y.shape) == (322, (645, 259 + 12), (645, 19))


def test_unknown_labels_are_fine_in_prediction(reference_data):
    data = read_dataset(reference_data / "data/meka/Music.arff")
    new = reference_data / "data/meka/Music_missing_classes.arff"
    assert [len(batch) for batch in read_batches(new, ReadOptions(), data.features.schema, 500)] == [500, 92]
