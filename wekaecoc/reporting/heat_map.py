"""A square table of correlations, as colours."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from wekaecoc.arrays import Floats
from wekaecoc.reporting.lettering import fitted
from wekaecoc.reporting.table import printable

if TYPE_CHECKING:
    import matplotlib.figure

_MOST_TICKS = 32


@dataclass(frozen=True, eq=False)
class HeatMap:
    """A panel that fills its figure. Values from -1 to 1 go from blue to red, and NaN is grey."""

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
        places = range(0, len(self.names), math.ceil(len(self.names) / _MOST_TICKS))
        names = [printable(self.names[place]) for place in places]
        axes.set_xticks(places, names, fontsize="small", rotation=90 * (len(names) > 12))
        axes.set_yticks(places, names, fontsize="small")
        axes.set(xlabel=self.axis_label, ylabel=self.axis_label)
        axes.set_title(fitted(self.title, width - 1.2), fontsize="medium")
        figure.colorbar(image, label=self.scale_label, shrink=0.8)
