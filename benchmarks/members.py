"""What an encoder adds to `auto` on two sets of short texts, and how `auto` compares with extra trees."""

import polars as pl

from benchmarks.taggers import SHORT_TEXT, comments, parser, run_config

AUTO = [{"name": name, "method": "auto", "metric": f"{name}_f1"} for name in ("micro", "macro")]
TREES = {
    "name": "extra trees",
    "method": "sklearn.ensemble.ExtraTreesClassifier",
    "params": {"n_estimators": 150},
    "threshold": "global",
}


def texts(train, test, encoders):
    plain = {"name": "no encoder", "train": [*map(str, train)], "test": str(test), **SHORT_TEXT}
    encoded = [plain | {"name": name.rpartition("/")[2], "encoder": name} for name in encoders]
    return {"datasets": [plain, *encoded], "methods": AUTO}


def nlupp(data, folder, encoders):
    return texts([data / "nlupp/train.parquet"], data / "nlupp/test.parquet", encoders)


def goemotions(data, folder, encoders):
    files = [folder / f"{part}.parquet" for part in ("train", "dev", "test")]
    for file in files:
        comments(data, file.stem).write_parquet(file)
    return texts(files[:2], files[2], encoders)


def numbers(data, folder, encoders):
    homes = [data / "mulan" / name for name in ("birds", "emotions", "yeast", "scene", "cal500")]
    sets = [
        {
            "name": home.name,
            "path": sorted(map(str, home.glob("*.arff"))),
            "labels": f"{home / home.name}.xml",
        }
        for home in homes
    ]
    return {"datasets": sets, "methods": [AUTO[0], TREES], "evaluation": {"folds": 3}}


def main():
    cases = {case.__name__: case for case in (nlupp, goemotions, numbers)}
    options = parser(__doc__)
    options.add_argument("--only", nargs="+", choices=cases, default=[*cases])
    options.add_argument("--encoders", nargs="*", default=["sentence-transformers/all-MiniLM-L6-v2"])
    arguments = options.parse_args()
    for name in arguments.only:
        (folder := (arguments.work / f"members-{name}").resolve()).mkdir(parents=True, exist_ok=True)
        run_config(folder, cases[name](arguments.data.resolve(), folder, arguments.encoders))
        found = pl.read_csv(folder / "results/metrics.csv").filter(pl.col("metric").str.contains("cro_f1"))
        table = found.pivot("metric", index=["dataset", "method"], values="value", aggregate_function="mean")
        print(name, table.write_csv(float_precision=3), sep="\n", flush=True)


if __name__ == "__main__":
    main()
