"""Small one-panel figures of a fixed size: the page can reflow them, and no layout pass slows them down."""

import io
import re
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from math import ceil
from pathlib import Path
from typing import Any

import matplotlib
import matplotlib.figure
import matplotlib.style
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.lines import Line2D
from matplotlib.ticker import LogLocator, MaxNLocator, NullLocator

from labelgrove.report.escape import one_line
from labelgrove.report.results import Results

# In points. A figure this wide fills a phone's screen with legible text.
WIDTH, PLOT_HEIGHT, TOP, BOTTOM, RIGHT, LEGEND_ROW = 280, 140, 24, 36, 10, 12
MARKERS = "os^DvPX<>p*h"


@dataclass
class Figure:
    title: str
    note: str = ""
    scope: str = ""  # what the page's headings say and a file alone would lack, such as the data set
    height: float = PLOT_HEIGHT
    left: float = 44
    name: str = ""  # of its file, set by the page

    def __post_init__(self) -> None:
        self.axes: Axes = matplotlib.figure.Figure().add_axes((0, 0, 1, 1))
        self.legend: dict[str, Line2D] = {}

    def line(self, label: str, x: Sequence[Any], y: Sequence[float], **style: Any) -> None:
        (self.legend[label],) = self.axes.plot(x, y, **style)

    def export(self) -> tuple[str, bytes]:
        """The figure as SVG and as PDF."""
        canvas, text, pdf = self._finished(), io.StringIO(), io.BytesIO()
        # The salt makes ids repeatable, and distinct among the figures that share a page.
        with matplotlib.rc_context({"svg.hashsalt": self.name}):
            canvas.savefig(text, format="svg", metadata=dict.fromkeys(["Creator", "Date", "Format", "Type"]))
        canvas.savefig(pdf, format="pdf", metadata={"CreationDate": None})
        svg = text.getvalue()
        return re.sub(r'<g id="[^"]*"', "<g", svg[svg.index("<svg") :]), pdf.getvalue()

    def _finished(self) -> matplotlib.figure.Figure:
        canvas = self.axes.figure
        assert isinstance(canvas, matplotlib.figure.Figure)
        labels = [shorten(label, 48) for label in self.legend]
        # A key takes about 32 points and a character about 5.
        columns = max(1, (WIDTH - 4) // (32 + 5 * max(map(len, labels), default=0)))
        if sum(32 + 5 * len(label) for label in labels) <= WIDTH:
            columns = max(1, len(labels))
        below = LEGEND_ROW * ceil(len(labels) / columns) + 4
        total = (TOP if self.scope else 8) + self.height + BOTTOM + below
        canvas.set_size_inches(WIDTH / 72, total / 72)
        plot_width = WIDTH - self.left - RIGHT
        self.axes.set_position(
            (self.left / WIDTH, (below + BOTTOM) / total, plot_width / WIDTH, self.height / total)
        )
        # With fixed places for the axes' labels, drawing need not measure every tick's text.
        self.axes.xaxis.set_label_coords(0.5, -20 / self.height)
        self.axes.yaxis.set_label_coords((12 - self.left) / plot_width, 0.5)
        canvas.text(2 / WIDTH, 1 - 12 / total, shorten(self.scope, 56), color="#52606d", size=8.5)
        if labels:
            corner = (2 / WIDTH, below / total)
            canvas.legend(
                self.legend.values(), labels, ncols=columns, loc="upper left", bbox_to_anchor=corner
            )
        return canvas


@contextmanager
def drawing() -> Iterator[None]:
    """The report's style, whatever the user's matplotlibrc says."""
    style = Path(__file__).with_name("figure.mplstyle")
    with matplotlib.style.context(style, after_reset=True), warnings.catch_warnings():
        # The viewer's fonts draw an SVG's text. In a PDF, a glyph that matplotlib lacks shows as a box.
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        yield


def look(results: Results, method: str) -> dict[str, Any]:
    """A method's colour and marker in every figure. The methods on a sweep's line share the colour only."""
    lines = list(dict.fromkeys(row.line for row in results.methods.values()))
    hollow, shape = divmod(list(results.methods).index(method), len(MARKERS))
    return {
        "color": f"C{lines.index(results.methods[method].line)}",
        "marker": MARKERS[shape],
        "fillstyle": ("full", "none", "left")[hollow % 3],
    }


def shorten(text: str, limit: int) -> str:
    """Cut from the middle, since the names of a sweep differ at their ends."""
    text = one_line(text)
    return text if len(text) <= limit else f"{text[: limit // 2 - 1]}…{text[-(limit // 2) :]}"


def scale(axis: Axis, values: Sequence[float], log_from: float = 12) -> None:
    """Give an axis few, short ticks, on a log scale if its values span a factor of `log_from`."""
    span = max(values) / min(values) if min(values) > 0 else 0
    if span >= log_from:
        axis.axes.set(**{f"{axis.axis_name}scale": "log"})  # type: ignore[attr-defined]
        axis.set_major_locator(LogLocator(subs=(1, 2, 5) if span < 50 else (1, 3) if span < 500 else (1,)))
        axis.set_minor_locator(NullLocator())
    else:
        axis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    axis.set_major_formatter(lambda value, _: compact(value))


def compact(value: float) -> str:
    for unit, suffix in [(1e9, "G"), (1e6, "M"), (1e4, "k")]:
        if abs(value) >= unit:
            return f"{value / (1e3 if suffix == 'k' else unit):g}{suffix}"
    return f"{round(value, 9):g}"
