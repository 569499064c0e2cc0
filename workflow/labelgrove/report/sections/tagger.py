"""The saved model: what it is, how well it does, and what a given precision costs."""

from collections.abc import Sequence
from statistics import median

from labelgrove.report.measures import METRICS, SUMMARY, measure
from labelgrove.report.results import Results, Row
from labelgrove.report.section import Block, Section, Widget
from labelgrove.report.table import Cell, Listing, Number, Table

MOST_CARDS = 5


def saved_tagger(results: Results) -> tuple[Row, Row] | None:
    """The tagger's row of `taggers` and that of its data set, if the run saved one."""
    pairs = ((saved, dataset) for saved in results.select("FROM taggers") for dataset in results.datasets)
    return next(((saved, dataset) for saved, dataset in pairs if saved.dataset == dataset.dataset), None)


def tagger(results: Results, remarks: Sequence[str] = ()) -> Section:
    if not (found := saved_tagger(results)):
        return Section("Tagger", [])
    saved, dataset = found
    scores = {
        name: Number(score.mean, measure(name).places, score.sd)
        for name in results.measures
        if name in METRICS and (score := results.scores.get((dataset.dataset, saved.method, name)))
    }
    headline = results.headline
    lead = f"The tagger is {saved.method}, with {measure(headline).phrase} {scores[headline].text}."
    names = results.metrics(*SUMMARY, "micro_precision", "micro_recall")
    cards = [(measure(name).title, "", scores[name]) for name in names if name in scores][:MOST_CARDS]
    caveats = list(remarks)
    if new := results.new_row_scores.get((dataset.dataset, saved.method, headline)):
        caveats.append(
            f"Without the test rows that repeat a training row, its {measure(headline).phrase} is "
            f"{measure(headline).format(new.mean)}."
        )
    answer = {"lead": lead, "detail": _detail(results, saved, dataset), "caveat": " ".join(caveats)}
    every = Table(
        "The tagger's scores", ["Metric", "Value"], [[measure(name).title, n] for name, n in scores.items()]
    )
    return Section(
        "Tagger",
        [
            Widget("answer", answer | {"cards": cards}),
            *_precision(results),
            Section("Every score", [every], folded=True),
        ],
    )


def _detail(results: Results, saved: Row, dataset: Row) -> str:
    size = f"{saved.bytes / 1e6:,.1f} MB" if saved.bytes >= 1e5 else f"{saved.bytes / 1e3:.0f} kB"
    text = f"Its file is {saved.file} ({size}, SHA-256 {saved.sha256[:12]}…)"
    text += f", fitted on {saved.training_rows:,} rows." if saved.training_rows else "."
    text += f" It needs the encoder {saved.encoder}." if saved.encoder else ""
    if dataset.split == "new file":
        return f"{text} The scores are for the {dataset.rows:,} rows of {dataset.title}."
    if dataset.split == "given":
        text += f" The scores are for the {dataset.test_rows:,} test rows of {dataset.title}."
    else:
        trials = len(results.score(dataset, saved.method).trials)
        text += f" The scores are the mean ± sd of the same method in {trials} trials on {dataset.title}."
    best = results.ranking(dataset)[0]
    if results.merit(dataset, best) > results.merit(dataset, saved.method):
        style = measure(results.headline)
        text += (
            f" {best} has a better {style.phrase} there, {style.format(results.score(dataset, best).mean)}."
        )
    if saved.min_precision:
        text += f" The file is held to a precision of {saved.min_precision:g}; these scores are without that."
    return text


def _precision(results: Results) -> list[Block]:
    if not (levels := results.select("FROM precision_levels ORDER BY wanted")):
        return [
            "This model has no cut-offs for a given precision. To get them, fit it again with auto, or give "
            "its method threshold: global or calibrate: true."
        ]
    by_label: dict[str | None, dict[float, float | None]] = {}
    for row in results.select(
        "FROM cutoffs LEFT JOIN shown_labels USING (dataset, name) ORDER BY shown NULLS FIRST"
    ):
        by_label.setdefault(row.shown, {})[row.wanted] = row.cutoff
    rows: list[list[Cell]] = []
    for level in levels:
        cells: list[Cell] = [None] * 3
        if used := [cutoff for own in by_label.values() if (cutoff := own.get(level.wanted)) is not None]:
            cells = [Number(pick(used)) for pick in (median, min, max)]
        if level.precision is None:
            rows.append([f"{_percent(level.wanted)}: out of reach", *cells, None, None])
        else:
            rows.append([_percent(level.wanted), *cells, Number(level.precision), Number(level.recall)])
    header = ["Precision asked", "Median cut-off", "Lowest", "Highest", "Precision", "Recall"]
    note = (
        "With --min-precision, a tag must score above its label's cut-off. Precision and recall are those "
        "of held-out training rows."
    )
    each: list[list[Cell]] = [
        [
            "(all other labels)" if name is None else name,
            *(None if (cutoff := own.get(level.wanted)) is None else Number(cutoff) for level in levels),
        ]
        for name, own in by_label.items()
    ]
    columns = ["Label", *(_percent(level.wanted) for level in levels)]
    of_labels = Listing("Cut-offs", columns, each, "A dash means that no tag of the label is accepted.")
    return [
        Table("Holding it to a precision", header, rows, note),
        Section("Each label's cut-off", [of_labels], folded=True),
    ]


def _percent(share: float) -> str:
    return f"{100 * share:g}%"
