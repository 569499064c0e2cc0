"""A table of text and numbers, which the page, the CSV file and the LaTeX file all show."""

import csv
import io
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from labelgrove.report.escape import latex, latex_fallbacks, spreadsheet_safe
from labelgrove.report.measures import share, small_share
from labelgrove.report.results import Published

GAVE_UP = "gave up"


@dataclass
class Number:
    value: float
    places: Callable[[float], int] = share
    sd: float | None = None
    published: Published | None = None
    best: bool = False

    @property
    def text(self) -> str:
        return f"{self.value:,.{self.places(self.value)}f}"

    @property
    def spread(self) -> str:
        return "" if self.sd is None else f" ± {self.sd:,.{self.places(self.value)}f}"

    @property
    def published_text(self) -> str:
        """The published figure, with no more digits than its source is likely to have printed."""
        if self.published is None:
            return ""
        if self.published.value is None:
            return GAVE_UP
        figures = [figure for figure in self.published if figure is not None]
        least = 2 if self.places in (share, small_share) else 0
        exact = (n for n in range(least, 6) if all(round(figure, n) == figure for figure in figures))
        places = next(exact, 6)
        return " ± ".join(f"{figure:,.{places}f}" for figure in figures)


Cell = str | Number | None


def mark_best(cells: Sequence[Number | None], better: int) -> None:
    """`better` is 1 if higher wins and -1 if lower does. Numbers that read the same are equal.

    Where all are equal, none is marked.
    """
    numbers = list(filter(None, cells))
    merits = [better * round(number.value, number.places(number.value)) for number in numbers]
    for number, merit in zip(numbers, merits, strict=True):
        number.best = merit == max(merits) > min(merits)


@dataclass
class Table:
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    note: str = ""
    scope: str = ""  # what the page's headings say and a file alone would lack, such as the data set
    name: str = ""  # of its files, set by the page

    def __bool__(self) -> bool:
        return bool(self.rows)

    @property
    def numeric(self) -> list[bool]:
        return [any(isinstance(cell, Number) for cell in column) for column in zip(*self.rows, strict=True)]

    @property
    def has_published(self) -> bool:
        return any(isinstance(cell, Number) and cell.published for row in self.rows for cell in row)

    def to_csv(self) -> str:
        """A number's sd and published figures follow it in columns of their own."""
        columns = []
        for title, cells in zip(self.header, zip(*self.rows, strict=True), strict=True):
            parts = zip(*map(_csv_fields, cells), strict=True)
            for suffix, part in zip(["", " sd", " published", " published sd"], parts, strict=True):
                if any(part) or not suffix:
                    columns.append([spreadsheet_safe(title + suffix), *part])
        text = io.StringIO()
        csv.writer(text).writerows(zip(*columns, strict=True))
        return text.getvalue()

    def to_latex(self) -> str:
        header, *body = (" & ".join(map(_latex_cell, row)) + r" \\" for row in [self.header, *self.rows])
        caption = f"{self.scope}: {self.title}." if self.scope else f"{self.title}."
        if self.has_published:
            caption += " Published figures are in parentheses."
        caption = latex(caption)
        alignment = "".join(map(_latex_alignment, zip(*self.rows, strict=True)))
        lines = [
            r"% Needs \usepackage{booktabs,graphicx}. The table shrinks if it is wider than the line.",
            r"\begin{table}",
            *latex_fallbacks("".join([caption, header, *body])),
            r"\centering",
            rf"\caption{{{caption}}}",
            rf"\label{{tab:{self.name}}}",
            r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
            rf"\begin{{tabular}}{{{alignment}}}",
            *(r"\toprule", header, r"\midrule", *body, r"\bottomrule"),
            r"\end{tabular}}",
            r"\end{table}",
        ]
        return "\n".join(lines) + "\n"


class Listing(Table):
    """A table of any length, which the page lets a reader sort and search. It has no LaTeX file."""

    def content(self) -> dict[str, object]:
        """For templates/listing.js: the plain values, and the decimal places of each column of numbers."""
        columns = zip(*self.rows, strict=True)
        numbers = (next((cell for cell in column if isinstance(cell, Number)), None) for column in columns)
        return {
            "rows": [[cell.value if isinstance(cell, Number) else cell for cell in row] for row in self.rows],
            "places": [number and number.places(number.value) for number in numbers],
        }


def _csv_fields(cell: Cell) -> list[str]:
    if not isinstance(cell, Number):
        return [spreadsheet_safe(cell or ""), "", "", ""]
    figures = [cell.value, cell.sd, *(cell.published or (None, None))]
    fields = ["" if figure is None else f"{figure:.10g}" for figure in figures]
    if cell.published and cell.published.value is None:
        fields[2] = GAVE_UP
    return fields


def _latex_alignment(column: Sequence[Cell]) -> str:
    if any(isinstance(cell, Number) for cell in column):
        return "r"
    return r"p{0.7\linewidth}" if any(isinstance(cell, str) and len(cell) > 80 for cell in column) else "l"


def _latex_cell(cell: Cell) -> str:
    if not isinstance(cell, Number):
        return "--" if cell is None else latex(cell)
    value = rf"\textbf{{{cell.text}}}" if cell.best else cell.text
    return value + latex(cell.spread + (f" ({cell.published_text})" if cell.published else ""))
