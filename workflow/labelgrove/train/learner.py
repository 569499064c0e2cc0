"""Which base learner trains the units. The config is checked against this, so imports stay light."""

from dataclasses import dataclass
from pkgutil import resolve_name
from typing import Any

from labelgrove.errors import ConfigError

BUILT_IN = ("svm", "logistic", "naive_bayes")


@dataclass(frozen=True)
class Learner:
    kind: Any  # one of BUILT_IN, the import path of an estimator class, or an estimator
    params: dict[str, Any] | None = None
    C: float = 1.0
    prune: float | None = None  # None: only where the weights would be large
    seed: int = 0

    @property
    def built_in(self) -> bool:
        return isinstance(self.kind, str) and self.kind in BUILT_IN

    def check(self, may_regress: bool = False) -> None:
        if not self.built_in:
            from sklearn.base import is_classifier, is_regressor

            prototype = self.prototype()
            if not (is_classifier(prototype) or (may_regress and is_regressor(prototype))):
                raise ConfigError(f"{self.kind!r} is not a classifier.")
        elif self.params:
            raise ConfigError(
                f"The built-in {self.kind} takes no parameters but C; got {', '.join(self.params)}."
            )

    def prototype(self) -> Any:
        """An unfitted scikit-learn estimator, seeded unless it has a seed of its own."""
        from sklearn.base import clone

        try:
            estimator = resolve_name(self.kind)() if isinstance(self.kind, str) else self.kind
            estimator = clone(estimator).set_params(**self.params or {})
        except (ImportError, AttributeError) as error:
            choices = f"{', '.join(BUILT_IN)} or a class such as sklearn.tree.DecisionTreeClassifier"
            raise ConfigError(f"Unknown learner {self.kind!r} ({error}). Use {choices}.") from None
        except (TypeError, ValueError) as error:
            raise ConfigError(f"Learner {self.kind!r}: {error}") from None
        unseeded = [name for name, value in estimator.get_params().items() if value is None]
        return estimator.set_params(**{name: self.seed for name in unseeded if name.endswith("random_state")})
