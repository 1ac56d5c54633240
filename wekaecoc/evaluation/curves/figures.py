"""Two figures of `curve`: what accepting fewer rows buys, and how true the probabilities are."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from wekaecoc.prediction.reject import HeldOut
from wekaecoc.prediction.reject.confidence import confidence_of
from wekaecoc.prediction.reject.curves import Points
from wekaecoc.reporting.figure import Curves, Figure, Line
from wekaecoc.reporting.table import Cell, Column, Table

_LEAST_ACCEPTED = 0.1
"""Below this share, an error rate rests on so few rows that it is mostly noise."""
_BINS = 10
_ABOUT_DOTS = "A dot is a threshold that another beats, with fewer errors and no more rejects."


def rule_line(label: str, points: Points, *, faint: bool = False) -> Line:
    """Errors against rejects, joining only the points that no other beats.

    A higher internal threshold may reject fewer rows, so a line through all would double back.
    """
    shown = points[np.lexsort((points.errors, points.rejects))]
    unbeaten = shown.errors <= np.minimum.accumulate(shown.errors)
    return Line(label, shown.rejects, shown.errors, faint, unbeaten)


def about_dots(panels: Sequence[Curves]) -> str:
    """What a caption must add, if the figure has any dots."""
    lines = [line for panel in panels for line in panel.lines if not line.faint]
    return f" {_ABOUT_DOTS}" * any(one.joined is not None and not one.joined.all() for one in lines)


def accepted_figure(title: str, rules: Mapping[str, Points]) -> Figure:
    """Errors among the accepted rows against the share accepted, a line for each rule."""
    lines = []
    for label, points in rules.items():
        line = rule_line(label, points[points.rejects <= 1 - _LEAST_ACCEPTED])
        lines.append(replace(line, x=1 - line.x, y=line.y / (1 - line.x)))
    panels = [Curves(title, lines)]
    caption = "The error rate among the accepted rows, against the share that a rule accepts."
    axes = "accepted rows / all rows", "errors / accepted rows"
    return Figure("accepted", caption + about_dots(panels), *axes, panels, (0, 1))


def _bin_name(number: int) -> str:
    return f"{number / _BINS:.1f} to {(number + 1) / _BINS:.1f}"


def reliability_table(parts: Sequence[HeldOut]) -> Table:
    """The rows in ten bins of their top probability, and how often each bin is right."""
    confidence = np.concatenate([confidence_of(part.decoded) for part in parts])
    right = np.concatenate([p.decoded.predicted_classes == p.true_classes for p in parts])
    weights = np.concatenate([part.weights for part in parts])
    bins = np.minimum(confidence * _BINS, _BINS - 1).astype(int)
    rows: list[list[Cell]] = []
    for number in np.unique(bins[weights > 0]).tolist():
        own = bins == number
        means = [float(np.average(v[own], weights=weights[own])) for v in (confidence, right)]
        share = float(weights[own].sum() / weights.sum())
        rows.append([_bin_name(number), share, *means, int(np.count_nonzero(weights[own]))])
    numbers = [Column(name, ".3f") for name in ("share of rows", "mean", "accuracy")]
    numbers.append(Column("rows", "d"))
    note = "Probabilities are calibrated where each bin's accuracy equals its mean."
    return Table("reliability", "Reliability", [Column("top probability"), *numbers], rows, note)


def reliability_figure(title: str, table: Table) -> Figure:
    """Each bin's accuracy against its mean, above a bar of its rows."""
    mean, accuracy, rows = np.array([row[2:] for row in table.rows], float).T
    by_name = {row[0]: int(count) for row, count in zip(table.rows, rows, strict=True)}
    counts = [by_name.get(_bin_name(number), 0) for number in range(_BINS)]
    diagonal = np.array([0.0, 1.0])
    lines = [Line("observed", mean, accuracy), Line("calibrated", diagonal, diagonal, faint=True)]
    caption = "A reliability diagram, with each bin's rows. Below the diagonal is too confident."
    axes = "top probability, the mean of a bin", "accuracy in the bin"
    return Figure("reliability", caption, *axes, [Curves(title, lines, counts)], (0, 1))
