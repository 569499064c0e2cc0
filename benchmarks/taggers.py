"""Fit the taggers that the benchmarks of a model in service use, through the workflow as a user would."""

import argparse
import subprocess
import sys
from pathlib import Path

import numpy as np
import polars as pl
import yaml

LABELGROVE = [str(Path(sys.executable).with_name("labelgrove"))]
TEXT = {"labels": "labels", "text": ["text"], "id": "id"}
SHORT_TEXT = TEXT | {"terms": ["words", "pairs", "characters"]}


def parser(description):
    made = argparse.ArgumentParser(description=description)
    made.add_argument("--data", type=Path, required=True, help="as for `python -m benchmarks`")
    made.add_argument(
        "--work", type=Path, default=Path("benchmarks/.work/taggers"), help="models are kept here"
    )
    return made


def comments(data, part):
    """GoEmotions, with a list of label names for each comment."""
    folder, layout = data / "goemotions", {"separator": "\t", "has_header": False, "quote_char": None}
    table = pl.read_csv(
        folder / f"{part}.tsv", new_columns=["text", "labels", "id"], infer_schema=False, **layout
    )
    names = pl.Series((folder / "labels.txt").read_text().split())
    return table.with_columns(
        pl.col("labels").str.split(",").list.eval(pl.lit(names).gather(pl.element().cast(int)))
    )


def run(folder, dataset, method, *targets, **more):
    config = {"datasets": [dataset], "methods": [method], "tagger": {"method": method["name"]}, **more}
    run_config(folder, config, *targets)


def run_config(folder, config, *targets):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "config.yaml").write_text(yaml.safe_dump(config))
    subprocess.run([*LABELGROVE, "run", *targets, "--cores", "1"], cwd=folder, check=True, stdout=sys.stderr)


def fitted(name, data, work):
    """The model of a data set's training rows, and the file of its test rows."""
    data, folder, method = data.resolve(), (work / name).resolve(), {"name": "auto"}
    folder.mkdir(parents=True, exist_ok=True)
    if name == "goemotions":
        train, test, options = folder / "train.parquet", folder / "test.parquet", SHORT_TEXT
        comments(data, "train").write_parquet(train)
        comments(data, "test").write_parquet(test)
    elif name == "tibkat":
        train, test = (data / f"tibkat/de_{part}.parquet" for part in ("train", "dev"))
        options, method = TEXT | {"categorical": ["record_type"]}, {"name": "homer", "calibrate": True}
    else:
        train, test = folder / "train.arff", folder / "test.arff"
        options = {"labels": str(data / "mulan/bibtex/bibtex.xml")}
        header, _, body = (data / "mulan/bibtex/bibtex.arff").read_text().partition("@data")
        rows = np.random.default_rng(0).permutation(body.strip().splitlines())
        for file, part in zip((train, test), np.split(rows, [4880]), strict=True):
            file.write_text("\n".join([f"{header}@data", *part, ""]))
    run(
        folder, {"name": name, "train": str(train), "test": str(test), **options}, method, "results/model.lgm"
    )
    return folder / "results/model.lgm", test
