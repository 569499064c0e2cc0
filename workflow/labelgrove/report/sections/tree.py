"""HOMER's label trees. The page holds them as JSON and draws a node only when it is opened."""

from labelgrove.report.results import Results, Row
from labelgrove.report.section import Section, Widget


def tree(results: Results, dataset: Row) -> Section:
    found = {row.method: row.tree for row in results.rows("trees", dataset)}
    if not found:
        return Section("Label tree", [])
    (labels,) = results.rows("label_names", dataset)
    values: dict[str, object] = {
        "trees": {method: found[method] for method in results.ranking(dataset) if method in found},
        "labels": {"names": labels.names, "rows": labels.rows},
    }
    text = (
        "HOMER's tree from the first trial. A node is named after its most frequent labels."
        " All counts are of that trial's training rows."
    )
    return Section("Label tree", [text, Widget("tree", values)])
