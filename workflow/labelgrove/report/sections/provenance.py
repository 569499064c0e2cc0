"""What it takes to rebuild the report."""

from labelgrove.report.results import Results
from labelgrove.report.section import Section, Widget
from labelgrove.report.table import Table

SHOWN_ELSEWHERE = ("title", "note", "config", "config_file", "command", "metric")
FACTS = {"seed": "Seed", "tagger": "Saved tagger", "tagger_metric": "Tagger's metric"}


def provenance(results: Results) -> Section:
    facts, versions = [], []
    for row in results.select("FROM provenance"):
        if row.key.startswith("version "):
            versions.append(f"{row.key.removeprefix('version ')} {row.value}")
        elif row.key not in SHOWN_ELSEWHERE:
            facts.append((FACTS.get(row.key, row.key), row.value))
    if versions:
        facts.append(("Versions", ", ".join(versions)))

    titles = {row.dataset: row.title for row in results.datasets}
    files = [
        [titles.get(row.dataset, row.dataset), row.path, row.sha256] for row in results.select("FROM files")
    ]
    methods = [
        [row.method, row.kind, row.settings] for row in results.select("FROM methods ORDER BY position")
    ]
    commands, places = results.provenance("command"), results.provenance("config_file")
    configs = [
        Widget("config", {"text": text, "commands": commands, "places": places})
        for text in results.provenance("config")
    ]
    return Section(
        "Provenance",
        [
            Widget("facts", {"commands": commands, "places": places, "facts": facts}),
            Section(
                "Data hashes", [Table("Input files", ["Data set", "File", "SHA-256"], files)], folded=True
            ),
            Section(
                "Method settings", [Table("Methods", ["Method", "Kind", "Settings"], methods)], folded=True
            ),
            Section("Resolved config", configs, folded=True),
        ],
    )
