"""The QuickECOC study's tables and figure, with the published values beside ours."""

import csv
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from wekaecoc.reporting import table
from wekaecoc.reporting.figure import Curves, Figure, Line
from wekaecoc.reporting.report import Report
from wekaecoc.reporting.table import Column, Table


class Timing(NamedTuple):
    """The seconds to predict some rows, under each strategy."""

    rows: int
    full: float
    quick: float
    evaluations: float
    """The mean for a row, under `quick`."""


TITLES = {
    "ternary": "Hamming decoding of (k,l)-exhaustive codes",
    "bch": "BCH codes",
    "sparsity": "Random codes by sparsity",
    "decoders": "Seven decoders on ecoli's cumulative codes",
    "further-exhaustive": "Many classes: exhaustive codes",
    "further-random": "Many classes: random codes",
    "time": "Time by the number of classes",
}
_WITH_COUNTS = ("ternary", "further-exhaustive", "further-random")
_NOTE = (
    "{measure} Accuracy is the percent correct. Differ counts the rows on which quick and full "
    "decoding disagree. Full and quick are seconds to predict half of the rows, with trees that "
    "were trained on the other half."
)


@dataclass(frozen=True)
class Cell:
    """One entry of the study's tables: a data set under a code and a decoder."""

    table: str
    data: str
    code: str
    decoder: str = "hamming"


@dataclass(frozen=True)
class Outcome:
    """What was measured for a cell. `differing` counts the rows where quick and full disagree."""

    columns: int
    evaluations: float
    accuracy: float
    rows: int
    differing: int
    timing: Timing

    @property
    def ratio(self) -> float:
        return self.evaluations / self.columns


@cache
def _published() -> dict[Cell, tuple[float, float]]:
    """The slides' mean evaluations, NaN where they give none, and their ratio to the length."""
    with Path(__file__).with_name("quickecoc_published.csv").open(encoding="utf-8") as file:
        rows = list(csv.reader(file))[1:]
    return {Cell(*row[:4]): (float(row[4] or "nan"), float(row[5])) for row in rows}


def _slides(cell: Cell) -> tuple[float, float]:
    code = cell.code.partition(":")[0] if cell.table == "further-random" else cell.code
    return _published().get(Cell(cell.table, cell.data, code, cell.decoder), (np.nan, np.nan))


def _row(cell: Cell, outcome: Outcome) -> list[table.Cell]:
    count, ratio = _slides(cell)
    ours, theirs = (
        (outcome.evaluations, count) if cell.table in _WITH_COUNTS else (outcome.ratio, ratio)
    )
    first = cell.decoder if cell.table == "decoders" else cell.data
    beside = [] if cell.table == "sparsity" else [theirs, ours - theirs]
    return [
        first,
        cell.code,
        outcome.columns,
        ours,
        *beside,
        100 * outcome.accuracy,
        outcome.differing,
        outcome.timing.full,
        outcome.timing.quick,
    ]


def _table(name: str, outcomes: Mapping[Cell, Outcome]) -> Table:
    counts = name in _WITH_COUNTS
    digits = ".2f" if counts else ".3f"
    beside = (
        [] if name == "sparsity" else [Column("published", digits), Column("diff", "+" + digits)]
    )
    columns = [
        Column("decoder" if name == "decoders" else "data"),
        Column("code"),
        Column("n", "d"),
    ]
    columns += [Column("ours", digits), *beside, Column("accuracy", ".1f"), Column("differ", "d")]
    columns += [Column("full", ".4f"), Column("quick", ".4f")]
    measure = f"Values are mean evaluations per row{'' if counts else ', over the length n'}."
    rows = [_row(cell, outcome) for cell, outcome in outcomes.items()]
    return Table(name, TITLES[name], columns, rows, _NOTE.format(measure=measure))


def _every_cell(outcomes: Mapping[Cell, Outcome]) -> Table:
    names = "columns evaluations published_evaluations ratio published_ratio accuracy rows differ"
    names += " timed_rows full_seconds quick_seconds"
    columns = [
        *map(Column, ("table", "data", "code", "decoder")),
        *(Column(n, "g") for n in names.split()),
    ]
    rows = []
    for cell, o in outcomes.items():
        count, ratio = _slides(cell)
        values = [o.columns, o.evaluations, count, o.ratio, ratio, o.accuracy, o.rows, o.differing]
        rows.append([*vars(cell).values(), *values, o.timing.rows, o.timing.full, o.timing.quick])
    return Table("cells", "Every cell", columns, rows)


def _figure(outcomes: Mapping[Cell, Outcome]) -> Figure:
    lines = []
    for data in dict.fromkeys(cell.data for cell in outcomes):
        own = {
            float(c.code.rpartition("=")[2]): o.ratio for c, o in outcomes.items() if c.data == data
        }
        lines.append(Line(data, np.array(list(own)), np.array(list(own.values()))))
    length = next(iter(outcomes.values())).columns
    caption = "QuickECOC on random codes, by sparsity. The slides' own values are not available."
    panel = Curves(f"Random codes of {length} columns", lines)
    return Figure("sparsity", caption, "probability of a zero", "evaluations / columns", [panel])


def _time_table(times: Mapping[int, Timing]) -> Table:
    columns = [Column("classes", "d"), Column("n", "d"), Column("evaluations", ".1f")]
    columns += [Column("full", ".1f"), Column("quick", ".1f"), Column("ratio", ".2f")]
    rows: list[list[table.Cell]] = []
    for k, t in times.items():
        microseconds = [1e6 * t.full / t.rows, 1e6 * t.quick / t.rows]
        rows.append([k, k * (k - 1) // 2, t.evaluations, *microseconds, t.quick / t.full])
    note = "Microseconds to predict a row under ovo with J48, on generated data."
    return Table("time", TITLES["time"], columns, rows, note)


def _time_figure(times: Mapping[int, Timing]) -> Figure:
    classes = np.array(list(times), float)
    rows, full, quick, _ = np.array(list(times.values())).T
    lines = [Line("full", classes, 1e6 * full / rows), Line("quick", classes, 1e6 * quick / rows)]
    caption = "The time to predict a row, by the number of classes, on generated data."
    panel = Curves("One-vs-one with J48", lines)
    return Figure("time", caption, "classes", "microseconds a row", [panel])


def _differences(name: str, outcomes: Mapping[Cell, Outcome]) -> Iterator[str]:
    """How far a table is from the slides. Machine stands apart, as its classes are a guess."""
    for machine, scope in ((False, ""), (True, ", on machine")):
        own = {c: o for c, o in outcomes.items() if (c.data == "machine") == machine}
        if name in _WITH_COUNTS:
            differences, shown = (
                [abs(o.evaluations / _slides(c)[0] - 1) for c, o in own.items()],
                ".1%",
            )
        else:
            differences, shown = [abs(o.ratio - _slides(c)[1]) for c, o in own.items()], ".3f"
        if known := [value for value in differences if not np.isnan(value)]:
            yield (
                f"{TITLES[name]}{scope}: {len(known)} cells differ from the published ones by "
                f"{np.mean(known):{shown}} on average, and {max(known):{shown}} at most."
            )


def make_report(
    cells: Mapping[Cell, Outcome | None],
    times: Mapping[int, Timing],
    settings: Mapping[str, object],
) -> Report:
    done = {cell: outcome for cell, outcome in cells.items() if outcome}
    parts = {name: {c: o for c, o in done.items() if c.table == name} for name in TITLES}
    parts = {name: part for name, part in parts.items() if part}
    findings = []
    if done:
        differing, rows = np.sum([(o.differing, o.rows) for o in done.values()], axis=0)
        findings.append(
            f"Disagreements between quick and full decoding: {differing} in {rows:,} rows, "
            f"over {len(done)} cells."
        )
    if times:
        most = times[max(times)]
        findings.append(
            f"Under ovo with {max(times)} classes, quick took {most.quick / most.full:.2f} of the "
            "time of full decoding."
        )
    findings += [
        difference for name, part in parts.items() for difference in _differences(name, part)
    ]
    if waiting := [f"{cell.data} {cell.code}" for cell in cells if cell not in done]:
        findings.append(f"Not run yet: {'; '.join(waiting)}.")
    if any(cell.data == "dermatology" and outcome.rows == 358 for cell, outcome in done.items()):
        findings.append("This dermatology has 358 of the 366 rows: those with a known age.")
    if any(cell.data == "machine" for cell in done):
        findings.append(
            "The slides do not say how machine got its 8 classes, so theirs may differ."
        )
    if "further-random" in parts:
        findings.append("The slides give no length or zero probability for their random codes.")
    tables = [_table(name, part) for name, part in parts.items()]
    figures = [_figure(parts["sparsity"])] if "sparsity" in parts else []
    if times:
        tables.append(_time_table(times))
        figures.append(_time_figure(times))
    title = "QuickECOC (Park and Fürnkranz), replicated"
    details = [_every_cell(done)] if done else []
    return Report("quickecoc", title, findings, tables, figures, settings, details)
