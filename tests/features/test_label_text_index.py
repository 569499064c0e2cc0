"""The index of label texts against a plain version on sets of strings."""

import math
import re
from collections import Counter

import numpy as np
import pytest

from labelgrove.features import text_index
from labelgrove.features.label_texts import LabelTexts
from labelgrove.features.text_index import EARLY, FOUND, TextIndex


def index_of(texts, labels=None):
    labels = np.arange(len(texts)) if labels is None else np.array(labels)
    return TextIndex.of(LabelTexts(labels.astype(np.int32), texts, int(labels.max()) + 1, labels < 0))


def found(index, row):
    return index.compare(index.read([row]), np.arange(len(index.needed), dtype=np.int32)[None])[0]


def plain_runs(text):
    spaced = "  " + "".join(f"{word}  " for word in re.findall(r"\w+", text.lower()))
    return {spaced[at : at + 4] for at in range(len(spaced) - 3)}


def random_texts(random, count, most_words):
    words = ["".join(random.choice(list("abcdeж"), random.integers(1, 9))) for _ in range(150)]
    return [" ".join(random.choice(words, random.integers(1, most_words))) for _ in range(count)]


def test_the_share_found_is_that_of_the_weighted_runs():
    random = np.random.default_rng(0)
    texts, rows = sorted(set(random_texts(random, 60, 4))), random_texts(random, 10, 40)
    holders = Counter(run for text in texts for run in plain_runs(text))

    def weight(runs):
        return sum(math.log(1 + len(texts) / holders[run]) for run in runs)

    index = index_of(texts)
    for row in rows:
        expected = [weight(plain_runs(text) & plain_runs(row)) / weight(plain_runs(text)) for text in texts]
        np.testing.assert_allclose(found(index, row)[:, FOUND], expected, atol=1e-5)


def test_a_search_among_many_texts_misses_none_that_a_row_has_in_full(monkeypatch):
    monkeypatch.setattr(text_index, "FEW_RUNS", 0)
    random = np.random.default_rng(1)
    texts = random_texts(random, 400, 6)
    rows = [f"{row} {texts[7 * number]}" for number, row in enumerate(random_texts(random, 30, 6))]
    index = index_of(texts)
    numbers, labels, _ = index.search(index.read(rows))
    pairs = list(zip(numbers.tolist(), labels.tolist(), strict=True))
    assert {(number, 7 * number) for number in range(30)} <= set(pairs)
    assert len(set(pairs)) == len(pairs) < 30 * 400 / 5


@pytest.mark.parametrize(
    ("name", "row"),
    [
        ("Café au lait", "one CAFE-AU-LAIT, please"),
        ("Mercury (planet)", "the orbit of Mercury"),
        ("Beugungsgitter", "Beugungsgitterherstellung"),
        ("библиотека", "в библиотеке тихо"),
        ("机器学习", "我们研究机器学习的方法"),
        ("पुस्तकालय", "यह पुस्तकालयों की सूची है"),
    ],
)
def test_a_name_is_found_in_any_script_whatever_its_ending(name, row):
    own, other, empty = found(index_of([name, "something else", "..."]), row)[:, FOUND]
    assert own > 0.65 and other < 0.2 and empty == 0


def test_a_label_is_measured_by_its_best_text_and_a_title_counts_as_early():
    index = index_of(["automobile", "car", "bicycle"], [0, 0, 1])
    car, bicycle = found(index, "A car. " + "Nothing more. " * 60 + "A bicycle.")
    assert car[FOUND] == bicycle[FOUND] == pytest.approx(1)
    assert car[EARLY] > 0.99 and bicycle[EARLY] < 0.01
