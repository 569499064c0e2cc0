"""Plan a method's units for each trial, join them with the labels, and cut them into training jobs."""

import json
from dataclasses import replace
from pathlib import Path
from typing import Any

from labelgrove.jobs.batches import SECONDS_PER_JOB, cut, seconds_per_output, unit_seconds
from labelgrove.jobs.files import get, of_trial, put, write_table
from labelgrove.jobs.parts import Part, rows_of, settings_of
from labelgrove.jobs.runner import Job
from labelgrove.methods import pipeline
from labelgrove.numeric import clock
from labelgrove.plan.tree import number_hierarchy


def run(
    job: Job, split: str, kind: str, settings: dict[str, Any], inner_folds: int, units_per_job: int | str
) -> None:
    trials = json.loads(Path(split, "split.json").read_text())
    for number, trial in enumerate(trials):
        trial["seed"] = settings["random_state"] + number  # new labelsets and trees in each fold
    X, Y = rows_of(trials[0])
    seconds = seconds_per_output(X) * min(Y.shape[1], 2000) * (1 + inner_folds + 10 * (kind == "auto"))
    together = (
        units_per_job == "auto" and seconds_per_output(X) * Y.shape[1] * len(trials) < SECONDS_PER_JOB / 2
    )

    groups, timings = [], []
    for members in [trials] if together else [[trial] for trial in trials]:
        megabytes = (60 * X.nnz + 2500 * X.shape[0] + 40 * min(X.shape[1] * Y.shape[1], 2**24)) / 1e6
        group = {"trials": members, "cost": {"megabytes": megabytes, "seconds": seconds * len(members)}}
        if kind != "auto":  # its search plans its own units
            planner = _Planner(kind, settings, units_per_job, job.threads)
            inner = [part for trial in members for part in _inner_parts(trial, inner_folds)]
            group["batches"], outer_seconds = planner.plan(members, together)
            group["inner_batches"], inner_seconds = planner.plan(inner, together)
            group["size"] = [*X.shape, *planner.largest]
            for trial, own in zip(members, outer_seconds, strict=True):
                tuning = sum(inner_seconds) / len(members)
                timings.append(
                    of_trial(
                        trial, {"fit_seconds": own + tuning, "tune_seconds": tuning, "predict_seconds": 0.0}
                    )
                )
        groups.append(group)
    write_table(job.output / "timings.parquet", *timings)
    (job.output / "plan.json").write_text(json.dumps({"groups": groups}))


def _inner_parts(trial: Part, folds: int) -> list[Part]:
    shared = {name: trial[name] for name in ("features", "labels", "names", "seed")}
    splits = pipeline.inner_splits(get(trial["labels"]), folds, trial["seed"])
    trial["inner"] = [shared | {"rows": put(kept), "held_out": put(held)} for kept, held in splits]
    return trial["inner"]


class _Planner:
    def __init__(self, kind: str, settings: dict[str, Any], units_per_job: int | str, threads: int) -> None:
        self.kind, self.settings, self.units_per_job, self.threads = kind, settings, units_per_job, threads
        self.largest = (0, 0)  # units, and labels or classes

    def plan(self, parts: list[Part], together: bool) -> tuple[list[dict[str, Any]], list[float]]:
        """The training jobs, and the CPU seconds that each part took to plan."""
        batches: dict[tuple[int, int], dict[str, Any]] = {}
        took = []
        for number, part in enumerate(parts):
            (X, Y), settings, start = rows_of(part), self._settings(part), clock.now()
            plan, targets = pipeline.prepare(settings, X, Y, self.threads)
            took.append(clock.now() - start)
            part["plan"], seconds = put(plan), unit_seconds(X, plan, targets)
            self.largest = max(self.largest, (plan.n_units, targets.model_size))
            for index, (first, stop) in enumerate(
                cut(seconds, self.units_per_job, len(parts) if together else 1)
            ):
                batch = batches.setdefault((0 if together else number, index), {"tasks": [], "seconds": 0.0})
                task = {
                    "targets": targets.take(first, stop),
                    "rows": get(part["rows"]) if "rows" in part else None,
                }
                batch["tasks"].append({"part": number, "targets": put(task)})
                batch["seconds"] += float(seconds[first:stop].sum())
        return list(batches.values()), took

    def _settings(self, part: Part) -> Any:
        settings = settings_of(self.kind, self.settings, part)
        if self.kind != "homer" or not (settings.hierarchy or settings.clustering == "given"):
            return settings
        names = get(part["names"])
        parents = {
            str(child): str(parent) for child, parent in (settings.hierarchy or names["hierarchy"]).items()
        }
        return replace(settings, hierarchy=number_hierarchy(parents, names["labels"]))
