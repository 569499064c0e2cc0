"""Plant label errors in 5% of the rows, and count those that the report's list of suspects finds."""

import numpy as np
import polars as pl

from benchmarks.taggers import SHORT_TEXT, comments, parser, run

SHARE = 0.05
KINDS = ("dropped", "added", "swapped")


def plant(table, seed):
    """The table with errors, and one (id, kind, label) for each tag that was dropped or added."""
    rng, lists, errors = np.random.default_rng(seed), table["labels"].to_list(), []
    every_tag = [tag for tags in lists for tag in tags]  # so a wrong tag is as frequent as a right one
    labelled = [row for row, tags in enumerate(lists) if tags]
    for number, row in enumerate(rng.choice(labelled, round(SHARE * len(lists)), replace=False).tolist()):
        kind, true = KINDS[number % 3], list(lists[row])
        if kind != "added":
            errors.append((table["id"][row], kind, lists[row].pop(rng.integers(len(true)))))
        if kind != "dropped":
            while (tag := every_tag[rng.integers(len(every_tag))]) in true:
                pass
            lists[row].append(tag)
            errors.append((table["id"][row], kind, tag))
    changed = table.with_columns(labels=pl.Series(lists, dtype=pl.List(pl.String)))
    return changed, pl.DataFrame(errors, ["Id", "kind", "Label"], orient="row")


def count(errors, suspects):
    """An error counts as found only if the list names both its row and its label."""
    found = errors.join(suspects, ["Id", "Label"], how="semi")
    planted, caught = (table.unique("Id") for table in (errors, found))
    first = suspects.head(100).join(errors, ["Id", "Label"], how="semi")
    cells = [f"{len(planted):,}", f"{len(suspects):,}", f"{len(caught):,} ({len(caught) / len(planted):.0%})"]
    cells += [f"{(caught['kind'] == kind).sum() / (planted['kind'] == kind).sum():.0%}" for kind in KINDS]
    return [*cells, str(len(first))]


def main():
    options = parser(__doc__)
    options.add_argument("--sets", nargs="+", default=["nlupp", "goemotions"])
    options.add_argument("--seed", type=int, default=0)
    arguments = options.parse_args()
    print(f"| | planted | listed | found | {' | '.join(KINDS)} | planted among the first 100 |")
    for name in arguments.sets:
        data, folder = arguments.data, arguments.work / f"planted-{name}-{arguments.seed}"
        table = (
            comments(data, "train")
            if name == "goemotions"
            else pl.read_parquet(data / name / "train.parquet")
        )
        changed, errors = plant(table, arguments.seed)
        folder.mkdir(parents=True, exist_ok=True)
        changed.write_parquet(folder / "rows.parquet")
        run(folder, {"name": name, "path": "rows.parquet", **SHORT_TEXT}, {"name": "auto"})
        suspects = pl.read_csv(folder / "results/tables/likely-mislabelled-rows.csv", infer_schema=False)
        print(f"| {name} | {' | '.join(count(errors, suspects))} |", flush=True)


if __name__ == "__main__":
    main()
