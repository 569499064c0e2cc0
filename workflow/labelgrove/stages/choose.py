"""Find the method with the best mean over the folds. Of equals, the first in the config wins."""

from pathlib import Path

from labelgrove.errors import ConfigError
from labelgrove.report.measures import measure
from labelgrove.stages.steps import Context, Outputs


def choose(context: Context, metric: str, methods: list[list[Path]]) -> Outputs:
    """`methods` holds each method's tables of metrics. The facts are the place of the best."""
    from labelgrove.storage.sql import read_table

    means = []
    for files in methods:
        values = [
            value for table in map(read_table, files) for value in table["value"][table["metric"] == metric]
        ]
        if not values:
            raise ConfigError(
                f"tagger: {metric} cannot be measured on this data set. Choose another `metric`."
            )
        means.append(measure(metric).better * sum(values) / len(values))
    return {"facts": means.index(max(means))}
