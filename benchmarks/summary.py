"""Reduce an entry's trials to one figure per measure."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean, median

from benchmarks.trial import Figures

# Each measure is the sum of these figures, in this unit.
MEASURES = {
    "fit": (["fit_s"], "s"),
    "fit CPU": (["fit_cpu_s"], "s"),
    "predict": (["predict_s"], "s"),
    "predict CPU": (["predict_cpu_s"], "s"),
    "fit + predict": (["fit_s", "predict_s"], "s"),
    "one row": (["row_s"], "ms"),
    "fit peak": (["fit_peak_mb"], "MB"),
    "peak": (["peak_mb"], "MB"),
    "model": (["model_mb"], "MB"),
}


@dataclass(frozen=True)
class Value:
    number: float
    at_least: bool = False  # the time limit stopped the trial


def summarise(trials: Sequence[Figures], measure: str) -> Value | None:
    """The median over repeats, averaged over folds. `measure` is in MEASURES or is an accuracy."""
    if not trials or "failed" in trials[-1]:
        return None
    names, unit = MEASURES.get(measure, ([measure], ""))
    scale = 1000 if unit == "ms" else 1
    last = trials[-1]
    if "stopped" in last:
        # Its other trials do not cover the folds that the rest ran, so only this one is reported.
        known = [last[name] for name in names if name in last]
        return Value(scale * sum(known), f"{last['stopped']}_s" in names) if known else None
    if names[0] not in last:
        return None
    by_fold: dict[int, list[float]] = {}
    for trial in trials:
        by_fold.setdefault(trial["fold"], []).append(sum(trial[name] for name in names))
    return Value(scale * fmean(map(median, by_fold.values())))
