"""Figures as plain data, and the one place that draws them."""

import io
import math
import textwrap
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from wekaecoc.arrays import Floats, Ints
from wekaecoc.reporting.table import printable

if TYPE_CHECKING:
    import matplotlib.figure

# Okabe and Ito's colours, which colour-blind readers can tell apart, and dashes for print.
_COLOURS = ("#0072B2", "#E69F00", "#009E73", "#D55E00", "#CC79A7", "#56B4E9", "#000000")
_DASHES = ("-", "--", "-", "-.", ":", "--", "-")
_MARKERS = "os^Dvx+"
_STYLE: dict[Any, Any] = {"text.parse_math": False, "text.usetex": False, "pdf.fonttype": 42}
_UNDATED: dict[str, dict[str, Any]] = {"pdf": {"CreationDate": None}, "svg": {"Date": None}}


@dataclass(frozen=True, eq=False)
class Line:
    label: str
    x: Floats
    y: Floats
    faint: bool = False
    """One of a family of thin grey lines, behind the others."""


@dataclass(frozen=True)
class Curves:
    """A panel of lines."""

    title: str
    lines: Sequence[Line]

    @property
    def height(self) -> float:
        return 3.8

    def draw(self, axes: Any) -> None:
        keys = {}
        for line in (line for line in self.lines if line.faint):
            keys[line.label] = axes.plot(line.x, line.y, color="0.75", linewidth=0.6)[0]
        for n, line in enumerate(line for line in self.lines if not line.faint):
            look = {"color": _COLOURS[n % 7], "linestyle": _DASHES[n % 7], "markersize": 4}
            marker = _MARKERS[n % 7] if len(line.x) <= 25 else ""
            keys[line.label] = axes.plot(line.x, line.y, marker=marker, **look)[0]
        axes.set(ylim=(0, None))
        axes.legend(keys.values(), map(printable, keys), fontsize="small", frameon=False)


@dataclass(frozen=True)
class Spreads:
    """A panel of named means, each with a bar of one deviation and a colour by group."""

    title: str
    points: Mapping[str, tuple[float, float, int]]

    @property
    def height(self) -> float:
        return 1.2 + 0.24 * len(self.points)

    def draw(self, axes: Any) -> None:
        for place, (mean, deviation, group) in enumerate(self.points.values()):
            look = {"color": _COLOURS[group], "marker": _MARKERS[group], "linewidth": 1}
            axes.errorbar(mean, -place, xerr=deviation, **look)
        names = [textwrap.shorten(printable(name), 44, placeholder="...") for name in self.points]
        axes.set_yticks(range(0, -len(names), -1), names, fontsize="small")


def _rendered(figure: "matplotlib.figure.Figure", kind: str) -> bytes:
    content = io.BytesIO()
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        figure.savefig(content, format=kind, dpi=130, metadata=_UNDATED.get(kind))
    return content.getvalue()


@dataclass(frozen=True)
class Figure:
    name: str
    caption: str
    x_label: str
    y_label: str
    panels: Sequence[Curves | Spreads]
    x_range: tuple[float, float] | None = None

    def render(self, kind: str) -> bytes:
        """The figure as "png" or "pdf"."""
        import matplotlib.figure

        across = min(2, len(self.panels))
        down = math.ceil(len(self.panels) / across)
        size = (6.4 if across == 1 else 10.5, down * max(panel.height for panel in self.panels))
        with matplotlib.rc_context(_STYLE):
            figure = matplotlib.figure.Figure(size, layout="constrained")
            for place, panel in enumerate(self.panels, 1):
                panel.draw(axes := figure.add_subplot(down, across, place))
                axes.set(title=printable(panel.title), xlabel=self.x_label, ylabel=self.y_label)
                axes.set(xlim=self.x_range)
                axes.grid(alpha=0.25)
            return _rendered(figure, kind)


def matrix_picture(matrix: Ints, title: str, kind: str) -> bytes:
    import matplotlib.figure
    from matplotlib.colors import ListedColormap
    from matplotlib.ticker import MaxNLocator

    k, n = matrix.shape
    with matplotlib.rc_context(_STYLE):
        size = (min(12, 4 + 0.12 * n), min(9, 1.6 + 0.2 * k))
        figure = matplotlib.figure.Figure(size, layout="constrained")
        axes = figure.add_subplot()
        image = axes.imshow(
            matrix,
            cmap=ListedColormap([_COLOURS[1], "white", _COLOURS[0]]),
            vmin=-1.5,
            vmax=1.5,
            extent=(0.5, n + 0.5, k + 0.5, 0.5),
            aspect="auto",
            interpolation="nearest",
        )
        axes.set(title=printable(title), xlabel="column", ylabel="class")
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
        figure.colorbar(image, ticks=[-1, 0, 1], aspect=8)
        return _rendered(figure, kind)
