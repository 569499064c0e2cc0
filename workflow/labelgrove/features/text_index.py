"""Find the labels whose texts occur in a row, wholly or in part, among hundreds of thousands."""

from typing import Any, NamedTuple

import numpy as np
import polars as pl

from labelgrove.features.label_texts import LabelTexts
from labelgrove.features.runs import runs_of
from labelgrove.features.terms import Numbering
from labelgrove.numeric.arrays import from_pairs, owners, pointers, unpack
from labelgrove.numeric.compilation import compiled
from labelgrove.numeric.lanes import load, prefetch, store, zeros

BEGINNING = 150  # a run counts half as early after this many characters, since titles come first
FEW_RUNS = 20_000  # up to this many in all label texts, each text is compared with every row
# What is measured for a row and a label's text. WEIGHT is that of the text's runs, and the others are shares
# of it: the runs that the row has, has early, has repeatedly, and has of those at the edges of words.
# TEXT is its place in `texts`.
FOUND, EARLY, REPEATED, EDGES, WEIGHT, TEXT = range(6)
_SHARES = (0,) * WEIGHT  # the first four are summed side by side, as lanes


class Seen(NamedTuple):
    """Row i has the index's runs runs[ptr[i]:ptr[i + 1]], each listed once."""

    ptr: np.ndarray
    runs: np.ndarray
    counts: np.ndarray  # runs x 2: how often the row has it, and where first
    lengths: np.ndarray  # for each row, the number of all its runs


class TextIndex(NamedTuple):
    """The label texts as sets of runs. A run weighs more, the fewer texts have it."""

    texts: pl.Series
    numbering: Numbering  # of the distinct runs
    weights: np.ndarray  # runs x 2: its weight, and the same again if it is at the edge of a word
    label_ptr: np.ndarray  # each label's texts
    text_ptr: np.ndarray  # each text's runs
    runs: np.ndarray
    totals: np.ndarray  # texts x 2: the sum of its runs' weights
    # A label is compared with a row only if the row has `needed` of the rarest runs of its texts.
    rare_ptr: np.ndarray  # for each run, the labels that have it among those
    rare_labels: np.ndarray
    needed: np.ndarray

    @classmethod
    def of(cls, given: LabelTexts) -> "TextIndex":
        # In "Mercury (planet)", the part in brackets only tells labels apart, and rows rarely spell it out.
        table = pl.DataFrame({"label": given.labels, "text": pl.Series(given.texts, dtype=pl.String)})
        short = table.with_columns(pl.col("text").str.replace(r"\s[(<\[][^(<\[]*[)>\]]$", ""))
        table = pl.concat([table, short]).unique(maintain_order=True).sort("label", maintain_order=True)
        labels, found = table["label"].to_numpy(), runs_of(table["text"].to_list())
        (numbering := Numbering()).add(keys := np.unique(found.keys))
        runs, at_edge = numbering.find(found.keys), np.zeros(len(keys), bool)
        at_edge[runs] = found.at_edge
        sets = from_pairs(owners(found.ptr), runs, (len(table), len(keys)))
        n_texts, sizes, owner = np.bincount(sets.indices), np.diff(sets.indptr), owners(sets.indptr)
        weights = np.log(1 + len(table) / n_texts)
        weights = np.column_stack([weights, weights * at_edge]).astype(np.float32)

        # The runs at the edges of words are lost in compounds and to endings, so they count as common.
        by_rarity = np.argsort(n_texts * (1 + 9 * at_edge), kind="stable")
        ranks = np.sort(owner.astype(np.int64) << 32 | np.argsort(by_rarity)[sets.indices]).astype(np.int32)
        kept = np.minimum(sizes, np.maximum(3, sizes // 4))
        rare = np.arange(sets.nnz) - sets.indptr[owner] < kept[owner]
        by_run = from_pairs(by_rarity[ranks[rare]], labels[owner[rare]], (len(keys), given.n_labels))
        needed = np.full(given.n_labels, 5, np.int8)
        np.minimum.at(needed, labels, np.clip(np.ceil(0.7 * kept), 1, 5).astype(np.int8))
        if sets.nnz <= FEW_RUNS:
            needed[labels] = 0

        return cls(
            table["text"],
            numbering,
            weights,
            pointers(np.bincount(labels, minlength=given.n_labels)).astype(np.uint32),
            *unpack(sets)[:2],
            (sets @ weights + 1e-9).astype(np.float32),
            *unpack(by_run)[:2],
            needed,
        )

    def read(self, texts: Any) -> Seen:
        ptr, keys, _ = runs_of(texts)
        seen_ptr, runs, counts = _distinct(ptr, self.numbering.find(keys), len(self.weights))
        return Seen(seen_ptr, runs, counts, ptr[1:] - ptr[:-1])

    def search(self, rows: Seen) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """(rows, labels, measures) of the labels that the rows may mention."""
        ptr, labels = _likely(rows.ptr, rows.runs, self.rare_ptr, self.rare_labels, self.needed)
        return owners(ptr), labels, self._measure(rows, ptr, labels)

    def compare(self, rows: Seen, labels: np.ndarray) -> np.ndarray:
        """rows x depth x measures, for each row's `labels`."""
        ptr = np.arange(len(labels) + 1) * labels.shape[1]
        return self._measure(rows, ptr, labels.ravel()).reshape(*labels.shape, TEXT + 1)

    def _measure(self, rows: Seen, ptr: np.ndarray, labels: np.ndarray) -> np.ndarray:
        texts = self.weights, self.label_ptr, self.text_ptr, self.runs, self.totals
        return _measure(*rows[:3], ptr, labels, *texts)


@compiled
def _distinct(
    row_ptr: np.ndarray, runs: np.ndarray, n_runs: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The first three arrays of `Seen`, from the rows' runs in their order. An unknown run is -1."""
    listed_to = np.zeros(n_runs, np.int32)  # one past the place where each run was last listed
    ptr, count = np.zeros(len(row_ptr), np.int64), 0
    seen, counts = np.empty(len(runs), np.uint32), np.empty((len(runs), 2), np.float32)
    for row in range(len(row_ptr) - 1):
        for at in range(row_ptr[row], row_ptr[row + 1]):
            if runs[at] >= 0:
                run = np.uint32(runs[at])
                if listed_to[run] <= ptr[row]:
                    seen[count], counts[count, 0], counts[count, 1] = run, 0, at - row_ptr[row]
                    listed_to[run] = count = count + 1
                counts[listed_to[run] - 1, 0] += 1
        ptr[row + 1] = count
    return ptr, seen, counts


@compiled
def _likely(
    seen_ptr: np.ndarray, seen: np.ndarray, rare_ptr: np.ndarray, rare_labels: np.ndarray, needed: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """For each row, the labels that need no run, and those of whose rarest runs it has enough."""
    always, missing = np.flatnonzero(needed == 0), needed.copy()
    likely, parts = np.empty(len(needed) + 1, np.int32), [np.empty(0, np.int32)]
    likely[: len(always)], ptr = always, np.zeros(len(seen_ptr), np.int64)
    for row in range(len(seen_ptr) - 1):
        count = np.uint64(len(always))
        for run in seen[seen_ptr[row] : seen_ptr[row + 1]]:
            for at in range(rare_ptr[run], rare_ptr[run + 1]):
                label = rare_labels[at]
                left = missing[label] - 1
                missing[label], likely[count] = max(left, -1), label
                count += np.uint64(left == 0)
        for label in range(len(needed)):
            missing[label] = needed[label]
        parts.append(likely[:count].copy())
        ptr[row + 1] = ptr[row] + np.int64(count)
    labels = np.empty(ptr[-1], np.int32)
    for row in range(len(ptr) - 1):
        labels[ptr[row] : ptr[row + 1]] = parts[row + 1]
    return ptr, labels


@compiled
def _measure(
    seen_ptr: np.ndarray,
    seen: np.ndarray,
    counts: np.ndarray,
    ptr: np.ndarray,
    labels: np.ndarray,
    weights: np.ndarray,
    label_ptr: np.ndarray,
    text_ptr: np.ndarray,
    runs: np.ndarray,
    totals: np.ndarray,
) -> np.ndarray:
    """pairs x measures. A label is measured by the text of which the row has the largest share."""
    result, zero, sums = (
        np.zeros((len(labels), TEXT + 1), np.float32),
        zeros(_SHARES),
        np.empty((1, WEIGHT), np.float32),
    )
    # `adds` has a line for each run of the row, and line 0, all zero, stands for the others.
    line, adds = (
        np.zeros(len(weights), np.uint32),
        np.zeros((min(len(seen), len(weights)) + 1, WEIGHT), np.float32),
    )
    for row in range(len(ptr) - 1):
        for at in range(seen_ptr[row], seen_ptr[row + 1]):
            run, own, late = seen[at], at - seen_ptr[row] + 1, (counts[at, 1] / BEGINNING) ** 2
            line[run], adds[own, FOUND], adds[own, EDGES] = own, weights[run, 0], weights[run, 1]
            adds[own, EARLY] = weights[run, 0] / (1 + late * late)
            adds[own, REPEATED] = weights[run, 0] * (2 - 2 / (1 + counts[at, 0] / 2))
        for pair in range(ptr[row], ptr[row + 1]):  # the texts lie far apart, so they are asked for early
            prefetch(runs, text_ptr[label_ptr[labels[pair]]])
            prefetch(totals, 2 * label_ptr[labels[pair]])
        for pair in range(ptr[row], ptr[row + 1]):
            for text in range(label_ptr[labels[pair]], label_ptr[labels[pair] + 1]):
                shares, total = zero, totals[text, 0]
                for at in range(text_ptr[text], text_ptr[text + 1]):
                    shares += load(adds, line[runs[at]], zero)
                store(sums, 0, shares)
                if total > 1e-6 and sums[0, FOUND] / total >= result[pair, FOUND]:
                    for share in FOUND, EARLY, REPEATED:
                        result[pair, share] = sums[0, share] / total
                    result[pair, EDGES] = sums[0, EDGES] / totals[text, 1]
                    result[pair, WEIGHT], result[pair, TEXT] = total, text
        for at in range(seen_ptr[row], seen_ptr[row + 1]):
            line[seen[at]] = 0
    return result
