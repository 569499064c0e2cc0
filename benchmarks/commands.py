"""Time whole commands and raw text beside release 0.1.0. The two take turns, after a run that compiles."""

import os
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl

from benchmarks.environments import RELEASED, variables
from benchmarks.taggers import LABELGROVE, comments, parser

ONE_ROW = """
import sys, time, labelgrove as lg, polars as pl
tagger, texts = lg.load_model("results/model.lgm"), pl.read_csv(sys.argv[1])["text"][-1000:]
tagger.tag({"text": texts[:1]})
start = time.perf_counter()
for text in texts:
    tagger.tag({"text": [text]})
print(time.perf_counter() - start)
"""
FEATURES = """
import sys, labelgrove as lg
from labelgrove.split.features import FeatureTransformer
FeatureTransformer.fit_transform(lg.read_dataset(sys.argv[1], labels="labels", text=["text"]).features)
"""


def write_inputs(data, folder):
    rows, random = (
        comments(data, "train").with_columns(pl.col("labels").list.join(",")),
        np.random.default_rng(0),
    )
    rows[:5000].write_csv(folder / "comments.csv")
    numbers = {f"f{column}": random.normal(size=1000).round(3) for column in range(4999)}
    pl.DataFrame(numbers | {"tags": rows["labels"][:1000]}).write_csv(folder / "wide.csv")
    abstracts = pl.read_parquet(data / "tibkat/en_train.parquet")["text"]
    long = [" ".join(abstracts.sample(200, seed=seed))[:100_000] for seed in range(2000)]
    pl.DataFrame({"text": long, "labels": rows["labels"][:2000]}).write_csv(folder / "long.csv")


def cases(inputs):
    """For each, the commands that prepare it, and those that are timed."""
    init, run = [*LABELGROVE, "init", inputs / "comments.csv"], [*LABELGROVE, "run", "--cores", "2"]
    found = {
        "the demo": ([], [run]),
        "init and run on 5,000 comments": ([], [init, run]),
        "init on 5,000 columns": ([], [[*LABELGROVE, "init", inputs / "wide.csv"]]),
        "features of 2,000 long documents": ([], [[sys.executable, "-c", FEATURES, inputs / "long.csv"]]),
    }
    for method in ("br", "auto"):
        model = [*run, "results/model.lgm", "--config", f"methods=[{{name: {method}}}]"]
        found[f"1,000 single rows, {method}"] = [init, model], [[sys.executable, "-c", ONE_ROW, init[-1]]]
    return found


def measure(prepare, commands, environment):
    """Wall seconds, unless the command prints its own; CPU seconds; and the largest process's peak MB."""
    figures = []
    with TemporaryDirectory() as folder:
        for command in (*prepare, *commands):
            start, streams = time.perf_counter(), {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
            with subprocess.Popen(command, cwd=folder, env=variables(environment), **streams) as process:
                said, (_, status, usage) = process.stdout.read(), os.wait4(process.pid, 0)
            if status:
                sys.exit(f"This failed: {command}")
            wall = float(said) if ONE_ROW in command else time.perf_counter() - start
            figures.append((wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6))
    timed = np.array(figures[len(prepare) :])
    return *timed[:, :2].sum(axis=0), timed[:, 2].max()


def main():
    options = parser(__doc__)
    options.add_argument("--only", default="", help="the cases whose name contains this")
    options.add_argument("--repeats", type=int, default=3)
    arguments = options.parse_args()
    with TemporaryDirectory() as inputs:
        # In a process of its own, since a child's peak memory starts at its parent's.
        with ProcessPoolExecutor(1, get_context("spawn")) as pool:
            pool.submit(write_inputs, arguments.data, Path(inputs)).result()
        print("| | wall s | in 0.1.0 | CPU s | in 0.1.0 | peak MB | in 0.1.0 |")
        for name, case in cases(Path(inputs)).items():
            if arguments.only in name:
                turns = [
                    [measure(*case, one) for one in (None, RELEASED)] for _ in range(1 + arguments.repeats)
                ]
                figures = np.median(turns[1:], axis=0).T.ravel()
                print(f"| {name} | {' | '.join(f'{figure:,.2f}' for figure in figures)} |", flush=True)


if __name__ == "__main__":
    main()
