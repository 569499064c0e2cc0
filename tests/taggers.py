"""A tiny text data set, and taggers fitted in memory.

`python tests/taggers.py` writes models and their predictions to a new folder tests/tagger/version_N/. Run it
when the format changes, and never write an earlier format's files again.
"""

import tempfile
from functools import cache
from itertools import combinations
from pathlib import Path

import numpy as np
import polars as pl

import labelgrove as lg
from labelgrove.ingest.options import ReadOptions
from labelgrove.ingest.tables import save_dataset
from labelgrove.methods.auto import AutoMethod
from labelgrove.split.features import FeatureTransformer
from labelgrove.split.trials import Splitter
from labelgrove.stages import encode, features, save, shard
from labelgrove.stages.steps import Context, InMemory
from labelgrove.storage.archive import FORMAT
from labelgrove.tagger.tagger import Tagger

WORDS = {"tea": "green leaves", "coffee": "dark beans", "cake": "sweet icing", "soup": "hot broth"}
NEW = {
    "id": ["a", "b", "c"],
    "note": ["dark beans, please", "hot broth and sweet icing", ""],
    "price": [2, 5, None],
}
SAVED = Path(__file__).parent / "tagger"
VERSION_1 = SAVED / "version_1"
KEPT = {"auto": lg.AutoClassifier, "frakel": lg.FastRAkEL, "homer": lambda: lg.HOMER(k=2)}


def orders(names=tuple(WORDS)):
    """Orders of one or two things, with `names` for their tags."""
    menu = list(zip(names, WORDS.values(), strict=True))
    chosen = [*combinations(menu, 1), *combinations(menu, 2)] * 4
    return pl.DataFrame(
        {
            "id": [f"o{number}" for number in range(len(chosen))],
            "note": [" and ".join(words for _, words in things) for things in chosen],
            "price": [2 * len(things) + number % 3 / 2 for number, things in enumerate(chosen)],
            "tags": ["|".join(name for name, _ in things) for things in chosen],
        }
    )


def fit_tagger(estimator, path, **options):
    data = lg.read_dataset(path, **options)
    transformer, X = FeatureTransformer.fit_transform(data.features)
    model = estimator.fit(X, data.Y).model_
    counts = {"training_rows": len(data), "label_rows": data.Y.sum(axis=0)}
    return Tagger(estimator.kind, data.label_names, ReadOptions(**options), transformer, model, **counts)


def fit_in_stages(method, frame, texts=None, encoder=None):
    """What the workflow would save for a frame with `note` and `tags`. `texts` lists (label, text)."""
    with tempfile.TemporaryDirectory() as name:
        context, options = (
            Context(1, folder := Path(name)),
            {"labels": "tags", "text": ["note"], "tag_separator": "|"},
        )
        frame.write_csv(folder / "rows.csv")
        pl.DataFrame(texts or [], ["label", "text"], orient="row").write_csv(file := folder / "texts.csv")
        data = lg.read_dataset(folder / "rows.csv", label_texts=texts and file, **options)
        save_dataset(data, folder)
        shards = shard.shard(context, folder, encoder.tokens) if encoder else {}
        of_rows, of_labels = (
            [
                encode.encode(context, encoder, shards[name])["vectors"]
                for name in shards
                if name.startswith(kind)
            ]
            for kind in ("rows", "labels")
        )
        trial = features.features(
            context, folder, Splitter(data, True).given(), "auto", True, encoder, of_rows
        )
        described = trial["label texts"]
        trial["label vectors"] = (
            encoder and described and features.label_vectors(described, encoder, of_labels)
        )
        rows = features.training_rows(trial)
        model, parts = method.model_steps(InMemory(), rows), (trial["catalogue"], trial["transformer"])
        save.save(context, method.kind, ReadOptions(**options), *parts, model, rows.Y, False, None)
        return lg.load_model(folder / "model.lgm")


def notes(n_rows, seed):
    """Most tags put one of their two words in the note. The first of the two also turns up by chance."""
    rng, rows = np.random.default_rng(seed), []
    for number in range(n_rows):
        tags = [tag for tag in WORDS if rng.random() < 0.3] or [rng.choice(list(WORDS))]
        said = [rng.choice(WORDS[tag].split()) for tag in tags if rng.random() < 0.9]
        said += [words.split()[0] for words in WORDS.values() if rng.random() < 0.07]
        said += [f"filler{word}" for word in rng.integers(30, size=4)] + ["!"] * (number % 2)
        rows.append((f"n{number}", " ".join(rng.permutation(said)), "|".join(tags)))
    return pl.DataFrame(rows, ["id", "note", "tags"], orient="row")


@cache
def on_notes(method="BinaryRelevance"):
    options = {} if method == "AutoClassifier" else {"threshold": "global", "calibrate": True}
    return fit_on_orders(getattr(lg, method)(**options), notes(600, seed=0))


def fit_on_orders(estimator, frame):
    with tempfile.TemporaryDirectory() as folder:
        frame.write_csv(path := Path(folder, "orders.csv"))
        return fit_tagger(estimator, path, labels="tags", text=["note"], tag_separator="|")


if __name__ == "__main__":
    (folder := SAVED / f"version_{FORMAT}").mkdir()
    fitted = {name: fit_on_orders(make(), orders()) for name, make in KEPT.items()}
    fitted["auto"] = fit_in_stages(AutoMethod(), orders(), [*WORDS.items(), ("juice", "fresh orange")])
    for name, tagger in fitted.items():
        lg.save_model(tagger, folder / f"{name}.lgm")
        pl.concat([tagger.tag(NEW), tagger.tag(NEW, top_k=2)]).write_ndjson(folder / f"{name}.jsonl")
