"""Which base learner trains the units. The Snakefile imports this, so it loads no numerical library."""

from copy import deepcopy
from dataclasses import dataclass
from typing import Any

from labelgrove.errors import ConfigError
from labelgrove.train.outside_classes import build, is_import_path, seeded

BUILT_IN = ("svm", "logistic", "naive_bayes")


@dataclass(frozen=True)
class Learner:
    kind: Any  # one of BUILT_IN, the import path of an estimator class, or an estimator
    params: dict[str, Any] | None = None
    C: float = 1.0
    prune: float | None = None  # None prunes only a model that would otherwise be large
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

        is_path = is_import_path(self.kind)
        if isinstance(self.kind, str) and not is_path:
            choices = f"{', '.join(BUILT_IN)} or a class such as sklearn.tree.DecisionTreeClassifier"
            raise ConfigError(f"Unknown learner {self.kind!r}. Use {choices}.")
        params = deepcopy(self.params or {})  # seeding must not change the caller's inner estimators
        try:
            if is_path:
                return clone(build(self.kind, params, self.seed))  # clone refuses what is no estimator
            return seeded(clone(self.kind).set_params(**params), self.seed)
        except ConfigError:
            raise
        except (TypeError, ValueError) as error:
            raise ConfigError(f"Learner {self.kind!r}: {error}") from None
