"""Remove the words that `explain` gives for each row's best tag, and see how far its score falls."""

import re
import time

import numpy as np
import polars as pl

import labelgrove as lg
from benchmarks.taggers import fitted, parser

ROWS = 500
WORD = re.compile(r"\w+|[^\w\s]")


def scores_without(tagger, rows, labels, words):
    texts = [
        WORD.sub(lambda word, gone=gone: " " if word[0].lower() in gone else word[0], text)
        for text, gone in zip(rows["text"], words, strict=True)
    ]
    ranked = tagger.tag(rows.with_columns(text=pl.Series(texts)), top_k=64).to_dicts()
    scores = (dict(zip(row["labels"], row["scores"], strict=True)) for row in ranked)
    return np.array([own.get(label, 0) for own, label in zip(scores, labels, strict=True)])


def main():
    arguments, rng = parser(__doc__).parse_args(), np.random.default_rng(0)
    print(
        "| | score | without the reasons | without as many random words | rows where it fell | CPU ms a row |"
    )
    for name in ("goemotions", "tibkat"):
        model, test = fitted(name, arguments.data, arguments.work)
        tagger, rows = lg.load_model(model), pl.read_parquet(test).head(ROWS)
        tagger.tag(rows.head(1))
        start = time.process_time()
        tags = tagger.tag(rows, top_k=1, explain=True)
        each = 1000 * (time.process_time() - start) / ROWS
        labels, reasons = tags["labels"].list.first(), tags["because"].list.first().to_list()
        by_chance = [
            rng.permutation(sorted(set(WORD.findall(text.lower()))))[: len(own)].tolist()
            for text, own in zip(rows["text"], reasons, strict=True)
        ]
        found = [scores_without(tagger, rows, labels, words) for words in ([[]] * ROWS, reasons, by_chance)]
        means = " | ".join(f"{scores.mean():.2f}" for scores in found)
        print(f"| {name} | {means} | {(found[1] < found[0]).mean():.1%} | {each:.0f} |")


if __name__ == "__main__":
    main()
