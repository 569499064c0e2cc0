"""Time labelgrove beside its peers. Tables go to standard output, and every trial to a CSV file."""

import argparse
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl

from benchmarks.cases import Case, all_cases
from benchmarks.datasets import FOLDS, write_folds
from benchmarks.environments import WORK
from benchmarks.race import race
from benchmarks.tables import render
from benchmarks.trial import Figures


def count(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    add = parser.add_argument
    add("--data", type=Path, required=True, metavar="FOLDER", help="holds mulan/, tibkat/ and goemotions/")
    add("--only", nargs="+", choices=all_cases([1]), metavar="CASE", help="of %(choices)s")
    add("--sets", nargs="+", metavar="SET", help="only these of the cases' data sets")
    add("--entries", nargs="+", metavar="ENTRY", help="only these contestants, named as in the tables")
    add("--repeats", type=count, default=3, metavar="N", help="trials per fold (default: %(default)s)")
    add("--folds", type=count, default=FOLDS, metavar="N", help=f"how many of the {FOLDS} folds to run")
    add(
        "--threads",
        type=count,
        nargs="+",
        default=[1, 2],
        metavar="N",
        help="the threads cases compare these; all others use the first (default: 1 2)",
    )
    add("--limit", type=count, default=1800, metavar="SECONDS", help="per timed step (default: %(default)s)")
    add("--csv", type=Path, default=WORK / "trials.csv", metavar="FILE", help="default: %(default)s")
    return parser


def _select(args: argparse.Namespace) -> Iterator[tuple[str, Case]]:
    cases = all_cases(args.threads)
    for name in args.only or cases:
        sets = [s for s in cases[name].sets if not args.sets or s in args.sets]
        entries = [e for e in cases[name].entries if not args.entries or e.name in args.entries]
        if sets and entries:
            yield name, replace(cases[name], sets=sets, entries=entries)


def _run_case(case: Case, args: argparse.Namespace) -> Iterator[Figures]:
    for name in case.sets:
        with TemporaryDirectory(dir=WORK) as folder:
            folds = write_folds(args.data, name, case.scaling, args.folds, Path(folder))
            for row in race(case, folds, args.repeats, args.limit):
                print(f"{name}, fold {row['fold']}, repeat {row['repeat']}: {row['entry']}", file=sys.stderr)
                yield {"set": name} | row


def main() -> int:
    parser = _parser()
    args = parser.parse_args()
    if not args.data.is_dir():
        parser.error(f"{args.data} is not a folder")
    cases = dict(_select(args))
    known = {name for case in cases.values() for name in (*case.sets, *(e.name for e in case.entries))}
    if unknown := {*(args.sets or ()), *(args.entries or ())} - known:
        parser.error(f"nothing to run for {', '.join(sorted(unknown))}")
    WORK.mkdir(exist_ok=True)
    rows: list[Figures] = []
    for name, case in cases.items():
        for row in _run_case(case, args):
            rows.append({"case": name} | row)
            # Rewritten after each trial, so that an interrupted run keeps what it measured.
            pl.DataFrame(rows, infer_schema_length=None).write_csv(args.csv)
        print(render(name, case, [row for row in rows if row["case"] == name]), flush=True)
    return int(any("failed" in row for row in rows))


if __name__ == "__main__":
    sys.exit(main())
