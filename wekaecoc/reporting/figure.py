"""Figures as plain data, and the one place that draws them."""

import io
import math
import warnings
from collections.abc import Sequence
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
class Panel:
    title: str
    lines: Sequence[Line]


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
    panels: Sequence[Panel]
    x_range: tuple[float, float] | None = None

    def render(self, kind: str) -> bytes:
        """The figure as "png" or "pdf"."""
        import matplotlib.figure

        across = min(2, len(self.panels))
        down = math.ceil(len(self.panels) / across)
        size = (6.4, 4.4) if across == 1 else (10, 3.6 * down)
        with matplotlib.rc_context(_STYLE):
            figure = matplotlib.figure.Figure(size, layout="constrained")
            for place, panel in enumerate(self.panels, 1):
                self._draw(figure.add_subplot(down, across, place), panel)
            return _rendered(figure, kind)

    def _draw(self, axes: Any, panel: Panel) -> None:
        keys = {}
        for line in (line for line in panel.lines if line.faint):
            keys[line.label] = axes.plot(line.x, line.y, color="0.75", linewidth=0.6)[0]
        for n, line in enumerate(line for line in panel.lines if not line.faint):
            look = {"color": _COLOURS[n % 7], "linestyle": _DASHES[n % 7], "markersize": 4}
            marker = _MARKERS[n % 7] if len(line.x) <= 25 else ""
            keys[line.label] = axes.plot(line.x, line.y, marker=marker, **look)[0]
        axes.set(title=printable(panel.title), xlabel=self.x_label, ylabel=self.y_label)
        axes.set(xlim=self.x_range, ylim=(0, None))
        axes.grid(alpha=0.25)
        axes.legend(keys.values(), map(printable, keys), fontsize="small", frameon=False)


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
