"""Publishing loses no model and no file of the user's."""

from pathlib import Path

import pytest

from labelgrove.stages.publish import is_current, publish
from labelgrove.stages.steps import Context


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)


def run(files):
    """Publish files with these texts. It gives the texts that were moved aside, by their former names."""
    write({f"store/{name}": text for name, text in files.items()})
    hashes, moved = publish(Context(1), [], {name: Path("store", name) for name in files})["facts"]
    assert is_current(hashes)
    assert all(Path("results", name).read_text() == text for name, text in files.items())
    assert all(place.startswith("results/earlier/") for place in moved.values())
    return {name.removeprefix("results/"): Path(place).read_text() for name, place in moved.items()}


def test_a_run_without_a_tagger_keeps_the_model_and_its_predictions():
    precious = {"model.lgm": "model", "predictions/new.csv": "tags"}
    run({"metrics.csv": "old", "tables/a.csv": "old", **precious})
    assert run({"metrics.csv": "new"}) == precious
    assert {path.name for path in Path("results").iterdir()} == {".published.json", "earlier", "metrics.csv"}


def test_each_earlier_model_is_kept_once():
    assert [run({"model.lgm": text}) for text in "aabc"] == [{}, {}, {"model.lgm": "a"}, {"model.lgm": "b"}]
    assert sorted(path.read_text() for path in Path("results/earlier").rglob("model.lgm")) == ["a", "b"]


def test_a_users_own_or_edited_file_is_moved_aside_and_others_stay():
    write({"results/metrics.csv": "mine", "results/tables/mine.csv": "mine too"})
    assert run({"metrics.csv": "1", "tables/a.csv": "1"}) == {"metrics.csv": "mine"}
    write({"results/tables/a.csv": "edited"})
    assert run({"metrics.csv": "2"}) == {"tables/a.csv": "edited"}
    assert Path("results/tables/mine.csv").read_text() == "mine too"
