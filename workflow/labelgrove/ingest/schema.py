"""The feature columns that the training rows have. Every other file is cast to them."""

from dataclasses import dataclass, field


@dataclass(frozen=True, kw_only=True)
class Schema:
    numbers: list[str] = field(default_factory=list)
    # LIBSVM features have positions and no names, so only their count is kept.
    numbered: int = 0
    # Those of `numbers` that stand for two words: name -> [the word for 0, the word for 1].
    flags: dict[str, list[str]] = field(default_factory=dict)
    # name -> the values that a header declares, if any.
    categories: dict[str, list[str]] = field(default_factory=dict)
    texts: list[str] = field(default_factory=list)
    id: str | None = None
    # Columns that are no use as features: name -> why.
    skipped: dict[str, str] = field(default_factory=dict)
    # Whether the file lists only the numbers that are not zero.
    sparse: bool = False
    # The decimal mark, if the training rows show one. It settles a value such as 1,234 in other files.
    decimal: str | None = None
    terms: list[str] = field(default_factory=lambda: ["words"])

    @property
    def number_count(self) -> int:
        return self.numbered or len(self.numbers)

    def number_names(self) -> list[str]:
        return self.numbers or [str(position) for position in range(self.numbered)]

    def columns(self) -> list[str]:
        """The names that a file must have."""
        return [*self.numbers, *self.categories, *self.texts]
