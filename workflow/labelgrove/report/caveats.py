"""What a reader must know before trusting the scores, in sentences that the page and the console share."""

from collections import defaultdict
from collections.abc import Iterable

from labelgrove.evaluate import MOST_SCORES
from labelgrove.report.escape import listing
from labelgrove.report.measures import WHOLE, measure
from labelgrove.report.results import Results, Row


def repeated_rows(results: Results, dataset: Row) -> str:
    """How many test rows repeat a training row, and the leading score without them. Empty if none does."""
    if not (counts := results.rows("repeats", dataset)):
        return ""
    repeated, total, style = counts[0].repeated, counts[0].test_rows, measure(results.headline)
    text = f"On {dataset.title}, {repeated:,} of {total:,} test rows ({100 * repeated / total:.3g}%)"
    text += f" {'repeats' if repeated == 1 else 'repeat'} a training row"
    text += ", counted over all trials." if counts[0].trials > 1 else "."
    means = {
        method: score.mean
        for method in results.ranking(dataset)
        if (score := results.new_row_scores.get((dataset.dataset, method, results.headline)))
    }
    if not means:
        return f"{text} So the scores do not show how the methods do on new rows."
    best, *_ = means
    text += f" Without such rows, the {style.phrase} of {best} is {style.format(means[best])}"
    text += f" in place of {style.format(results.score(dataset, best).mean)}"
    if (winner := max(means, key=lambda method: style.better * means[method])) != best:
        text += f", and {winner} is best with {style.format(means[winner])}"
    return f"{text}."


def left_out(results: Results, names: Iterable[str]) -> list[str]:
    """Which of these metrics are missing on which data sets, and why."""
    whole = [name for name in dict.fromkeys([*results.wanted_first, *names]) if measure(name).group == WHOLE]
    too_large = f"a trial has more than {MOST_SCORES:,} test rows × labels, too many to score every label"
    undefined = "a trial has no label that is true in some test rows and false in others"
    places = defaultdict(list)
    # A database from a release that had no such metrics lacks one-error too.
    for dataset in results.datasets_with("one_error"):
        if missing := [measure(name).phrase for name in whole if not results.methods_on(dataset, name)]:
            reason = undefined if results.methods_on(dataset, "coverage") else too_large
            places[listing(missing), reason].append(dataset.title)
    return [
        f"Left out on {listing(titles)}: {missing}. There, {reason}."
        for (missing, reason), titles in places.items()
    ]
