"""A read-only view of results.duckdb, in the shapes that the report asks for."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace as Row
from typing import NamedTuple

import duckdb

from labelgrove.report.measures import MEASURES, METRICS, measure

QUERIES = Path(__file__).with_name("queries")
DEFAULT_METRIC = "micro_f1"  # every trial has it


class Score(NamedTuple):
    mean: float
    sd: float | None
    trials: list[float]


class Published(NamedTuple):
    value: float | None
    sd: float | None


class Results:
    def __init__(self, connection: duckdb.DuckDBPyConnection) -> None:
        self._connection = connection
        self._by_dataset: dict[str, dict[str, list[Row]]] = {}
        self.store("shown_labels")
        self.methods = {row.name: row for row in self.select(_read("sweep_lines"))}
        self.scores: dict[tuple[str, str, str], Score] = {}
        self.new_row_scores: dict[tuple[str, str, str], Score] = {}  # without the repeated test rows
        for row in self.select(_read("scores")):
            scores = self.new_row_scores if row.new_rows else self.scores
            scores[row.dataset, row.method, row.measure] = Score(row.mean, row.sd, row.trials)
        self.datasets = [row for row in self.select(_read("datasets")) if self.methods_on(row)]
        self.published = {
            (row.dataset, row.method, row.metric): Published(row.value, row.sd)
            for row in self.select("FROM published")
        }
        present = dict.fromkeys(name for _, _, name in self.scores)
        self.asked = list(dict.fromkeys(self.provenance("metric")))  # the config's report.metrics
        self.wanted_first = self.asked or self.provenance("tagger_metric")
        # A metric that was left out of some data set cannot lead the page.
        self.headline = next(filter(self._everywhere, self.wanted_first), DEFAULT_METRIC)
        shown = self.metrics() if self.asked else list(METRICS)
        shown += [name for name in {**MEASURES, **present} if name not in METRICS]
        self.measures = [name for name in shown if name in present]

    def _everywhere(self, name: str) -> bool:
        return all(self.methods_on(row, name) == self.methods_on(row) for row in self.datasets)

    def metrics(self, *defaults: str) -> list[str]:
        """The leading metric, and then those that the config asks for, or else `defaults`."""
        return list(dict.fromkeys([self.headline, *(self.asked or defaults)]))

    def select(self, sql: str) -> list[Row]:
        cursor = self._connection.execute(sql)
        names = [column[0] for column in cursor.description]
        return [Row(**dict(zip(names, values, strict=True))) for values in cursor.fetchall()]

    def store(self, query: str) -> None:
        """Keep a query's result as a temporary table for other queries to read."""
        self._connection.execute(f"CREATE TEMP TABLE {query} AS {_read(query)}")

    def rows(self, query: str, dataset: Row) -> list[Row]:
        """One data set's part of a query, which runs once for all of them."""
        if query not in self._by_dataset:
            self._by_dataset[query] = defaultdict(list)
            for row in self.select(_read(query)):
                self._by_dataset[query][row.dataset].append(row)
        return self._by_dataset[query][dataset.dataset]

    def provenance(self, key: str) -> list[str]:
        return [row.value for row in self.select("FROM provenance") if row.key == key]

    def score(self, dataset: Row, method: str, name: str | None = None) -> Score:
        return self.scores[dataset.dataset, method, name or self.headline]

    def methods_on(self, dataset: Row, name: str = DEFAULT_METRIC) -> list[str]:
        """The methods that have this measure on this data set, in the config's order."""
        return [method for method in self.methods if (dataset.dataset, method, name) in self.scores]

    def datasets_with(self, name: str) -> list[Row]:
        return [dataset for dataset in self.datasets if self.methods_on(dataset, name)]

    def common_methods(self, name: str = DEFAULT_METRIC) -> list[str]:
        """The methods that have this measure on every data set on which any method has it."""
        needed = [set(self.methods_on(row, name)) for row in self.datasets_with(name)]
        return [method for method in self.methods if all(method in methods for methods in needed)]

    def merit(self, dataset: Row, method: str, name: str | None = None) -> float:
        """The mean of a measure, with the sign that makes higher better."""
        return measure(name or self.headline).better * self.score(dataset, method, name).mean

    def ranking(self, dataset: Row, name: str | None = None) -> list[str]:
        """The methods that have this measure on this data set, best first."""
        methods = self.methods_on(dataset, name or self.headline)
        return sorted(methods, key=lambda method: -self.merit(dataset, method, name))

    def best_of_each_line(self, dataset: Row) -> list[str]:
        """The methods on this data set, with each line of a sweep cut down to its best."""
        best = {self.methods[method].line: method for method in reversed(self.ranking(dataset))}
        return [method for method in self.methods if method in best.values()]


def _read(query: str) -> str:
    return (QUERIES / f"{query}.sql").read_text(encoding="utf-8")


@contextmanager
def open_results(database: Path) -> Iterator[Results]:
    with duckdb.connect(database, read_only=True, config={"threads": 1}) as connection:
        # A database from an earlier release lacks some tables, which are then read as empty.
        present = {name for (name,) in connection.execute("SHOW TABLES").fetchall()}
        schema = QUERIES.with_name("schema.sql").read_text(encoding="utf-8")
        for name, columns in re.findall(r"CREATE TABLE (\w+) (.*?);", schema, re.DOTALL):
            if name not in present:
                connection.execute(f"CREATE TEMP TABLE {name} {columns}")
        yield Results(connection)
