"""A diagnosis as sentences, tables and figures."""

from collections.abc import Mapping, Sequence

import numpy as np

from wekaecoc.arrays import Flags, Floats, Ints, seeded
from wekaecoc.evaluation.diagnosis.measures import Columns, FoldFacts, Measures, correlations
from wekaecoc.reporting.figure import Curves, Figure, HeatMap, Line
from wekaecoc.reporting.report import Report
from wekaecoc.reporting.table import Cell, Column, Table

_MOST_PRINTED, _MOST_LABELS = 10, 13
_MOST_ON_THE_PAGE = 256
"""A table of more columns than this is written as CSV alone."""
_ROUGH_LENGTHS = (
    " Accuracy with part of the code is an estimate: there, bradley-terry stops after 13 updates, "
    "and has as few as half the random draws."
)


class PageTable(Table):
    """A table that is written in every format, but is too long to print."""

    in_terminal = False


def _side(cells: Ints, sign: int, labels: Sequence[str], brief: bool) -> str:
    """The classes on one side of a column."""
    names = [labels[number] for number in np.flatnonzero(cells == sign).tolist()]
    if brief and cells.all() and len(names) > max(3, len(cells) / 2):
        return "(the others)" if len(names) < len(cells) else "(all)"
    if brief and len(names) > _MOST_LABELS:
        return f"{', '.join(names[:_MOST_LABELS])} and {len(names) - _MOST_LABELS} more"
    return ", ".join(names)


def _column_tables(measures: Measures, labels: Sequence[str]) -> tuple[Table, Table]:
    """The hardest columns, to be read, and all of them."""
    columns = measures.columns
    header = [Column("column", "d"), Column("positive"), Column("negative"), Column("error", ".3f")]
    header += [Column("minority", ".3f"), Column("folds", "d")]

    def row(entry: int, brief: bool) -> list[Cell]:
        sides = [_side(columns.cells[entry], sign, labels, brief) for sign in (1, -1)]
        rates = [float(columns.errors[entry]), float(columns.minority[entry])]
        return [entry + 1, *sides, *rates, int(columns.folds[entry])]

    count = len(columns.cells)
    # A column that few folds have is judged on few rows, and its error is high or low by luck.
    shown = np.lexsort((-columns.errors, -columns.folds))[:_MOST_PRINTED].tolist()
    title = "Columns, the hardest first"
    title += f" ({len(shown)} of {count:,})" if len(shown) < count else ""
    note = (
        "The error is on the held-out rows of the column's own classes. Minority is the error of "
        "always answering its heavier side."
    )
    if measures.varies:
        note += (
            " The folds' codes differ, so columns are numbered as they first appear, and those "
            "that more folds have are listed first."
        )
    every = [[*row(entry, False), float(columns.weights[entry])] for entry in range(count)]
    return (
        Table("hardest", title, header, [row(entry, True) for entry in shown], note),
        PageTable("columns", "Every column", [*header, Column("rows", "g")], every),
    )


def _pair_tables(measures: Measures, labels: Sequence[str]) -> tuple[Table, Table]:
    """The most confused pairs, to be read, and all that were confused."""
    pairs = measures.pairs
    header = [Column("class"), Column("other"), Column("confused", "g"), Column("share", ".3f")]
    header += [Column("distance", ".1f"), Column("parted_by", ".1f")]
    numbers = np.column_stack([pairs.confused, pairs.shares, pairs.distances, pairs.parting])
    rows: list[list[Cell]] = [
        [labels[first], labels[second], *values]
        for first, second, values in zip(pairs.first, pairs.second, numbers.tolist(), strict=True)
    ]
    note = (
        "Confused counts the rows of either class that were given the other, and share is their "
        "part of the two classes' rows. The distance between the codewords counts a half for a "
        "column with a zero on either side; parted_by counts only opposite signs."
    )
    if measures.varies:
        note += " Both are means over the folds."
    return (
        Table("confused", "The most confused classes", header, rows[:_MOST_PRINTED], note),
        Table("pairs", "Every pair that was confused", header, rows),
    )


def _length_table(measures: Measures) -> Table:
    lengths = measures.lengths
    header = [Column("columns", "g"), Column("first", ".4f"), Column("random", ".4f")]
    rows = np.column_stack([lengths.columns, lengths.first, lengths.random]).tolist()
    note = (
        "The same outputs, decoded from the code's first columns, and from columns drawn at "
        "random. Nothing is trained again."
    )
    if lengths.is_rough:
        note += _ROUGH_LENGTHS
    return Table("lengths", "Accuracy by code length", header, rows, note)


def _correlation_table(measures: Measures) -> Table:
    numbers = (measures.correlated + 1).tolist()
    header = [Column("column", "d"), *(Column(str(number), ".2f") for number in numbers)]
    rows = [[n, *row] for n, row in zip(numbers, measures.correlations.tolist(), strict=True)]
    return Table("correlations", "Correlations of the columns' errors", header, rows)


def _figures(measures: Measures, title: str) -> list[Figure]:
    names, count = [str(entry + 1) for entry in measures.correlated], len(measures.columns.cells)
    caption = (
        "How two columns' errors correlate, on the held-out rows that both apply to. Grey: they "
        "share no row, or one of them never errs there."
    )
    if len(names) < count:
        caption += f" It shows {len(names)} of the {count:,} columns."
    heat_map = HeatMap(title, names, measures.correlations, "column", "correlation of errors")
    lengths = measures.lengths
    lines = [
        Line("first columns", lengths.columns, lengths.first),
        Line("random columns", lengths.columns, lengths.random),
    ]
    of_lengths = "Accuracy against code length, from one training."
    if lengths.is_rough:
        of_lengths += _ROUGH_LENGTHS
    return [
        Figure("correlations", caption, "column", "column", [heat_map]),
        Figure("lengths", of_lengths, "columns used", "accuracy", [Curves(title, lines)]),
    ]


def _column_summary(measures: Measures) -> str:
    """The accuracy, and how often and how alike the columns err."""
    columns, lengths = measures.columns, measures.lengths
    length = "a mean code length" if measures.varies else "a code length"
    text = f"Accuracy is {lengths.first[-1]:.1%}, at {length} of {round(lengths.columns[-1], 1):g}."
    if (judged := columns.two_sided).any():
        mean = np.average(columns.errors[judged], weights=columns.folds[judged])
        text += f" A column errs on {mean:.1%} of its held-out rows, on average."
    if (correlation := measures.mean_correlation) is not None:
        text += f" Two columns' errors have a mean correlation of {correlation:.2f}."
    return text


def _error_summary(measures: Measures, labels: Sequence[str]) -> str:
    """The most confused pair, and how the columns voted on the misclassified rows."""
    causes, pairs = measures.causes, measures.pairs
    if causes is None:
        return "No row was given another class than its own."
    return (
        f"The most confused classes are {labels[pairs.first[0]]} and {labels[pairs.second[0]]}, "
        f"with {pairs.confused[0] / pairs.confused.sum():.0%} of the errors. The columns between "
        f"the true class and the chosen one, {causes.parting:.1f} on average, were mostly wrong in "
        f"{causes.outvoted:.0%} of all errors, evenly split in {causes.tied:.0%}, and mostly right "
        f"in {causes.overruled:.0%}."
    )


def diagnosis_report(
    measures: Measures, labels: Sequence[str], title: str, settings: Mapping[str, object]
) -> Report:
    """The report on some measures. `title` names the data and the scheme."""
    hardest, columns = _column_tables(measures, labels)
    confused, pairs = _pair_tables(measures, labels)
    tables = [hardest, confused, _length_table(measures)]
    details = [pairs, _correlation_table(measures)]
    (tables if len(columns.rows) <= _MOST_ON_THE_PAGE else details).append(columns)
    found = [_column_summary(measures), _error_summary(measures, labels)]
    return Report(
        "diagnose",
        f"Diagnosis: {title}",
        found,
        tables,
        _figures(measures, title),
        settings,
        details,
        opening=len(found),
    )


_VIEWS_NOTE = (
    "The same code on the same folds. Column error is a column's mean error, and the rest are mean "
    "correlations of two columns' errors: over all pairs, those that share a view, and the others."
)


def _mean(values: Floats, among: Flags) -> float | None:
    known = values[among & ~np.isnan(values)]
    return float(known.mean()) if len(known) else None


def _views_row(folds: Sequence[FoldFacts], view_columns: int, seed: int) -> list[Cell]:
    columns = Columns.of(folds)
    chosen = columns.sample(seeded(seed))
    among = correlations(folds, columns, chosen)
    pairs = np.triu(np.ones(among.shape, bool), 1)
    # Where the folds' codes differ, two columns may share a view in one fold and not in the next.
    is_fixed = all(np.array_equal(entries, columns.of_fold[0]) for entries in columns.of_fold)
    together = chosen[:, None] // view_columns == chosen // view_columns
    return [
        sum(fold.correct for fold in folds) / sum(float(fold.weights.sum()) for fold in folds),
        _mean(columns.errors, columns.two_sided),
        _mean(among, pairs),
        _mean(among, pairs & together & is_fixed),
        _mean(among, pairs & ~together & is_fixed),
    ]


def views_table(runs: Mapping[str, Sequence[FoldFacts]], view_columns: int, seed: int) -> Table:
    """A row for each run, by the name of its views. So many columns share a view."""
    names = "column_error", "correlation", "same_view", "other_view"
    header = [Column("views"), Column("accuracy", ".4f"), *(Column(name, ".3f") for name in names)]
    rows = [[name, *_views_row(folds, view_columns, seed)] for name, folds in runs.items()]
    return Table("views", "What the views do", header, rows, _VIEWS_NOTE)
