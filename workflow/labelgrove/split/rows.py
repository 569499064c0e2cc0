"""The training rows of one model. The Snakefile imports this, so it loads no numerical library."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from labelgrove.errors import ConfigError
from labelgrove.stages.steps import Steps

ENCODED = ("vectors", "both", "all")  # the views that need an encoder
READ = ("texts", "all")  # the views whose scorers read the texts of labels


@dataclass(frozen=True)
class Size:
    """All that is known of the rows while steps are being listed."""

    rows: int = 100
    features: int = 10
    values: int = 1000  # that are not zero
    labels: int = 10
    depth: int = 10  # tuned thresholds and probabilities apply to this many of a row's best labels
    ruled: bool = False  # does the config split the rows by group, by given folds or in time?
    view: str = "features"  # what X holds; see `Rows.on`
    dimensions: int = 0  # of an encoder's vectors, if the rows have them
    described: int = 0  # if labels have texts: the number of labels, with those that have only a text

    @property
    def seconds_per_output(self) -> float:
        """Roughly, to solve one yes/no problem on all rows."""
        return 6e-9 * (self.values + 10 * self.rows)

    @property
    def seconds(self) -> float:
        """Roughly, to fit one model."""
        return self.seconds_per_output * min(self.labels, 2000)

    @property
    def megabytes(self) -> float:
        return (60 * self.values + 2500 * self.rows + 40 * min(self.features * self.labels, 2**24)) / 1e6


class Ties(NamedTuple):
    """What inner folds must respect. Each has a number for each row."""

    copies: Any  # rows with the same number repeat each other
    groups: Any  # rows with the same number share a fold
    times: Any = None  # if given, folds learn from earlier rows than they hold out


@dataclass(frozen=True)
class Rows:
    """While the workflow lists steps, every field but `size` is a reference to a stored output."""

    size: Size
    X: Any  # rows x features, as float32 CSR
    Y: Any  # rows x labels, as boolean CSR
    labels: Any  # Y as the table (instance, label): NumPy columns, or a Parquet file
    ties: Any = None  # without them, the repeated rows of X share a fold
    names: Any = None  # the labels' names and the data set's hierarchy, which estimators do not have
    vectors: Any = None  # this and `texts` are as in `RowViews`
    texts: Any = None
    label_texts: Any = None
    label_vectors: Any = None  # one for each of `label_texts`

    @classmethod
    def of(cls, X: Any, Y: Any, ties: Ties | None = None, names: Any = None) -> "Rows":
        import numpy as np

        from labelgrove.storage.sql import label_table

        depth = min(Y.shape[1], max(64, 3 * int(np.quantile(np.diff(Y.indptr), 0.99))))
        size = Size(X.shape[0], X.shape[1], X.nnz, Y.shape[1], depth)
        return cls(size, X, Y, label_table(Y), ties, names)

    def take(self, rows: Any) -> "Rows":
        ties = self.ties and Ties(*(None if column is None else column[rows] for column in self.ties))
        part = Rows.of(self.X[rows], self.Y[rows], ties, self.names)
        kept = {name: getattr(self.size, name) for name in ("view", "dimensions", "described")}
        own = {name: view[rows] for name in ("vectors", "texts") if (view := getattr(self, name)) is not None}
        if self.label_texts:  # the tag of a held-out row must not be known from that row
            own["label_texts"], places = self.label_texts.known_from(part.Y)
            own["label_vectors"] = None if self.label_vectors is None else self.label_vectors[places]
        return replace(
            self,
            **{name: getattr(part, name) for name in ("X", "Y", "labels", "ties")},
            size=replace(part.size, **kept),
            **own,
        )

    def views_of(self, rows: Any) -> Any:
        """These rows, as a scorer that was fitted on the others reads them."""
        return _views(self.X, self.vectors, self.texts, "all")[rows]

    def on(self, view: str, steps: Steps) -> "Rows":
        """The rows for a method that learns from `view`. The other views go, so they are not in its keys.

        `features`, `vectors` and `both` give a matrix X, and `auto` is `both` where there are vectors.
        `texts` keeps the texts of rows and labels beside X, and `all` keeps everything.
        """
        size, width = self.size, self.size.dimensions
        if view == "all" or size.view != "features":
            return self
        if view == "texts":
            return replace(self, size=replace(size, dimensions=0), vectors=None, label_vectors=None)
        view = {"auto": "both" if width else "features"}.get(view, view)
        X, size = self.X, replace(size, view=view, dimensions=0, described=0)
        if view != "features":
            if not width:
                raise ConfigError(f"`view: {view}` needs vectors. Give the data set an `encoder`.")
            X, both = steps.later(_views, X, self.vectors, None, view), view == "both"
            size = replace(
                size, features=width + both * size.features, values=width * size.rows + both * size.values
            )
        return Rows(size, X, self.Y, self.labels, self.ties, self.names)


def _views(X: Any, vectors: Any, texts: Any, view: str) -> Any:
    from labelgrove.features.views import RowViews, select

    return select(RowViews.of(X, vectors, texts), view)
