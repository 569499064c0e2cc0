"""`tune:` in the config: choose among settings of any method, on inner folds of the training rows."""

from dataclasses import dataclass, replace
from typing import Any, Self

from labelgrove.errors import DataError
from labelgrove.methods.method import Method
from labelgrove.split.rows import Rows
from labelgrove.stages.compare import Entry, compared
from labelgrove.stages.steps import Steps


@dataclass(kw_only=True, eq=False, repr=False)
class TunedMethod(Method):
    options: dict[str, Method]  # each under a name such as C=0.1; of those that tie, the first is chosen

    def model_steps(self, steps: Steps, rows: Rows) -> Any:
        if rows.size.rows < 2:
            raise DataError("`tune` chooses on held-out rows, so it needs at least two training rows.")
        entries = []
        for name, option in self.options.items():
            rank = isinstance(option.threshold_rule, str) or option.metric == "precision_at_k"
            held_out = option.candidate_step(steps, rows, option.folds, rank, about=name)
            entries.append(Entry(name, option.only("tune"), held_out))
        scores, candidates = compared(steps, "tune", entries)
        best = max(zip(scores, self.options.values(), strict=True), key=lambda pair: pair[0].value)[1]
        return steps.later(_with_candidates, best.model_steps(steps, rows), candidates)

    @property
    def runs_outside_code(self) -> bool:
        return any(option.runs_outside_code for option in self.options.values())

    @property
    def keeps_precision(self) -> bool:
        return all(option.keeps_precision for option in self.options.values())

    def seeded(self, offset: int) -> Self:
        return replace(self, options={name: option.seeded(offset) for name, option in self.options.items()})


def _with_candidates(model: Any, candidates: list[Any]) -> Any:
    return replace(model, choices=replace(model.choices, candidates=[*candidates, *model.choices.candidates]))
