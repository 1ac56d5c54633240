"""A sweep's report: the comparisons at its points, side by side. Nothing is pooled over them."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from wekaecoc.comparison import records
from wekaecoc.comparison.placeholders import Values
from wekaecoc.comparison.report import answer_file, axis_label, make_report
from wekaecoc.comparison.results import Results
from wekaecoc.comparison.schemes import distinct_names
from wekaecoc.comparison.sweeps import spelt
from wekaecoc.reporting.figure import Figure, Trends
from wekaecoc.reporting.paper import PaperTable
from wekaecoc.reporting.report import Report
from wekaecoc.reporting.table import Cell, Column, Table

_AXES = {"noise": "share of training labels changed", "rows": "share of training rows"}


class Measured(NamedTuple):
    """The comparison at one point."""

    values: Values
    results: Results


def _said_where(points: Sequence[Measured], sayings: Sequence[Sequence[str]]) -> Iterator[str]:
    """What each point has to say. All that holds at every point is said once."""
    common = [text for text in sayings[0] if all(text in own for own in sayings)]
    for point, own in zip(points, sayings, strict=True):
        if particular := " ".join(text for text in own if text not in common):
            yield f"At {spelt(point.values)}: {particular}"
    yield from common


def _stacked(parts: Sequence[tuple[Measured, Table]]) -> Table:
    """The points' tables of one kind as one, with their values in the first columns."""
    points, tables = [point for point, _ in parts], [table for _, table in parts]
    swept = list(points[0].values)
    # A column of means may hold whole numbers alone at some points.
    kinds = zip(*(table.columns for table in tables), strict=True)
    own = [next((c for c in column if c.format != "d"), column[0]) for column in kinds]
    names = distinct_names([*swept, *(column.name for column in own)])
    formats = [""] * len(swept) + [column.format for column in own]
    rows = [[*point.values.values(), *row] for point, table in parts for row in table.rows]
    note = " ".join(_said_where(points, [re.split(r"(?<=\.) ", t.note) for t in tables]))
    return replace(tables[0], columns=list(map(Column, names, formats)), rows=rows, note=note)


def _joined(points: Sequence[Measured], tables: Iterable[Sequence[Table]]) -> list[Table]:
    """Each kind of table, stacked. A paper's table has ranks below it, so it stays as it is."""
    by_name: dict[str, list[tuple[Measured, Table]]] = {}
    papers: list[Table] = []
    for point, suffix, own in zip(points, _suffixes(points), tables, strict=True):
        for table in own:
            if isinstance(table, PaperTable):
                title = f"{table.title}, at {spelt(point.values)}"
                papers.append(replace(table, name=table.name + suffix, title=title))
            else:
                by_name.setdefault(table.name, []).append((point, table))
    return [*map(_stacked, by_name.values()), *papers]


def _suffixes(points: Sequence[Measured]) -> list[str]:
    """What ends the names of each point's files, such as "-noise-0.2"."""
    words = [re.sub(r"[^\w.]+", "-", spelt(point.values)).lower()[:100] for point in points]
    return ["-" + re.sub(r" \((\d+)\)", r"-\1", word) for word in distinct_names(words)]


def _sweep_figure(points: Sequence[Measured], name: str) -> Figure:
    """Each scheme's metric against one name's values. Any other name stays at its first value."""
    first = points[0].results
    held = {key: value for key, value in points[0].values.items() if key != name}
    along = [point for point in points if held.items() <= point.values.items()]

    def trend(data: str, scheme: str) -> list[tuple[float, float]]:
        return [(p.results.mean(data, scheme), p.results.deviation(data, scheme)) for p in along]

    values = [point.values[name] for point in along]
    panels = [Trends(d, values, {s: trend(d, s) for s in first.schemes}) for d in first.sets]
    label = _AXES.get(name, name)
    caption = f"Mean and deviation over the folds, against {'the ' * (name in _AXES)}{label}"
    caption += f", at {spelt(held)}." if held else "."
    caption += " The lines stand a little apart, to show their bars." * (len(first.schemes) > 1)
    own_name = "sweep" if name == next(iter(points[0].values)) else f"sweep-{name}"
    return Figure(own_name, caption, label, axis_label(first), panels)


def _experimenter_file(points: Sequence[Measured], reports: Sequence[Report]) -> dict[str, str]:
    """Each data set at each point is a data set of its own there, so that none is pooled."""
    folds = [report.details[0] for report in reports]
    rows = [
        [f"{data} at {spelt(point.values)}", *rest]
        for point, table in zip(points, folds, strict=True)
        for data, *rest in table.rows
    ]
    return {"results.arff": records.experimenter_file(replace(folds[0], rows=rows))} if rows else {}


def sweep_report(
    points: Sequence[Measured], title: str, settings: Mapping[str, Any], predictions: bool
) -> Report:
    """The report of all the points. Without a sweep, it is that of the only one."""
    reports = [make_report(point.results, title, settings, predictions) for point in points]
    if not (swept := list(points[0].values)):
        return reports[0]
    answer = [
        f"At {spelt(point.values)}: {' '.join(report.findings[: report.opening])}"
        for point, report in zip(points, reports, strict=True)
    ]
    remarks = _said_where(points, [report.findings[report.opening :] for report in reports])
    figures = [_sweep_figure(points, name) for name in swept]
    for point, suffix, report in zip(points, _suffixes(points), reports, strict=True):
        for ranks in report.figures[1:]:
            caption = f"At {spelt(point.values)}: {ranks.caption}"
            figures.append(replace(ranks, name=ranks.name + suffix, caption=caption))
    return Report(
        "compare",
        f"{title}, over {' and '.join(swept)}",
        [*answer, *remarks],
        _joined(points, (report.tables for report in reports)),
        figures,
        settings,
        _joined(points, (report.details for report in reports)),
        answer_file(answer) | _experimenter_file(points, reports),
        opening=len(answer),
    )


def prediction_rows(points: Sequence[Measured]) -> Iterator[Sequence[Cell]]:
    """A header, and then each test row under each scheme at each point."""
    for number, (values, results) in enumerate(points):
        header = next(rows := records.prediction_rows(results))
        if number == 0:
            yield distinct_names(map(str, [*values, *header]))
        yield from ([*values.values(), *row] for row in rows)
