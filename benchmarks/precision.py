"""Check the promise of `min_precision` on test rows."""

import polars as pl

import labelgrove as lg
from benchmarks.taggers import fitted, parser

ENOUGH_TAGS = 30


def main():
    options = parser(__doc__)
    options.add_argument("--sets", nargs="+", default=["goemotions", "bibtex", "tibkat"])
    arguments = options.parse_args()
    print(f"| | asked | precision | recall | tags | lowest of a label with {ENOUGH_TAGS} tags |")
    for name in arguments.sets:
        model, test = fitted(name, arguments.data, arguments.work)
        tagger = lg.load_model(model)
        for asked in (0, 0.8, 0.9, 0.95):
            try:
                found = tagger.evaluate(test, min_precision=asked)
            except lg.ConfigError as error:
                print(f"| {name} | {asked} | {error} |")
                continue
            labels = found.labels.with_columns(tags=pl.col("tp") + pl.col("fp"))
            lowest = labels.filter(pl.col("tags") >= ENOUGH_TAGS)["precision"].min()
            figures = [f"{found.metrics[metric]:.3f}" for metric in ("micro_precision", "micro_recall")]
            figures += [f"{labels['tags'].sum():,}", "" if lowest is None else f"{lowest:.2f}"]
            print(f"| {name} | {asked or 'nothing'} | {' | '.join(figures)} |", flush=True)


if __name__ == "__main__":
    main()
