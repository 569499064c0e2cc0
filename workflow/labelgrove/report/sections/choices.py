"""What `auto` and `tune:` chose, and how their other candidates scored."""

from collections import defaultdict

from labelgrove.report.measures import measure
from labelgrove.report.results import Results, Row
from labelgrove.report.section import Block, Section
from labelgrove.report.table import Cell, Number, Table


def auto_choices(results: Results, dataset: Row) -> Section:
    return Section("What auto chose", _candidates(results, dataset, "model"))


def tuning(results: Results, dataset: Row) -> Section:
    chosen: dict[tuple[int, int], dict[str, str]] = defaultdict(dict)
    for row in results.rows("tuned", dataset):
        chosen[row.repeat, row.fold][row.method] = row.candidate
    methods = [method for method in results.methods if any(method in own for own in chosen.values())]
    rows: list[list[Cell]] = [
        [f"repeat {repeat}, fold {fold}", *map(own.get, methods)] for (repeat, fold), own in chosen.items()
    ]
    metrics = {row.metric for row in results.rows("candidates", dataset) if row.choice == "tune"}
    by = " or ".join(sorted(measure(name).title for name in metrics))
    note = f"Each trial chose by {by}, on inner folds of its own training rows."
    table = Table("Chosen in each trial", ["Trial", *methods], rows, note, dataset.title)
    return Section(
        "What tuning chose",
        [table, Section("Held-out scores", _candidates(results, dataset, "tune"), folded=True)],
    )


def _candidates(results: Results, dataset: Row, choice: str) -> list[Block]:
    blocks: list[Block] = []
    for method in results.methods_on(dataset):
        own = [
            row for row in results.rows("candidates", dataset) if (row.method, row.choice) == (method, choice)
        ]
        if not own:
            continue
        style, trials = measure(own[0].metric), len(results.score(dataset, method).trials)
        own.sort(key=lambda row: -style.better * row.mean)
        favourite = max(own, key=lambda row: row.chosen)
        how_often = f" in {favourite.chosen} of {trials} trials" if trials > 1 else ""
        rows: list[list[Cell]] = [
            [
                row.candidate,
                Number(row.mean, style.places, row.sd, best=row is own[0]),
                f"{row.chosen} of {row.scored}" if row.chosen else "",
            ]
            for row in own
        ]
        header = ["Candidate", style.title, "Chosen in trials"]
        note = "Scored on held-out training rows, so these are not test scores."
        blocks.append(f"{method} chose {favourite.candidate}{how_often}.")
        blocks.append(Table(f"Candidates of {method}", header, rows, note, dataset.title))
    return blocks
