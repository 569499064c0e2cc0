"""Requests that cannot fit are refused before any training, with an estimate and an alternative."""

from labelgrove.errors import TooLargeError
from labelgrove.train.learner import Learner

MAX_CLASSES = 65_535  # of one unit
MAX_MODELS = 5_000_000
MAX_DENSE_BYTES = 8 * 2**30
PRUNE_FROM = 2**23  # features x labels


def check_classes(n_classes: int) -> None:
    if n_classes > MAX_CLASSES:
        raise TooLargeError(
            f"One model would have {n_classes:,} classes, each a classifier trained on all its rows; "
            f"the limit is {MAX_CLASSES:,}. Use homer, or rakel or frakel with small labelsets."
        )


def ridge_is_cheap(n_features: int, n_members: int) -> bool:
    """This ignores the number of rows, so that inner folds get the same router as the final model."""
    return n_features <= 5000 and n_features * n_members <= 2**26


def check_weights(learner: Learner, n_features: int, model_size: int) -> None:
    if learner.kind == "naive_bayes" or learner.prune == 0:
        what = f"Unpruned weights for {n_features:,} features and {model_size:,} labels or classes"
        check_bytes(
            what, 10 * n_features * model_size, "Use the svm or logistic learner, with prune left unset."
        )


def check_ridge(n_rows: int, n_features: int, n_members: int) -> None:
    what = f"The ridge router for {n_rows:,} rows, {n_features:,} features and {n_members:,} members"
    n_bytes = 16 * min(n_rows, n_features) ** 2 + 12 * n_features * n_members
    check_bytes(what, n_bytes, "Use router: auto or tree.")


def check_bytes(what: str, n_bytes: int, alternative: str) -> None:
    if n_bytes > MAX_DENSE_BYTES:
        size = f"about {n_bytes / 2**30:,.0f} GiB; the limit is {MAX_DENSE_BYTES // 2**30} GiB"
        raise TooLargeError(f"{what} would take {size}. {alternative}")
