"""The last words of a run: its results, its failures, or what a dry run could not list."""

from pathlib import Path

from labelgrove.jobs.publish import RESULTS, published_names
from labelgrove.schedule.recipes import STORE, Book


def summary() -> str:
    folder = RESULTS.absolute()
    lines = ["", (folder / "summary.txt").read_text(encoding="utf-8"), f"Report: {folder / 'report.html'}"]
    for caption, start in (("Model: ", "model.lgm"), ("Tags:  ", "predictions/")):
        lines += [f"{caption} {folder / name}" for name in published_names() if name.startswith(start)]
    return "\n".join(lines)


def failures(book: Book, started: float) -> str:
    """The last line that each failed job of this run printed."""
    found = ""
    for recipe in book.recipes.values():
        log = Path(STORE, "logs", f"{recipe.key}.log")
        if not recipe.finished and log.exists() and log.stat().st_mtime >= started - 0.1:
            last = log.read_text(encoding="utf-8", errors="replace").strip().rpartition("\n")[2]
            if not last or last.startswith("Warning:"):
                last = "it was stopped from outside, as happens when memory or time runs out."
            found += f"Failed: {recipe.stage} {recipe.title}: {last.removeprefix('Error: ')}\n"
    return found


def not_yet_known(book: Book) -> str:
    pending = sum(r.stage in ("plan", "choose") and not r.finished for r in book.recipes.values())
    if not pending:
        return ""
    return (
        "More work is pending than is listed: training, evaluation and the report are known only after "
        f"the {pending} `plan` or `choose` job{'s' * (pending > 1)} above.\n"
    )
