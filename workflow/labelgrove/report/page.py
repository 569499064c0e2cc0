"""Write report.html, with its tables and figures as files beside it."""

import shutil
from base64 import b64encode
from collections import Counter
from pathlib import Path

import jinja2

from labelgrove.report.escape import slug
from labelgrove.report.figure import Figure, drawing
from labelgrove.report.results import Results, Row, open_results
from labelgrove.report.section import Section
from labelgrove.report.sections.across import across_sets
from labelgrove.report.sections.answer import answer, teaser
from labelgrove.report.sections.calibration import calibration
from labelgrove.report.sections.choices import auto_choices, tuning
from labelgrove.report.sections.data import data_sets
from labelgrove.report.sections.errors import errors
from labelgrove.report.sections.labels import labels
from labelgrove.report.sections.provenance import provenance
from labelgrove.report.sections.ranks import ranks
from labelgrove.report.sections.router import router, router_across_sets
from labelgrove.report.sections.scores import accuracy, cost
from labelgrove.report.sections.sweeps import sweeps
from labelgrove.report.sections.tagger import tagger
from labelgrove.report.sections.tree import tree
from labelgrove.report.table import Listing, Table


def write_report(database: Path, folder: Path) -> None:
    """Write `report.html` into `folder`, and replace its `tables/` and `figures/`."""
    with open_results(database) as results, drawing():
        results.store("label_totals")
        title = next(iter(results.provenance("title")), "Multi-label classification results")
        files = render(Section(title, _outline(results)))
    for subfolder in (folder / "tables", folder / "figures"):
        shutil.rmtree(subfolder, ignore_errors=True)
        subfolder.mkdir(parents=True)
    for path, content in files.items():
        (folder / path).write_bytes(content)


def render(page: Section) -> dict[str, bytes]:
    """`report.html` and the files of its tables and figures, by their paths."""
    _name_parts(page)
    files = _exports(page)
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("labelgrove.report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.globals["files"] = files
    templates.filters["base64"] = lambda content: b64encode(content).decode()
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    html = templates.get_template("page.html").render(page=page)
    return {
        path: content.encode() if isinstance(content, str) else content
        for path, content in {**files, "report.html": html}.items()
    }


def _outline(results: Results) -> list[Section]:
    if len(results.datasets) == 1:
        body = [sweeps(results), *_of_dataset(results, results.datasets[0])]
    else:
        each = [
            Section(
                dataset.title, _of_dataset(results, dataset), folded=True, teaser=teaser(results, dataset)
            )
            for dataset in results.datasets
        ]
        body = [build(results) for build in (across_sets, ranks, router_across_sets, sweeps)]
        body.append(Section("Each data set", each))
    return [tagger(results), errors(results), answer(results), *body, data_sets(results), provenance(results)]


def _of_dataset(results: Results, dataset: Row) -> list[Section]:
    return [
        build(results, dataset)
        for build in (accuracy, cost, labels, router, tuning, auto_choices, calibration, tree)
    ]


def _name_parts(page: Section) -> None:
    """Name files and anchors after their titles, numbering those that would collide (`C` and `C#`)."""
    seen: Counter[tuple[type, str]] = Counter()
    for part in page.parts():
        name = slug(part.title if isinstance(part, Section) else f"{part.scope} {part.title}") or "part"
        seen[type(part), name] += 1
        part.name = name if (repeat := seen[type(part), name]) == 1 else f"{name}_{repeat}"


def _exports(page: Section) -> dict[str, str | bytes]:
    files: dict[str, str | bytes] = {}
    for part in page.parts():
        if isinstance(part, Table):
            files[f"tables/{part.name}.csv"] = part.to_csv()
            if not isinstance(part, Listing):
                files[f"tables/{part.name}.tex"] = part.to_latex()
        elif isinstance(part, Figure):
            files[f"figures/{part.name}.svg"], files[f"figures/{part.name}.pdf"] = part.export()
    return files
