"""Time each feature through each interface that has it, on some comments and on ten times as many."""

import json
import resource
import subprocess
import sys
import time
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.request import Request, urlopen

import polars as pl

import labelgrove as lg
from benchmarks import serving
from benchmarks.taggers import LABELGROVE, SHORT_TEXT, comments, parser, run

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
ROWS_PER_REQUEST = 1000


def seconds(action, *arguments, **options):
    """The CPU seconds of this process and of those that it starts."""

    def now():
        return time.process_time() + sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    start = now()
    action(*arguments, **options)
    return now() - start


def command(*words):
    subprocess.run([*LABELGROVE, *map(str, words)], check=True, capture_output=True)


def fitting(folder, file):
    """Each run starts from nothing, and leaves its model in a folder of its name."""
    dataset, br = {"name": "comments", "path": str(file), **SHORT_TEXT}, {"name": "br"}
    names = pl.read_csv(file)["labels"].str.split(",").explode().unique().sort()
    pl.DataFrame({"label": names, "text": "a feeling of " + names}).write_csv(folder / "texts.csv")
    runs = {
        "br": (dataset, br, "results/model.lgm"),
        "br, with five folds, all measures and the report": (dataset, br),
        "br with `tune` over three values of C": (
            dataset,
            br | {"tune": {"C": [0.1, 1, 10]}},
            "results/model.lgm",
        ),
        "auto": (dataset | {"label_texts": str(folder / "texts.csv")}, {"name": "auto"}, "results/model.lgm"),
    }
    if find_spec("sentence_transformers"):
        runs["br with an encoder"] = dataset | {"encoder": ENCODER}, br, "results/model.lgm"
    for name, arguments in runs.items():
        yield f"workflow: {name}", seconds(run, folder / name, *arguments)


def tagging(folder, file):
    model, other = (folder / name / "results/model.lgm" for name in ("auto", "br"))
    tagger, second = lg.load_model(model), lg.load_model(other)
    tagger.tag(["loads the compiled code"], explain=True)
    uses = {
        "predict": (["predict", model, file], lambda: tagger.tag(file)),
        "--min-precision": (
            ["predict", model, file, "--min-precision", 0.7],
            lambda: tagger.tag(file, min_precision=0.7),
        ),
        "--explain": (["predict", model, file, "--explain"], lambda: tagger.tag(file, explain=True)),
        "evaluate": (["evaluate", model, file], lambda: tagger.evaluate(file)),
        "evaluate two models": (["evaluate", model, other, file], lambda: tagger.compare(second, file)),
        "evaluate -o page.html": (
            ["evaluate", model, file, "-o", folder / "page.html"],
            lambda: lg.write_evaluation(folder / "page.html", [(model, tagger.evaluate(file))]),
        ),
    }
    for name, (words, call) in uses.items():
        yield f"command: {name}", seconds(command, *words)
        yield f"Python: {name}", seconds(call)

    rows, (server, port) = pl.read_csv(file).select("text"), serving.start(model, 1)
    try:
        idle = serving.cpu_seconds(server)
        for batch in rows.iter_slices(ROWS_PER_REQUEST):
            urlopen(
                Request(f"http://127.0.0.1:{port}/tag", json.dumps({"rows": batch.to_dicts()}).encode())
            ).read()
        yield f"serve: {ROWS_PER_REQUEST:,} rows a request", serving.cpu_seconds(server) - idle
    finally:
        server.terminate()
        server.wait()


def main():
    options = parser(__doc__)
    options.add_argument("--rows", type=int, nargs="+", default=[5000, 50_000])
    arguments = options.parse_args()
    table = pl.concat(comments(arguments.data, part) for part in ("train", "dev", "test"))
    figures = {}
    for n_rows in arguments.rows:
        with TemporaryDirectory() as name:
            folder, file = Path(name), Path(name, "comments.csv")
            table[:n_rows].with_columns(pl.col("labels").list.join(",")).write_csv(file)
            for case in fitting, tagging:
                for title, taken in case(folder, file):
                    print(f"{n_rows:,} rows, {title}: {taken:.2f}", file=sys.stderr)
                    figures.setdefault(title, []).append(f"{taken:.2f}")
    print("| CPU seconds |", " | ".join(f"{n_rows:,} rows" for n_rows in arguments.rows), "|")
    for title, own in figures.items():
        print(f"| {title} | {' | '.join(own)} |")


if __name__ == "__main__":
    main()
