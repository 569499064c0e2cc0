"""What `auto` chose, and how its other candidates scored."""

from labelgrove.report.measures import measure
from labelgrove.report.results import Results, Row
from labelgrove.report.section import Block, Section
from labelgrove.report.table import Cell, Number, Table


def auto_choices(results: Results, dataset: Row) -> Section:
    blocks: list[Block] = []
    for method in results.methods_on(dataset):
        own = [
            row
            for row in results.rows("candidates", dataset)
            if (row.method, row.choice) == (method, "model")
        ]
        if not own:
            continue
        trials = len(results.score(dataset, method).trials)
        favourite = max(own, key=lambda row: row.chosen)
        how_often = f" in {favourite.chosen} of {trials} trials" if trials > 1 else ""
        rows: list[list[Cell]] = [
            [
                row.candidate,
                Number(row.mean, sd=row.sd, best=row is own[0]),
                f"{row.chosen} of {row.scored}" if row.chosen else "",
            ]
            for row in own
        ]
        header = ["Candidate", measure(own[0].metric).title, "Chosen in trials"]
        note = "Scored on held-out training rows, so these are not test scores."
        blocks.append(f"{method} chose {favourite.candidate}{how_often}.")
        blocks.append(Table(f"Candidates of {method}", header, rows, note, dataset.title))
    return Section("What auto chose", blocks)
