"""Means with their spreads, against the values of a sweep."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from wekaecoc.reporting.lettering import SMALL_POINTS, fitted
from wekaecoc.reporting.looks import look

_MOST_TICKS = 6
_LEAST_RATIO_FOR_LOGS = 20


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
        """Draws each line in the look of its place in `names`. Returns the legend's entries."""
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
            axes.vlines(at, means - deviations, means + deviations, look(n)["color"], lw=0.6)
            keys[name] = axes.plot(at, means, linewidth=1.2, **look(n))[0]
        if are_words:
            room = axes.bbox.width / axes.figure.dpi / len(x)
            words = [fitted(str(value), 1.2, SMALL_POINTS, 1) for value in self.values]
            slant = {"rotation": 35, "ha": "right"} if room < 1 else {}
            axes.set_xticks(x, words, rotation_mode="anchor", **slant)
        elif len(x) <= _MOST_TICKS and gap >= np.ptp(places) / 10:
            axes.set_xticks(x, [f"{value:g}" for value in x])
            axes.minorticks_off()
        axes.locator_params(axis="y", nbins=5)
        axes.grid(alpha=0.25)
        return keys
