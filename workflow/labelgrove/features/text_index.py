"""Find the labels whose texts occur in a row, wholly or in part, among hundreds of thousands."""

from typing import NamedTuple

import numpy as np
import polars as pl

from labelgrove.features.label_texts import LabelTexts
from labelgrove.features.runs import Runs, runs_of
from labelgrove.numeric.arrays import from_pairs, owners, pointers, unpack
from labelgrove.numeric.compilation import compiled

BEGINNING = 150  # a run counts half as early after this many characters, since titles come first
FEW_RUNS = 20_000  # up to this many in all label texts, each text is compared with every row
# What is measured for a row and a label's text. WEIGHT is that of the text's runs, and the others are shares
# of it: the runs that the row has, has early, has repeatedly, and has of those at the edges of words.
# TEXT is its place in `texts`.
FOUND, EARLY, REPEATED, EDGES, WEIGHT, TEXT = range(6)


class TextIndex(NamedTuple):
    """The label texts as sets of runs. A run weighs more, the fewer texts have it."""

    texts: pl.Series
    keys: np.ndarray  # of the distinct runs, sorted; the last is larger than any run's
    directory: np.ndarray  # for each value of a key's first bits, the first key that is not smaller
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
        keys, first, runs = np.unique(found.keys, return_index=True, return_inverse=True)
        sets = from_pairs(owners(found.ptr), runs, (len(table), len(keys)))
        n_texts, sizes, owner = np.bincount(sets.indices), np.diff(sets.indptr), owners(sets.indptr)
        weights = np.log(1 + len(table) / n_texts)
        weights = np.column_stack([weights, weights * found.at_edge[first]]).astype(np.float32)

        # The runs at the edges of words are lost in compounds and to endings, so they count as common.
        rarest = np.lexsort(((n_texts * (1 + 9 * found.at_edge[first]))[sets.indices], owner))
        kept = np.minimum(sizes, np.maximum(3, sizes // 4))
        rarest = rarest[np.arange(sets.nnz) - sets.indptr[owner] < kept[owner]]
        by_run = from_pairs(sets.indices[rarest], labels[owner[rarest]], (len(keys), given.n_labels))
        needed = np.full(given.n_labels, 5, np.int16)
        np.minimum.at(needed, labels, np.clip(np.ceil(0.7 * kept), 1, 5).astype(np.int16))
        if sets.nnz <= FEW_RUNS:
            needed[labels] = 0

        bits = len(keys).bit_length() + 1
        starts = np.arange(2**bits, dtype=np.uint64) << np.uint64(64 - bits)
        return cls(
            table["text"],
            np.append(keys, np.uint64(2**64 - 1)),
            np.searchsorted(keys, starts).astype(np.uint32),
            weights,
            pointers(np.bincount(labels, minlength=given.n_labels)).astype(np.uint32),
            *unpack(sets)[:2],
            (sets @ weights + 1e-9).astype(np.float32),
            *unpack(by_run)[:2],
            needed,
        )

    def search(self, rows: Runs) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """(rows, labels, measures) of the labels that the rows may mention."""
        seen_ptr, seen, counts = _look_up(rows.ptr, rows.keys, self.keys, self.directory)
        ptr, labels = _likely(seen_ptr, seen, self.rare_ptr, self.rare_labels, self.needed)
        return owners(ptr), labels, self._measure(seen_ptr, seen, counts, ptr, labels)

    def compare(self, rows: Runs, labels: np.ndarray) -> np.ndarray:
        """rows x depth x measures, for each row's `labels`."""
        ptr = np.arange(len(labels) + 1) * labels.shape[1]
        seen = _look_up(rows.ptr, rows.keys, self.keys, self.directory)
        return self._measure(*seen, ptr, labels.ravel()).reshape(*labels.shape, TEXT + 1)

    def _measure(self, *arrays: np.ndarray) -> np.ndarray:
        return _measure(*arrays, self.weights, self.label_ptr, self.text_ptr, self.runs, self.totals)


@compiled
def _look_up(
    row_ptr: np.ndarray, row_keys: np.ndarray, keys: np.ndarray, directory: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each row, the known runs that it has; and for each of those, its count and its first place."""
    shift, last = np.uint64(64 - round(np.log2(len(directory)))), np.full(len(keys), -1, np.int64)
    ptr, count = np.zeros(len(row_ptr), np.int64), 0
    seen, counts = np.empty(len(row_keys), np.uint32), np.empty((len(row_keys), 2), np.float32)
    for row in range(len(row_ptr) - 1):
        for at in range(row_ptr[row], row_ptr[row + 1]):
            run = np.int64(directory[row_keys[at] >> shift])
            while keys[run] < row_keys[at]:
                run += 1
            if keys[run] == row_keys[at] and run < len(keys) - 1:
                if last[run] < ptr[row]:
                    seen[count], counts[count, 0], counts[count, 1] = run, 0, at - row_ptr[row]
                    last[run], count = count, count + 1
                counts[last[run], 0] += 1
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
        count = len(always)
        for run in seen[seen_ptr[row] : seen_ptr[row + 1]]:
            for at in range(rare_ptr[run], rare_ptr[run + 1]):
                label = rare_labels[at]
                left = missing[label] - 1
                missing[label], likely[count] = max(left, -1), label
                count += left == 0
        for label in range(len(needed)):
            missing[label] = needed[label]
        parts.append(likely[:count].copy())
        ptr[row + 1] = ptr[row] + count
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
    result, zero = np.zeros((len(labels), TEXT + 1), np.float32), np.float32(0)
    # `adds` has a line for each run of the row, and line 0, all zero, stands for the others.
    line, adds = np.zeros(len(weights), np.uint32), np.zeros((len(weights) + 1, WEIGHT), np.float32)
    for row in range(len(ptr) - 1):
        for at in range(seen_ptr[row], seen_ptr[row + 1]):
            run, own, late = seen[at], at - seen_ptr[row] + 1, (counts[at, 1] / BEGINNING) ** 2
            line[run], adds[own, FOUND], adds[own, EDGES] = own, weights[run, 0], weights[run, 1]
            adds[own, EARLY] = weights[run, 0] / (1 + late * late)
            adds[own, REPEATED] = weights[run, 0] * (2 - 2 / (1 + counts[at, 0] / 2))
        for pair in range(ptr[row], ptr[row + 1]):
            for text in range(label_ptr[labels[pair]], label_ptr[labels[pair] + 1]):
                found, early, repeated, edges = zero, zero, zero, zero
                for at in range(text_ptr[text], text_ptr[text + 1]):
                    of = line[runs[at]]
                    found, early = found + adds[of, FOUND], early + adds[of, EARLY]
                    repeated, edges = repeated + adds[of, REPEATED], edges + adds[of, EDGES]
                total = totals[text, 0]
                if total > 1e-6 and found / total >= result[pair, FOUND]:
                    result[pair, FOUND], result[pair, EARLY] = found / total, early / total
                    result[pair, REPEATED], result[pair, EDGES] = repeated / total, edges / totals[text, 1]
                    result[pair, WEIGHT], result[pair, TEXT] = total, text
        for at in range(seen_ptr[row], seen_ptr[row + 1]):
            line[seen[at]] = 0
    return result
