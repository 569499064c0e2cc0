"""Small made-up results databases, with scores that the tests can predict."""

import json
from importlib.resources import files
from pathlib import Path

import duckdb
import numpy as np

from labelgrove.report.measures import METRICS

AWKWARD = ["<b>", "C#", "a_b", "=1+1", "$x$", "música", "标签", "</script>", "_x", "[1]"]


def method(name, kind, quality, seconds=1.0, only=None, **swept):
    """A method whose metrics average `quality` on the first data set, and .02 less on each next one."""
    full = f"{name}[{','.join(f'{key}={value}' for key, value in swept.items())}]" if swept else name
    return {"name": full, "family": name, "kind": kind, "quality": quality, "seconds": seconds} | {
        "only": only,
        "swept": swept,
    }


def build(path, datasets, methods, n_labels=16, folds=3, extra=None):
    """A data set named `demo` is synthetic. `extra` maps table names to more rows."""
    with duckdb.connect(path, config={"threads": 1}) as database:
        database.execute(files("labelgrove.report").joinpath("schema.sql").read_text())
        tables = _rows(datasets, methods, n_labels, folds)
        for table, rows in (extra or {}).items():
            tables[table] = tables.get(table, []) + rows
        for table, rows in tables.items():
            if rows:
                values = ",".join(f"({','.join(map(_literal, row))})" for row in rows)
                database.execute(f"INSERT INTO {table} VALUES {values}")
        database.execute(f"SET VARIABLE names = [{','.join(map(_literal, AWKWARD))}]")
        database.execute(Path(__file__).with_name("label_tables.sql").read_text())
        database.execute(files("labelgrove.report").joinpath("finish.sql").read_text())
    return path


def _literal(value):
    return "NULL" if value is None else "'" + str(value).replace("'", "''") + "'"


def _rows(datasets, methods, n_labels, folds):
    tables = {name: [] for name in ("metrics", "timings", "diagnostics", "candidates", "reliability")}
    tables["datasets"] = [
        (name, place, name == "demo", "none", 2000, None, None, 300, n_labels, 2.5, 2.5 / n_labels, 120)
        for place, name in enumerate(datasets)
    ]
    tables["files"] = [(name, f"data/{name}.arff", "ab12" * 16) for name in datasets]
    tables["methods"] = [
        (m["name"], place, m["kind"], m["family"], json.dumps(m["swept"])) for place, m in enumerate(methods)
    ]
    tables["sweeps"] = [(m["name"], *pair) for m in methods for pair in m["swept"].items()]
    tables["provenance"] = [
        ("seed", 0),
        ("command", "snakemake --cores 8"),
        ("config_file", "config.yaml"),
        ("config", "seed: 0\n"),
    ]
    tables["provenance"] += [("version duckdb", "2.0.1")]
    for place, dataset in enumerate(datasets):
        for m in methods:
            if m["only"] in (None, dataset):
                for fold in range(folds):
                    value = m["quality"] - 0.02 * place + 0.01 * (fold - (folds - 1) / 2)
                    for table, rows in _trial(m, value, place).items():
                        tables[table] += [(dataset, m["name"], 0, fold, *row) for row in rows]
    return tables


def _trial(m, value, place):
    seconds = m["seconds"] * (place + 1)
    rows = {
        "metrics": [
            (name, value if style.better > 0 else (1 - value) / 10) for name, style in METRICS.items()
        ],
        "timings": [(0.75 * seconds, 0.5 * seconds if m["kind"] == "auto" else 0, 0.25 * seconds)],
        "diagnostics": [("classifiers_trained", 100), ("examples_processed", 1e6 * seconds)],
    }
    rows["diagnostics"] += [("classifiers_fired", 40 * seconds)]
    if "." in m["kind"]:  # an outside estimator
        del rows["diagnostics"]
    if m["kind"] == "rakel":
        rows["diagnostics"] += [("member_accuracy", value / 3)]
    if m["kind"] == "frakel":
        names = ("member_accuracy", "member_rows_share", "selected_share", "router_threat_score", "beta")
        rows["diagnostics"] += [(name, value / 2) for name in names]
        rows["candidates"] = [
            ("beta", beta, "micro_f1", value - (beta - 0.3) ** 2, beta == 0.3)
            for beta in np.arange(1, 8) / 10
        ]
    if m["kind"] == "auto":
        rows["candidates"] = [
            ("model", "br, C=1", "micro_f1", value - 0.1, False),
            ("model", "br + kernel, γ=2, α=1", "micro_f1", value, True),
        ]
        rows["reliability"] = [(b, 200, (b + 0.5) / 20, 10 * b + 5) for b in range(20)]
    return rows
