"""The parts that a page is made of."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from labelgrove.report.figure import Figure
from labelgrove.report.table import Table


@dataclass
class Widget:
    """A part with a template of its own, `templates/<template>.html`."""

    template: str
    values: Mapping[str, object]


@dataclass
class Section:
    """Blocks under a heading: a string is a paragraph, a list stands side by side, empty ones are dropped."""

    title: str
    blocks: Sequence["Block"]
    folded: bool = False
    teaser: str = ""  # shown beside the title of a folded section
    name: str = ""  # its anchor, set by the page

    def __post_init__(self) -> None:
        blocks: list[Block] = [
            [*filter(None, block)] if isinstance(block, list) else block for block in self.blocks
        ]
        self.blocks = [block for block in blocks if block]

    def __bool__(self) -> bool:
        return bool(self.blocks)

    def parts(self) -> Iterator["Section | Table | Figure"]:
        """This section and everything in it that needs a name."""
        yield self
        for block in self.blocks:
            for part in block if isinstance(block, list) else [block]:
                if isinstance(part, Section):
                    yield from part.parts()
                elif isinstance(part, Table | Figure):
                    yield part


Block = str | Table | Figure | Widget | Section | list[Table | Figure | None] | None
