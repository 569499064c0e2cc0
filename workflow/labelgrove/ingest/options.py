"""How to read a data file. The Snakefile imports this, so it loads no third-party library."""

from dataclasses import dataclass, field
from typing import Literal

from labelgrove.errors import DataError

Format = Literal["arff", "csv", "fasttext", "jsonl", "parquet", "xlsx", "xmc"]
TagForm = Literal["plain", "keys", "values"]
Terms = Literal["words", "pairs", "characters"]


class OptionNeededError(DataError):
    """A fault that a reading option can mend. The arguments are the fault, and then the advice.

    A caller whose user cannot set that option takes the fault from `args[0]`, and gives its own advice.
    """

    def __str__(self) -> str:
        return " ".join(self.args)


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    """What each column is for, and whatever a file cannot say about itself. See docs/inputs.md."""

    labels: str | list[str] | None = None
    text: list[str] = field(default_factory=list)
    categorical: list[str] = field(default_factory=list)
    id: str | None = None
    ignore: list[str] = field(default_factory=list)
    groups: str | None = None
    fold_column: str | None = None
    time: str | None = None
    label_names: str | None = None
    label_texts: str | None = None
    hierarchy: str | None = None
    terms: list[Terms] = field(default_factory=lambda: ["words"])
    format: Format | None = None
    columns: list[str] | None = None
    separator: str | None = None
    quote: str = '"'
    tag_separator: str | None = None
    tag_form: TagForm | None = None
    tag_field: str | None = None
    sheet: str | None = None
    decimal: Literal[".", ","] | None = None
    encoding: str = "utf-8"

    def label_xml(self) -> str | None:
        """The Mulan XML file, if `labels` names one."""
        return self.labels if isinstance(self.labels, str) and self.labels.lower().endswith(".xml") else None

    def label_columns(self) -> list[str]:
        """The columns that `labels` names directly."""
        if self.labels is None or self.label_xml():
            return []
        return [self.labels] if isinstance(self.labels, str) else self.labels

    def split_by(self) -> dict[str, str]:
        """Those of `groups`, `fold_column` and `time` that are set, each with the column that it names."""
        return {name: column for name in ("groups", "fold_column", "time") if (column := getattr(self, name))}

    def unlearned_columns(self) -> list[str]:
        """The columns that these options make neither labels nor features."""
        return [*self.ignore, *filter(None, [self.id]), *self.split_by().values()]

    def named_columns(self) -> list[str]:
        """All the columns that these options give a role."""
        return [*self.label_columns(), *self.text, *self.categorical, *self.unlearned_columns()]

    def files(self) -> list[str]:
        """The side files that these options point to."""
        return list(self.side_files.values())

    @property
    def side_files(self) -> dict[str, str]:
        """The options that name a file."""
        named = {name: getattr(self, name) for name in ("label_names", "label_texts", "hierarchy")}
        return {option: path for option, path in ({"labels": self.label_xml()} | named).items() if path}
