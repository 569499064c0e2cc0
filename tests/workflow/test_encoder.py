"""A real sentence encoder, from the hub and from a folder. `make test-encoder` runs these."""

import shutil

import numpy as np
import polars as pl
import pytest
from taggers import fit_in_stages, notes

import labelgrove as lg
from labelgrove.features.encoder import Encoder
from labelgrove.methods.auto import AutoMethod

pytestmark = pytest.mark.encoder
NAME = "sentence-transformers/all-MiniLM-L6-v2"
THINGS = {
    "animal": "dog cat horse cow sheep goat lion tiger wolf bear rabbit monkey zebra donkey deer leopard",
    "fruit": "apple pear plum peach cherry grape lemon mango banana melon apricot papaya lime fig kiwi berry",
    "vehicle": "car bus truck train tram van taxi tractor scooter bicycle jeep lorry wagon sedan coach cab",
}


def sightings(which):
    """No word that tells the tag is in two rows, so only an encoder can learn it."""
    rows = [(f"I saw a {word}", tag) for tag, words in THINGS.items() for word in words.split()[which]]
    return pl.DataFrame(rows, ["note", "tags"], orient="row")


@pytest.fixture(scope="module")
def found():
    return Encoder.find(NAME, 48)


def test_vectors_are_the_librarys_and_do_not_depend_on_the_batch_or_threads(found):
    from sentence_transformers import SentenceTransformer

    texts = ["", "ok", "ok", "Where is my card?", "长城很长", "word " * 5000, *notes(40, 0)["note"]]
    vectors = found[0].encode(texts)
    reference = SentenceTransformer(NAME)
    reference.max_seq_length = 48
    np.testing.assert_allclose(vectors, reference.encode(texts, normalize_embeddings=True), atol=3e-4)
    assert (vectors == np.vstack([found[0].encode([text]) for text in texts])).all()
    assert (vectors == found[0].encode(texts[::-1], threads=2)[::-1]).all()


def test_auto_keeps_an_encoder_only_where_it_helps(found):
    helped = fit_in_stages(AutoMethod(), sightings(slice(12)), encoder=found[0])
    new = sightings(slice(12, None))
    assert (helped.tag(new, top_k=1)["labels"].list.first() == new["tags"]).mean() > 0.8
    coded = pl.DataFrame(
        [(f"code k{n % 3}x n{n}", f"{n % 3}") for n in range(90)], ["note", "tags"], orient="row"
    )
    assert fit_in_stages(AutoMethod(), coded, encoder=found[0]).transformer.encoder is None


def test_the_workflow_encodes_once_and_the_tagger_checks_its_encoder(found, new_project, tmp_path):
    from safetensors.numpy import load_file, save_file

    data = {
        "name": "a",
        "train": "train.csv",
        "test": "test.csv",
        "labels": "tags",
        "text": "note",
        "encoder": NAME,
    }
    methods = [
        {"name": "auto"},
        {"name": "br", "sweep": {"view": ["features", "vectors", "both"]}, "at_least_one": True},
    ]
    project = new_project(
        tmp_path / "work", datasets=[data], methods=methods, training={}, tagger={"method": "auto"}
    )
    sightings(slice(12)).write_csv(project / "train.csv")
    (new := sightings(slice(12, None))).write_csv(project / "test.csv")
    assert "encode" in project.run().stages()
    f1 = dict(project.query("SELECT method, value FROM metrics WHERE metric = 'micro_f1'"))
    assert (
        f1["br[view=features]"] < 0.5 and min(f1["br[view=vectors]"], f1["br[view=both]"], f1["auto"]) > 0.7
    )
    tagger = lg.load_model(project / "results/model.lgm")
    assert f"It needs the encoder {NAME}." in (project / "results/report.html").read_text()
    assert tagger.evaluate(project / "test.csv").metrics["micro_f1"] == pytest.approx(f1["auto"])

    folder = shutil.copytree(found[1], project / "copy")
    project.config["datasets"][0]["encoder"] = "copy"
    assert "encode" not in project.run().stages()

    def tags(**options):
        return lg.load_model(project / "results/model.lgm", **options).tag(new)

    moved = folder.rename(project / "moved")
    with pytest.raises(lg.ModelError, match="Put its folder back"):
        tags()
    assert tags(encoder=moved).equals(tagger.tag(new))
    weights = load_file(moved / "model.safetensors")
    weights["embeddings.word_embeddings.weight"][20_000] += 0.01
    save_file(weights, moved / "model.safetensors")
    with pytest.raises(lg.ModelError, match="is not the one"):
        tags(encoder=moved)
    project.config["datasets"][0]["encoder"] = "moved"
    assert "encode" in project.run().stages()


def test_an_encoder_may_be_all_that_helps_and_be_asked_for_more_tokens_than_it_reads():
    frame = sightings(slice(12)).with_columns(pl.col("tags").rank("dense"))
    frame[0, "note"] += " word" * 2000
    tagger = fit_in_stages(AutoMethod(), frame, encoder=Encoder.find(NAME, 1000)[0])
    assert tagger.tag(["I saw a leopard"], top_k=1)["labels"].to_list() == [["1"]]


def test_a_folder_without_a_model_is_named(tmp_path):
    with pytest.raises(lg.ConfigError, match="cannot be loaded"):
        Encoder.find(str(tmp_path), 48)
