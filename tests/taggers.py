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
from labelgrove.split.features import FeatureTransformer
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
    for name, make in KEPT.items():
        tagger = fit_on_orders(make(), orders())
        lg.save_model(tagger, folder / f"{name}.lgm")
        pl.concat([tagger.tag(NEW), tagger.tag(NEW, top_k=2)]).write_ndjson(folder / f"{name}.jsonl")
