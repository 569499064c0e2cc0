import numpy as np

from labelgrove.features import shards
from labelgrove.features.shards import Encoded, cut_shards, keys_of, vectors_of

TEXTS = [f"text number {number}" for number in range(3000)]


def test_each_distinct_text_is_in_one_shard_and_an_edit_changes_few(monkeypatch):
    monkeypatch.setattr(shards, "SHARD_TOKENS", 600)
    before = cut_shards(TEXTS + TEXTS[::3], 48)
    assert [text for shard in before for text in shard] == TEXTS and len(before) > 20
    after = cut_shards([*TEXTS[:100], "a new one", *TEXTS[100:2000], *TEXTS[2001:]], 48)
    assert 2 <= sum(shard not in before for shard in after) <= 5


def test_a_text_gets_its_own_vector_and_only_its_beginning_matters():
    long = "word " * 1000
    cut = cut_shards([*TEXTS[:5], long + "a", long + "b"], 8)
    assert sum(map(len, cut)) == 6
    encoded = [Encoded(keys_of(shard), np.arange(len(shard))[:, None]) for shard in cut]
    assert vectors_of([long, TEXTS[3], f" {TEXTS[0]}\n"], 8, encoded).ravel().tolist() == [5, 3, 0]
