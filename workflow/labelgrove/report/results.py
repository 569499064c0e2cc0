"""A read-only view of results.duckdb, in the shapes that the report asks for."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace as Row
from typing import NamedTuple

import duckdb

from labelgrove.report.measures import MEASURES

QUERIES = Path(__file__).with_name("queries")
HEADLINE = "micro_f1"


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
        self.methods = {row.name: row for row in self.select(_read("sweep_lines"))}
        self.scores = {
            (row.dataset, row.method, row.measure): Score(row.mean, row.sd, row.trials)
            for row in self.select(_read("scores"))
        }
        self.datasets = [row for row in self.select(_read("datasets")) if self.methods_on(row)]
        self.published = {
            (row.dataset, row.method, row.metric): Published(row.value, row.sd)
            for row in self.select("FROM published")
        }
        present = dict.fromkeys(name for _, _, name in self.scores)
        self.measures = [name for name in {**MEASURES, **present} if name in present]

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

    def score(self, dataset: Row, method: str, measure: str = HEADLINE) -> Score:
        return self.scores[dataset.dataset, method, measure]

    def methods_on(self, dataset: Row, measure: str = HEADLINE) -> list[str]:
        """The methods that have this measure on this data set, in the config's order."""
        return [method for method in self.methods if (dataset.dataset, method, measure) in self.scores]

    def common_methods(self) -> list[str]:
        return [name for name in self.methods if all(name in self.methods_on(row) for row in self.datasets)]

    def ranking(self, dataset: Row) -> list[str]:
        """The methods that ran on this data set, best first."""
        return sorted(self.methods_on(dataset), key=lambda method: -self.score(dataset, method).mean)

    def best_of_each_line(self, dataset: Row) -> list[str]:
        """The methods on this data set, with each line of a sweep cut down to its best."""
        best = {self.methods[method].line: method for method in reversed(self.ranking(dataset))}
        return [method for method in self.methods if method in best.values()]


def _read(query: str) -> str:
    return (QUERIES / f"{query}.sql").read_text(encoding="utf-8")


@contextmanager
def open_results(database: Path) -> Iterator[Results]:
    with duckdb.connect(database, read_only=True, config={"threads": 1}) as connection:
        yield Results(connection)
