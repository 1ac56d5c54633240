"""Demšar's critical-difference diagram."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from wekaecoc.reporting.lettering import SMALL_POINTS, fitted, inches

_INCHES_PER_LINE = 0.17
_NAME_INCHES = 1.6


@dataclass(frozen=True)
class RankDiagram:
    """Schemes hang from an axis of mean ranks, and a bar joins those that do not differ."""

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
            name: fitted(f"{name} ({rank:.2f})", _NAME_INCHES, SMALL_POINTS, lines=8)
            for name, rank in self.ranks.items()
        }
        margin = (0.25 + max(inches(label, SMALL_POINTS) for label in labels.values())) / width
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
            beyond = ", longer than the axis" * (end > count)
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
