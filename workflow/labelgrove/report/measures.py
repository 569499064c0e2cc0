"""What each metric, diagnostic and time is called, and how its values are written."""

from collections.abc import Callable
from dataclasses import dataclass
from math import floor, log10


def _significant(value: float, digits: int, least: int, most: int) -> int:
    return min(most, max(least, digits - 1 - floor(log10(abs(value))))) if value else least


# Each of these gives the decimal places that a value is shown with.
def share(value: float) -> int:
    return 3


def small_share(value: float) -> int:
    return _significant(value, 3, least=3, most=7)


def amount(value: float) -> int:
    return _significant(value, 3, least=0, most=3)


def count(value: float) -> int:
    return 0 if value >= 100 or value == int(value) else 1


@dataclass(frozen=True)
class Measure:
    title: str
    group: str
    better: int = 0  # 1 if higher is better, -1 if lower is, 0 if neither
    places: Callable[[float], int] = share

    @property
    def phrase(self) -> str:
        """The title as it is written within a sentence."""
        keeps_capital = self.title.startswith(("Hamming", "Jaccard")) or not self.title[1:2].islower()
        return self.title if keeps_capital else self.title[0].lower() + self.title[1:]

    def format(self, value: float) -> str:
        return f"{value:,.{self.places(value)}f}"


ACCURACY, RECALL, RANKING = "Accuracy", "Precision and recall", "Ranking"
WHOLE, TOP_RECALL, PROPENSITY = "Whole ranking", "Recall and F1 at k", "Propensity-scored ranking"
TIME, WORK, MEMBERS, OTHER = "CPU seconds", "Work done", "Members and router", "Other diagnostics"


def _at_k(name: str, title: str, group: str) -> dict[str, Measure]:
    return {f"{name}_at_{k}": Measure(f"{title}@{k}", group, 1) for k in (1, 3, 5, 10)}


# Every metric in metrics.csv. Those of the group WHOLE are left out of trials that are too large for them.
METRICS = {
    "micro_f1": Measure("Micro-F1", ACCURACY, 1),
    "macro_f1": Measure("Macro-F1", ACCURACY, 1),
    "example_f1": Measure("Example-F1", ACCURACY, 1),
    "hamming_loss": Measure("Hamming loss", ACCURACY, -1, small_share),
    "subset_accuracy": Measure("Subset accuracy", ACCURACY, 1),
    "jaccard": Measure("Jaccard", ACCURACY, 1),
    **{
        f"{average}_{name}": Measure(f"{average.title()} {name}", RECALL, 1)
        for average in ("micro", "macro", "example")
        for name in ("precision", "recall")
    },
    **_at_k("precision", "P", RANKING),
    **_at_k("ndcg", "nDCG", RANKING),
    "one_error": Measure("One-error", RANKING, -1),
    "ranking_loss": Measure("Ranking loss", WHOLE, -1, small_share),
    "coverage": Measure("Coverage", WHOLE, -1, amount),
    "average_precision": Measure("Average precision", WHOLE, 1),
    "micro_auc": Measure("Micro-AUC", WHOLE, 1),
    "macro_auc": Measure("Macro-AUC", WHOLE, 1),
    **_at_k("recall", "R", TOP_RECALL),
    **_at_k("f1", "F1", TOP_RECALL),
    **_at_k("psp", "PSP", PROPENSITY),
    **_at_k("psndcg", "PSnDCG", PROPENSITY),
}

# What the page's cards and the console show, unless the config asks for other metrics.
SUMMARY = ("micro_f1", "macro_f1", "precision_at_1")

MEASURES = {
    **METRICS,
    "total_seconds": Measure("Fit + predict (s)", TIME, -1, amount),
    "untuned_seconds": Measure("Fit + predict less tuning (s)", TIME, -1, amount),
    "fit_seconds": Measure("Fit (s)", TIME, -1, amount),
    "tune_seconds": Measure("Tuning, within fit (s)", TIME, 0, amount),
    "predict_seconds": Measure("Predict (s)", TIME, -1, amount),
    "classifiers_trained": Measure("Classifiers trained", WORK, 0, count),
    "examples_processed": Measure("Examples processed", WORK, 0, count),
    "classifiers_fired": Measure("Classifiers fired per row", WORK, 0, count),
    "member_rows_share": Measure("Share of rows per member", MEMBERS),
    "selected_share": Measure("Share of members selected", MEMBERS),
    "member_accuracy": Measure("Member accuracy", MEMBERS, 1),
    "router_threat_score": Measure("Router threat score", MEMBERS, 1),
    "beta": Measure("Router cut-off β", MEMBERS),
    "threshold": Measure("Tuned threshold", OTHER),
}


def measure(name: str) -> Measure:
    """A measure that is not listed above is shown under its own name."""
    return MEASURES.get(name, Measure(name, OTHER))
