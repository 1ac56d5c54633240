"""Figures as plain data, and the one place that draws them."""

import io
import math
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from wekaecoc.arrays import Flags, Floats, Ints
from wekaecoc.reporting.heat_map import HeatMap
from wekaecoc.reporting.lettering import POINTS, SMALL_POINTS, fitted, inches
from wekaecoc.reporting.looks import COLOURS, MARKERS, look
from wekaecoc.reporting.rank_diagram import RankDiagram
from wekaecoc.reporting.trends import Trends

if TYPE_CHECKING:
    import matplotlib.figure

_STYLE: dict[Any, Any] = {"text.parse_math": False, "text.usetex": False, "pdf.fonttype": 42}
_UNDATED: dict[str, dict[str, Any]] = {"pdf": {"CreationDate": None}, "svg": {"Date": None}}
MATRIX_CREATOR = "wekaecoc code matrix"
"""The picture of a code says this of itself, in every format."""

# In inches: the width of a journal's column and of its page, and the height above a caption.
_COLUMN, _PAGE, _TALLEST = 3.3, 6.4, 8.0
_KEY = 0.45
"""What a legend's entry takes beside its text."""
_LEAST_PANEL = 0.6
"""Sooner than shrink its panels to less than this share, a figure grows taller than a page."""


@dataclass(frozen=True, eq=False)
class Line:
    """One line of a `Curves` panel."""

    label: str
    x: Floats
    y: Floats
    faint: bool = False
    """One of a family of thin grey lines, behind the others."""
    joined: Flags | None = None
    """The points that the line goes through, if not all. The others are drawn as dots."""


@dataclass(frozen=True)
class Curves:
    """A panel of lines."""

    title: str
    lines: Sequence[Line]
    counts: Sequence[int] = ()
    """The rows in each of some equal bins from 0 to 1, which stand as bars behind the lines."""

    @property
    def names(self) -> list[str]:
        """What needs a colour of its own."""
        return [line.label for line in self.lines if not line.faint]

    def draw(self, axes: Any, names: list[str]) -> dict[str, Any]:
        """Draws each line in the look of its place in `names`. Returns the legend's entries."""
        keys = {}
        for line in sorted(self.lines, key=lambda line: not line.faint):
            joined = np.ones(len(line.x), bool) if line.joined is None else line.joined
            own = {"color": "0.75", "lw": 0.6} if line.faint else look(names.index(line.label))
            if not line.faint:
                axes.scatter(line.x[~joined], line.y[~joined], 3, own["color"], alpha=0.5, lw=0)
            if joined.sum() > 25:
                own["marker"] = ""
            keys[line.label] = axes.plot(line.x[joined], line.y[joined], **own)[0]
        if bins := len(self.counts):
            middles, highest = (np.arange(bins) + 0.5) / bins, max(self.counts)
            heights = [0.2 * count / highest for count in self.counts]
            bars = keys["rows in the bin"] = axes.bar(middles, heights, 0.9 / bins, color="0.87")
            axes.bar_label(bars, [f"{count:,}" for count in self.counts], fontsize="small")
        are_whole = all((line.x % 1 == 0).all() for line in self.lines) and axes.get_xlim()[1] > 2
        axes.locator_params(axis="x", integer=are_whole)
        axes.set(ylim=(0, None))
        axes.grid(alpha=0.25)
        return keys


@dataclass(frozen=True)
class Spreads:
    """A panel of means, each with a bar of one deviation.

    `points` holds each name's mean, deviation and group. A name has its own number and colour,
    and a group its own shape. A mean of NaN leaves its place empty.
    """

    title: str
    points: Mapping[str, tuple[float, float, int]]

    @property
    def names(self) -> list[str]:
        """What needs a colour of its own."""
        return list(self.points)

    def draw(self, axes: Any, names: list[str]) -> dict[str, Any]:
        """Draws each mean at its place in `names`. Returns the legend's entries."""
        keys = {}
        for name, (mean, deviation, group) in self.points.items():
            n = names.index(name)
            colour, is_hollow = COLOURS[n % 7], n // 7 % 2
            axes.vlines(n + 1, mean - deviation, mean + deviation, colour, linewidth=1)
            own = {"color": colour, "markerfacecolor": "white" if is_hollow else colour}
            point = axes.plot(n + 1, mean, MARKERS[group], markersize=4.5, **own)[0]
            keys[f"{n + 1}  {name}"] = point
        step = math.ceil(len(names) / 8) or 1
        axes.set(xticks=range(1, len(names) + 1, step), xlim=(0.4, len(names) + 0.6))
        axes.locator_params(axis="y", nbins=4)
        axes.grid(axis="y", alpha=0.25)
        return keys


@contextmanager
def _new_figure() -> Iterator["matplotlib.figure.Figure"]:
    import matplotlib.figure

    with matplotlib.rc_context({**_STYLE, "font.size": POINTS}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        yield matplotlib.figure.Figure(layout="constrained")


def _rendered(figure: "matplotlib.figure.Figure", kind: str, **metadata: str) -> bytes:
    content = io.BytesIO()
    figure.savefig(content, format=kind, dpi=130, metadata=_UNDATED.get(kind, {}) | metadata)
    return content.getvalue()


def _legend_below(figure: "matplotlib.figure.Figure", keys: Mapping[str, Any]) -> float:
    """Adds one legend for all the panels, in as many columns as fit. Returns its height."""
    room = figure.get_figwidth() - 0.1
    labels = [fitted(label, room - _KEY, SMALL_POINTS) for label in keys]
    widest = _KEY + max(inches(label, SMALL_POINTS) for label in labels)
    columns = min(len(labels), max(1, int(room / widest)))
    own: dict[str, Any] = {"fontsize": SMALL_POINTS, "frameon": False, "columnspacing": 1}
    legend = figure.legend(keys.values(), labels, loc="outside lower center", ncols=columns, **own)
    return legend.get_window_extent().height / figure.dpi + 0.1


@dataclass(frozen=True)
class Figure:
    """Panels of one kind, with the same axis labels and one legend. It fits a column or a page."""

    name: str
    caption: str
    x_label: str
    y_label: str
    panels: Sequence[Curves | Spreads | Trends | RankDiagram | HeatMap]
    x_range: tuple[float, float] | None = None

    def render(self, kind: str) -> bytes:
        """Draws the figure.

        Parameters
        ----------
        kind : {"png", "pdf", "svg"}

        Returns
        -------
        bytes
            The content of a file.
        """
        with _new_figure() as figure:
            if isinstance(self.panels[0], RankDiagram | HeatMap):
                self.panels[0].draw(figure, _PAGE)
            else:
                self._draw(figure, self.panels)
            return _rendered(figure, kind)

    def _grid(self, names: list[str]) -> tuple[float, int, float]:
        """The figure's width, the panels across it, and a panel's height."""
        count = len(self.panels)
        if isinstance(self.panels[0], Curves):  # These come in pairs.
            across, height = (1, 3.8) if count == 1 else (2, 2.3) if count <= 8 else (4, 1.7)
            return _PAGE, across, height
        is_trend = isinstance(self.panels[0], Trends)
        if count == 1:
            is_narrow = all(inches(name, SMALL_POINTS) + 2 * _KEY < _COLUMN for name in names)
            return (_COLUMN, 1, 2.3) if is_narrow else (_PAGE, 1, 3.0)
        across = min(count, max(3, math.ceil(math.sqrt(count / 1.5))))
        return _PAGE, across, 2.4 if is_trend else 1.6

    def _draw(self, figure: "matplotlib.figure.Figure", panels: Sequence[Any]) -> None:
        # The fullest panel sets the order, so a name's look does not hang on which comes first.
        by_size = sorted(panels, key=lambda panel: -len(panel.names))
        names = list(dict.fromkeys(name for panel in by_size for name in panel.names))
        width, across, height = self._grid(names)
        down = math.ceil(len(panels) / across)
        figure.set_figwidth(width)
        room = (width - 0.3) / across - 0.4  # The ticks and the axis label take the rest.
        keys: dict[str, Any] = {}
        grid = [figure.add_subplot(down, across, place + 1) for place in range(len(panels))]
        for axes, panel in zip(grid, panels, strict=True):
            keys |= panel.draw(axes, names)
            axes.set_title(fitted(panel.title, room), fontsize="medium")
            axes.tick_params(labelsize="small")
            axes.set_xlim(self.x_range)
        legend = _legend_below(figure, keys) if keys else 0
        height = max(_LEAST_PANEL * height, min(height, (_TALLEST - legend) / down))
        figure.set_figheight(down * height + legend)
        for axes in grid[-across:]:
            axes.set_xlabel(fitted(self.x_label, room))
        is_low = down > 4 or inches(self.y_label) > height - 0.5
        if is_low and down > 2:  # The middle row's label then stands for all, and may overhang.
            grid[down // 2 * across].set_ylabel(fitted(self.y_label, (down - 1) * height))
        else:
            for axes in grid[::across]:
                axes.set_ylabel(fitted(self.y_label, height - 0.5, lines=3))


def matrix_picture(
    matrix: Ints, title: str, kind: str, labels: Sequence[str] | None = None
) -> bytes:
    """A code's matrix as a picture: the content of a "png", "pdf" or "svg" file."""
    from matplotlib.colors import ListedColormap
    from matplotlib.ticker import MaxNLocator

    k, n = matrix.shape
    with _new_figure() as figure:
        rows = range(0, k, math.ceil(k / 50))  # More labels than this would overlap.
        names = [fitted(labels[row], 1.8, SMALL_POINTS, 1) for row in rows] if labels else []
        margin = max((inches(name, SMALL_POINTS) for name in names), default=0)
        width = min(_PAGE, 4 + margin + 0.12 * n)
        figure.set_size_inches(width, min(_TALLEST, 1.6 + 0.2 * k))
        axes = figure.add_subplot()
        image = axes.imshow(
            matrix,
            cmap=ListedColormap([COLOURS[1], "white", COLOURS[0]]),
            vmin=-1.5,
            vmax=1.5,
            extent=(0.5, n + 0.5, k + 0.5, 0.5),
            aspect="auto",
            interpolation="nearest",
        )
        axes.set_title(fitted(title, width - margin - 1), fontsize="medium")
        axes.set(xlabel="column", ylabel="class")
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
        if names:
            axes.set_yticks([row + 1 for row in rows], names, fontsize="small")
        figure.colorbar(image, ticks=[-1, 0, 1], aspect=8, shrink=min(1, 12 / k))
        return _rendered(figure, kind, Creator=MATRIX_CREATOR)
