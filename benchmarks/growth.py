"""How each stage of the workflow grows: `python -m benchmarks.growth`.

HOMER runs on generated data whose rows, labels and features are multiplied by ten in turn.
"""

import argparse
import csv
import json
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory

from labelgrove.jobs.job import STORE

# (rows, labels, features)
SIZES = [
    (10_000, 1_000, 10_000),
    (100_000, 1_000, 10_000),
    (100_000, 10_000, 10_000),
    (100_000, 10_000, 100_000),
    (1_000_000, 10_000, 100_000),
    (1_000_000, 100_000, 100_000),
]
STAGES = (
    "ingest",
    "split",
    "features",
    "plan",
    "membership",
    "train",
    "predict",
    "evaluate",
    "collect",
    "report",
)
FOLDS = 2


def measure(rows: int, labels: int, features: int, cores: int) -> list[str]:
    """For each stage its CPU seconds and largest job's peak MB; then prediction time per row."""
    config = {
        "datasets": [
            {"name": "synthetic", "synthetic": {"rows": rows, "labels": labels, "features": features}}
        ],
        "methods": [{"name": "homer", "method": "homer", "threshold": 0.5}],
        "evaluation": {"folds": FOLDS},
    }
    seconds, megabytes = defaultdict[str, float](float), defaultdict[str, float](float)
    with TemporaryDirectory() as folder:
        Path(folder, "config.yaml").write_text(json.dumps(config))
        command = [
            Path(sys.executable).with_name("labelgrove"),
            "run",
            "--cores",
            str(cores),
            "--quiet",
            "all",
        ]
        subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)
        for path in Path(folder, STORE, "logs").glob("*.json"):
            usage = json.loads(path.read_text())
            seconds[usage["stage"]] += usage["cpu_seconds"]
            megabytes[usage["stage"]] = max(megabytes[usage["stage"]], usage["peak_mb"])
        timings = csv.DictReader(Path(folder, "results/timings.csv").read_text().splitlines())
        predicting = sum(float(timing["predict_seconds"]) for timing in timings)
    return [*(f"{seconds[s]:.1f} / {megabytes[s]:,.0f}" for s in STAGES), f"{predicting / rows * 1e6:.1f}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cores", type=int, default=2)
    parser.add_argument("--steps", type=int, default=len(SIZES), help="how many of the sizes to run")
    arguments = parser.parse_args()
    header = ["rows", "labels", "features", *STAGES, "µs per predicted row"]
    print("CPU seconds / peak MB\n", f"| {' | '.join(header)} |", "|" + " --- |" * len(header), sep="\n")
    for size in SIZES[: arguments.steps]:
        print(f"| {' | '.join([*(f'{n:,}' for n in size), *measure(*size, arguments.cores)])} |", flush=True)


if __name__ == "__main__":
    main()
