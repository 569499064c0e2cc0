"""Any estimator with `fit(X, Y)` as a whole method: `method: some.module.Class`, with `params`."""

from dataclasses import dataclass, fields
from typing import Any

from labelgrove.errors import ConfigError
from labelgrove.methods.method import ThresholdMethod, used_by
from labelgrove.split.rows import Rows
from labelgrove.train.outside_classes import build


@dataclass(kw_only=True, eq=False, repr=False)
class OutsideMethod(ThresholdMethod):
    method: str  # the class's import path
    params: dict[str, Any] | None = used_by("train", None)

    def train(self, rows: Rows, threads: int) -> Any:
        from labelgrove.combine.outside import Outside

        return Outside.fit(build(self.method, self.params, self.random_state), rows.X, rows.Y)

    @property
    def runs_outside_code(self) -> bool:
        return True

    def check(self) -> None:
        estimator = build(self.method, self.params, self.random_state)
        answers = any(hasattr(estimator, name) for name in ("predict", "predict_proba", "decision_function"))
        if not hasattr(estimator, "fit") or not answers:
            raise ConfigError(
                f"{self.method} needs fit(X, Y), and predict, predict_proba or decision_function."
            )

    @classmethod
    def route_setting(cls, values: dict[str, Any], name: str, value: Any) -> dict[str, Any]:
        """A name that the method lacks is one of the estimator's parameters, as is `params.NAME`."""
        if name in {f.name for f in fields(cls)}:
            return values | {name: value}
        return values | {"params": {**(values.get("params") or {}), name.removeprefix("params."): value}}
