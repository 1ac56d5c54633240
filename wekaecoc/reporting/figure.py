"""Figures as plain data, and the one place that draws them.

A `Figure` holds panels of one kind. Users' text is wrapped by its measured width, so that nothing
is clipped.
"""

import io
import math
import warnings
from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from wekaecoc.arrays import Flags, Floats, Ints
from wekaecoc.reporting.table import printable

if TYPE_CHECKING:
    import matplotlib.figure

_STYLE: dict[Any, Any] = {"text.parse_math": False, "text.usetex": False, "pdf.fonttype": 42}
_UNDATED: dict[str, dict[str, Any]] = {"pdf": {"CreationDate": None}, "svg": {"Date": None}}

# In inches: the width of a journal's column and of its page, and the height above a caption.
_COLUMN, _PAGE, _TALLEST = 3.3, 6.4, 8.0
_KEY = 0.45
"""What a legend's entry takes beside its text."""
_LEAST_PANEL = 0.6
"""Sooner than shrink its panels to less than this share, a figure grows taller than a page."""
_MOST_VALUE_TICKS, _MOST_NAME_TICKS, _MOST_COUNTED = 6, 32, 30
_LEAST_RATIO_FOR_LOGS = 20
_INCHES_PER_LINE, _NAME_INCHES = 0.17, 1.6

COLOURS = ("#0072B2", "#E69F00", "#009E73", "#D55E00", "#CC79A7", "#56B4E9", "#000000")
"""Okabe and Ito's, which colour-blind readers can tell apart."""
MARKERS = "os^DvxP"
_DASHES = ("-", "--", "-", "-.", ":", "--", "-")

POINTS, SMALL_POINTS = 9, 7.5
"""The size of titles and axis labels, and that of legends and ticks."""
_SLACK = 1.06
"""Text that is fitted to pixels comes out a little wider than its outlines."""


def line_style(index: int) -> dict[str, Any]:
    """The colour, dashes and marker of a line. No two of the first 49 are alike."""
    turn, own = divmod(index, len(COLOURS))
    shifted = (own + turn) % len(COLOURS)
    return {
        "color": COLOURS[own],
        "linestyle": _DASHES[shifted],
        "marker": MARKERS[shifted],
        "markersize": 3.5,
        "markerfacecolor": "white" if turn % 2 else COLOURS[own],
    }


def text_width(text: str, points: float = POINTS) -> float:
    """The width of a text's longest line, in inches."""
    from matplotlib.font_manager import FontProperties
    from matplotlib.textpath import text_to_path

    font, measure = FontProperties(size=points), text_to_path.get_text_width_height_descent
    return _SLACK * float(max(measure(line, font, False)[0] for line in text.split("\n"))) / 72


def wrap_text(text: str, width: float, points: float = POINTS, lines: int = 2) -> str:
    """The text in lines of so many inches. If they are too few, it loses a part before its end.

    The end is kept, since that is where the names of like schemes differ.
    """

    def characters_that_fit(part: str, room: float) -> int:
        ends = range(1, min(len(part), 300) + 1)
        return max(1, bisect_right(ends, room, key=lambda end: text_width(part[:end], points)))

    rest, done = printable(text), list[str]()
    while (end := characters_that_fit(rest, width)) < len(rest) and len(done) < lines - 1:
        # It breaks at a space, or else after a mark, or else anywhere.
        space = rest.rfind(" ", end // 2, end + 1)
        after_mark = 1 + max(rest.rfind(mark, end // 3, end) for mark in "._,:-")
        end = space if space > 0 else after_mark or end
        done.append(rest[:end])
        rest = rest[end:].lstrip()
    if end < len(rest):
        half = (width - text_width("…", points)) / 2
        head, tail = characters_that_fit(rest, half), characters_that_fit(rest[::-1], half)
        rest = f"{rest[:head]}…{rest[-tail:]}"
    return "\n".join([*done, rest])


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
        """Draws each line in the style of its index in `names`. Returns the legend's entries."""
        keys = {}
        for line in sorted(self.lines, key=lambda line: not line.faint):
            joined = np.ones(len(line.x), bool) if line.joined is None else line.joined
            own = (
                {"color": "0.75", "lw": 0.6} if line.faint else line_style(names.index(line.label))
            )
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
    and a group its own shape. A mean of NaN is not drawn.
    """

    title: str
    points: Mapping[str, tuple[float, float, int]]

    @property
    def names(self) -> list[str]:
        """What needs a colour of its own."""
        return list(self.points)

    def draw(self, axes: Any, names: list[str]) -> dict[str, Any]:
        """Draws each mean at its index in `names`. Returns the legend's entries."""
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


@dataclass(frozen=True)
class Trends:
    """A panel with a line for each name, through its means, with bars of one deviation.

    Numbers stand on a scale, which is logarithmic if they span much. Words are evenly spaced.
    A mean of NaN leaves a gap.
    """

    title: str
    values: Sequence[str | float]
    points: Mapping[str, Sequence[tuple[float, float]]]
    """For each name, the mean and the deviation at each value."""

    @property
    def names(self) -> list[str]:
        """What needs a colour of its own."""
        return list(self.points)

    def draw(self, axes: Any, names: list[str]) -> dict[str, Any]:
        """Draws each line in the style of its index in `names`. Returns the legend's entries."""
        are_words = any(isinstance(value, str | bool) for value in self.values)
        x = np.arange(len(self.values)) if are_words else np.array(self.values, float)
        is_log = not are_words and 0 < _LEAST_RATIO_FOR_LOGS * x.min() <= x.max()
        axes.set_xscale("log" if is_log else "linear")
        order, places = np.argsort(x), np.log(x) if is_log else x
        gap = np.diff(places[order]).min() if len(x) > 1 else 1
        keys = {}
        for name, estimates in self.points.items():
            n = names.index(name)
            means, deviations = np.array(estimates)[order].T
            # Each line stands a little aside, or its bars would hide the others'.
            aside = min(gap / 5 / len(names), gap / 30) * (n - (len(names) - 1) / 2)
            at = np.exp(places[order] + aside) if is_log else places[order] + aside
            axes.vlines(at, means - deviations, means + deviations, line_style(n)["color"], lw=0.6)
            keys[name] = axes.plot(at, means, linewidth=1.2, **line_style(n))[0]
        if are_words:
            room = axes.bbox.width / axes.figure.dpi / len(x)
            words = [wrap_text(str(value), 1.2, SMALL_POINTS, 1) for value in self.values]
            slant = {"rotation": 35, "ha": "right"} if room < 1 else {}
            axes.set_xticks(x, words, rotation_mode="anchor", **slant)
        elif len(x) <= _MOST_VALUE_TICKS and gap >= np.ptp(places) / 10:
            axes.set_xticks(x, [f"{value:g}" for value in x])
            axes.minorticks_off()
        axes.locator_params(axis="y", nbins=5)
        axes.grid(alpha=0.25)
        return keys


@dataclass(frozen=True)
class RankDiagram:
    """Demšar's critical-difference diagram.

    Schemes hang from an axis of mean ranks, and a bar joins those that do not differ.
    """

    ranks: Mapping[str, float]
    critical_difference: float | None
    joined: float
    """Ranks closer than this are joined. It is infinite if no difference was found at all."""

    def groups(self) -> list[tuple[float, float]]:
        """The least and the greatest rank under each bar. No bar lies within another."""
        ranks = sorted(self.ranks.values())
        groups: list[tuple[float, float]] = []
        for place, low in enumerate(ranks):
            near = [rank for rank in ranks[place + 1 :] if rank - low < self.joined]
            if near and (not groups or near[-1] > groups[-1][1]):
                groups.append((low, near[-1]))
        return groups

    def draw(self, figure: Any, width: float) -> None:
        """Fills a Matplotlib figure. Heights count lines of text, down from the axis at 0."""
        count, groups = max(2, len(self.ranks)), self.groups()
        figure.set_layout_engine("none")
        labels = {
            name: wrap_text(f"{name} ({rank:.2f})", _NAME_INCHES, SMALL_POINTS, lines=8)
            for name, rank in self.ranks.items()
        }
        margin = (0.25 + max(text_width(label, SMALL_POINTS) for label in labels.values())) / width
        axes = figure.add_axes((margin, 0, 1 - 2 * margin, 1))
        axes.set_axis_off()

        def line(x: list[float], y: list[float], thickness: float = 0.8) -> None:
            axes.plot(x, y, color="black", linewidth=thickness, clip_on=False)

        line([1, count], [0, 0])
        for tick in range(1, count + 1):
            line([tick, tick], [0, -0.3])
            if (tick - 1) % math.ceil(count / 12) == 0:
                axes.text(tick, -0.5, str(tick), ha="center", va="bottom")

        if self.critical_difference is not None:
            end = 1 + self.critical_difference
            line([1, min(end, count)], [-2.2, -2.2])
            for x in (1, end) if end <= count else (1,):
                line([x, x], [-2.4, -2])
            beyond = ", longer than the axis" if end > count else ""
            axes.text(1, -2.6, f"CD = {self.critical_difference:.2f}{beyond}", va="bottom")

        overhang = (count - 1) / 100
        for place, (low, high) in enumerate(groups, 1):
            line([low - overhang, high + overhang], [0.5 * place] * 2, thickness=2.5)

        # The better half is named on the left. The outermost comes first, so no lines cross.
        ordered = sorted(self.ranks, key=self.ranks.__getitem__)
        half, bottom = math.ceil(count / 2), 0.0
        sides = (ordered[:half], 1 - 3 * overhang), (ordered[half:][::-1], count + 3 * overhang)
        for (names, edge), side, gap in zip(sides, ("right", "left"), (-3, 3), strict=True):
            top = 0.5 * len(groups) + 0.6
            for name in names:
                rank, label = self.ranks[name], labels[name]
                height = 0.25 + 0.75 * (label.count("\n") + 1)
                y, top = top + height / 2, top + height + 0.2
                line([rank, rank, edge], [0, y, y])
                axes.annotate(
                    label,
                    (edge, y),
                    (gap, 0),
                    textcoords="offset points",
                    fontsize=SMALL_POINTS,
                    ha=side,
                    va="center",
                    annotation_clip=False,
                )
            bottom = max(bottom, top)
        axes.set(xlim=(1, count), ylim=(bottom + 0.2, -3.8))
        figure.set_size_inches(width, (bottom + 4) * _INCHES_PER_LINE)


@dataclass(frozen=True, eq=False)
class HeatMap:
    """A square table that fills its figure: blue at -1, red at 1, and grey for NaN."""

    title: str
    names: Sequence[str]
    """Of the rows, and likewise of the columns."""
    values: Floats
    axis_label: str
    scale_label: str

    def draw(self, figure: "matplotlib.figure.Figure", width: float) -> None:
        """Draws on an empty figure, which it makes at most this many inches wide."""
        import matplotlib

        width = min(width, 3.6 + 0.12 * len(self.names))
        figure.set_size_inches(width, width - 0.7)
        axes = figure.add_subplot()
        colours = matplotlib.colormaps["RdBu_r"].with_extremes(bad="0.7")
        image = axes.imshow(self.values, colours, vmin=-1, vmax=1, interpolation="nearest")
        places = range(0, len(self.names), math.ceil(len(self.names) / _MOST_NAME_TICKS))
        names = [printable(self.names[place]) for place in places]
        axes.set_xticks(places, names, fontsize="small", rotation=90 if len(names) > 12 else 0)
        axes.set_yticks(places, names, fontsize="small")
        axes.set(xlabel=self.axis_label, ylabel=self.axis_label)
        axes.set_title(wrap_text(self.title, width - 1.2), fontsize="medium")
        figure.colorbar(image, label=self.scale_label, shrink=0.8)


@dataclass(frozen=True, eq=False)
class Confusion:
    """A confusion matrix that fills its figure. A cell's colour is its share of its true class."""

    labels: Sequence[str]
    counts: Floats
    totals: Floats
    """The rows of each true class, with those that were rejected."""

    def draw(self, figure: "matplotlib.figure.Figure", width: float) -> None:
        """Grows past `width` to name up to 100 classes, and writes the counts of up to 30."""
        import matplotlib
        from matplotlib.colors import PowerNorm

        k = len(self.labels)
        side = float(np.clip(k * (0.27 if k <= _MOST_COUNTED else 0.11), 2.4, 11))
        places = range(0, k, math.ceil(k / 100))
        names = [wrap_text(self.labels[n], _NAME_INCHES, SMALL_POINTS, 1) for n in places]
        margin = max(text_width(name, SMALL_POINTS) for name in names)
        is_level = margin < side / len(names)
        figure.set_size_inches(side + margin + 1.3, side + 0.5 + (0.1 if is_level else margin))
        axes = figure.add_subplot()
        shares = self.counts / np.where(self.totals > 0, self.totals, 1)[:, None]
        # White is kept for no rows, so that a single error can be seen.
        blues = matplotlib.colormaps["Blues"](np.linspace(0.12, 1, 256))
        colours = matplotlib.colors.ListedColormap(blues)
        image = axes.imshow(
            np.ma.masked_equal(shares, 0), colours, PowerNorm(0.5, 0, 1), interpolation="nearest"
        )
        axes.set_xticks(places, names, fontsize=SMALL_POINTS, rotation=0 if is_level else 90)
        axes.set_yticks(places, names, fontsize=SMALL_POINTS)
        for true, predicted in np.argwhere(self.counts) if k <= _MOST_COUNTED else ():
            count = self.counts[true, predicted]
            text = f"{count:.0f}" if count >= 10 else f"{count:.2g}"
            size = min(SMALL_POINTS, SMALL_POINTS * 0.9 * side / k / text_width(text, SMALL_POINTS))
            colour = "white" if shares[true, predicted] > 0.3 else "black"
            axes.text(predicted, true, text, ha="center", va="center", size=size, color=colour)
        if k > 10:
            axes.grid(color="0.9", linewidth=0.4)
            image.set_zorder(2)  # The grid then runs behind the cells.
        bar = axes.inset_axes((1 + 0.12 / side, 0, 0.14 / side, 1))
        figure.colorbar(image, bar, label="share of the true class", ticks=[0, 0.1, 0.25, 0.5, 1])


@dataclass(frozen=True)
class Bars:
    """Bars that fill their figure, from the top down. Each has a name, a length and a deviation."""

    bars: Sequence[tuple[str, float, float]]

    def draw(self, figure: "matplotlib.figure.Figure", width: float) -> None:
        """Draws on an empty figure, which it makes this many inches wide."""
        names, lengths, deviations = zip(*self.bars, strict=True)
        figure.set_size_inches(width, 0.8 + 0.22 * len(names))
        axes, places = figure.add_subplot(), range(len(names))
        colours = [COLOURS[3] if length < 0 else COLOURS[0] for length in lengths]
        axes.barh(places, lengths, xerr=deviations if any(deviations) else None, color=colours)
        axes.axvline(0, color="black", linewidth=0.8)
        axes.set_yticks(places, [wrap_text(name, 2.4, SMALL_POINTS, 1) for name in names])
        axes.set(ylim=(len(names) - 0.4, -0.6), axisbelow=True)
        axes.tick_params(labelsize=SMALL_POINTS)
        axes.grid(axis="x", alpha=0.25)


@contextmanager
def _styled() -> Iterator[None]:
    import matplotlib

    with matplotlib.rc_context({**_STYLE, "font.size": POINTS}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        yield


@contextmanager
def _new_figure() -> Iterator["matplotlib.figure.Figure"]:
    import matplotlib.figure

    with _styled():
        figure = matplotlib.figure.Figure(layout="constrained")
        # Without this, a notebook shows a figure only once pyplot has drawn one.
        vars(figure)["_repr_png_"] = partial(rendered, figure, "png")
        yield figure


def rendered(figure: "matplotlib.figure.Figure", kind: str, **metadata: str) -> bytes:
    """The content of a "png", "pdf" or "svg" file."""
    content = io.BytesIO()
    with _styled():
        figure.savefig(content, format=kind, dpi=130, metadata=_UNDATED.get(kind, {}) | metadata)
    return content.getvalue()


def _legend_below(figure: "matplotlib.figure.Figure", keys: Mapping[str, Any]) -> float:
    """Adds one legend for all the panels, in as many columns as fit. Returns its height."""
    room = figure.get_figwidth() - 0.1
    labels = [wrap_text(label, room - _KEY, SMALL_POINTS) for label in keys]
    widest = _KEY + max(text_width(label, SMALL_POINTS) for label in labels)
    columns = min(len(labels), max(1, int(room / widest)))
    own: dict[str, Any] = {"fontsize": SMALL_POINTS, "frameon": False, "columnspacing": 1}
    legend = figure.legend(keys.values(), labels, loc="outside lower center", ncols=columns, **own)
    return legend.get_window_extent().height / figure.dpi + 0.1


@dataclass(frozen=True, repr=False)
class Figure:
    """Panels of one kind, with the same axis labels and one legend. It fits a column or a page."""

    name: str
    caption: str
    x_label: str
    y_label: str
    panels: Sequence[Curves | Spreads | Trends | RankDiagram | HeatMap | Confusion | Bars]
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
        return rendered(self.plot(), kind)

    def plot(self) -> "matplotlib.figure.Figure":
        """Draws a new Matplotlib figure, which can be edited and saved."""
        first = self.panels[0]
        with _new_figure() as figure:
            if isinstance(first, Curves | Spreads | Trends):
                self._draw(figure, self.panels)
            else:
                first.draw(figure, _PAGE)
            if isinstance(first, Confusion | Bars):
                figure.axes[0].set(xlabel=wrap_text(self.x_label, 3.6), ylabel=self.y_label)
        return figure

    def _repr_png_(self) -> bytes:
        return self.render("png")

    def __repr__(self) -> str:
        return f"<Figure {self.name}: {printable(self.caption)}>"

    def _grid(self, names: list[str]) -> tuple[float, int, float]:
        """The figure's width, the panels across it, and a panel's height."""
        count = len(self.panels)
        if isinstance(self.panels[0], Curves):  # These come in pairs.
            across, height = (1, 3.8) if count == 1 else (2, 2.3) if count <= 8 else (4, 1.7)
            return _PAGE, across, height
        is_trend = isinstance(self.panels[0], Trends)
        if count == 1:
            is_narrow = all(text_width(name, SMALL_POINTS) + 2 * _KEY < _COLUMN for name in names)
            return (_COLUMN, 1, 2.3) if is_narrow else (_PAGE, 1, 3.0)
        across = min(count, max(3, math.ceil(math.sqrt(count / 1.5))))
        return _PAGE, across, 2.4 if is_trend else 1.6

    def _draw(self, figure: "matplotlib.figure.Figure", panels: Sequence[Any]) -> None:
        # The fullest panel sets the order, so a name's style does not hang on which comes first.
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
            axes.set_title(wrap_text(panel.title, room), fontsize="medium")
            axes.tick_params(labelsize="small")
            axes.set_xlim(self.x_range)
        legend = _legend_below(figure, keys) if keys else 0
        height = max(_LEAST_PANEL * height, min(height, (_TALLEST - legend) / down))
        figure.set_figheight(down * height + legend)
        for axes in grid[-across:]:
            axes.set_xlabel(wrap_text(self.x_label, room))
        is_low = down > 4 or text_width(self.y_label) > height - 0.5
        if is_low and down > 2:  # The middle row's label then stands for all, and may overhang.
            grid[down // 2 * across].set_ylabel(wrap_text(self.y_label, (down - 1) * height))
        else:
            for axes in grid[::across]:
                axes.set_ylabel(wrap_text(self.y_label, height - 0.5, lines=3))


def matrix_figure(
    matrix: Ints, title: str, labels: Sequence[str] | None = None
) -> "matplotlib.figure.Figure":
    """A code's matrix, with a row for each class."""
    from matplotlib.colors import ListedColormap
    from matplotlib.ticker import MaxNLocator

    k, n = matrix.shape
    with _new_figure() as figure:
        rows = range(0, k, math.ceil(k / 50))  # More labels than this would overlap.
        names = [wrap_text(labels[row], 1.8, SMALL_POINTS, 1) for row in rows] if labels else []
        margin = max((text_width(name, SMALL_POINTS) for name in names), default=0)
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
        axes.set_title(wrap_text(title, width - margin - 1), fontsize="medium")
        axes.set(xlabel="column", ylabel="class")
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
        if names:
            axes.set_yticks([row + 1 for row in rows], names, fontsize="small")
        figure.colorbar(image, ticks=[-1, 0, 1], aspect=8, shrink=min(1, 12 / k))
    return figure
