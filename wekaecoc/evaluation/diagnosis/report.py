"""A diagnosis as sentences, tables and figures."""

from collections.abc import Mapping, Sequence

import numpy as np

from wekaecoc.arrays import Flags, Floats, Ints, seeded
from wekaecoc.evaluation.diagnosis.measures import (
    Columns,
    FoldFacts,
    accuracy_by_length,
    causes_of_errors,
    confused_pairs,
    correlations,
)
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


def _column_tables(columns: Columns, labels: Sequence[str]) -> tuple[Table, Table]:
    """The hardest columns, to be read, and all of them."""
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
    if columns.vary:
        note += (
            " The folds' codes differ, so columns are numbered as they first appear, and those "
            "that more folds have are listed first."
        )
    every = [[*row(entry, False), float(columns.weights[entry])] for entry in range(count)]
    return (
        Table("hardest", title, header, [row(entry, True) for entry in shown], note),
        PageTable("columns", "Every column", [*header, Column("rows", "g")], every),
    )


def _pair_tables(
    folds: Sequence[FoldFacts], labels: Sequence[str], codes_vary: bool
) -> tuple[Table, Table]:
    """The most confused pairs, to be read, and all that were confused."""
    pairs, numbers = confused_pairs(folds)
    header = [Column("class"), Column("other"), Column("confused", "g"), Column("share", ".3f")]
    header += [Column("distance", ".1f"), Column("parted_by", ".1f")]
    rows: list[list[Cell]] = [
        [labels[first], labels[second], *values]
        for (first, second), values in zip(pairs, numbers.tolist(), strict=True)
    ]
    note = (
        "Confused counts the rows of either class that were given the other, and share is their "
        "part of the two classes' rows. The distance between the codewords counts a half for a "
        "column with a zero on either side; parted_by counts only opposite signs."
    )
    if codes_vary:
        note += " Both are means over the folds."
    return (
        Table("confused", "The most confused classes", header, rows[:_MOST_PRINTED], note),
        Table("pairs", "Every pair that was confused", header, rows),
    )


def _by_length(lengths: Floats, is_rough: bool, title: str) -> tuple[Table, Figure]:
    header = [Column("columns", "g"), Column("first", ".4f"), Column("random", ".4f")]
    caveat = _ROUGH_LENGTHS if is_rough and len(lengths) > 1 else ""
    note = (
        "The same outputs, decoded from the code's first columns, and from columns drawn at "
        f"random. Nothing is trained again.{caveat}"
    )
    used, first, random = lengths.T
    lines = [Line("first columns", used, first), Line("random columns", used, random)]
    caption = f"Accuracy against code length, from one training.{caveat}"
    return (
        Table("lengths", "Accuracy by code length", header, lengths.tolist(), note),
        Figure("lengths", caption, "columns used", "accuracy", [Curves(title, lines)]),
    )


def _correlated(chosen: Ints, among: Floats, count: int, title: str) -> tuple[Table, Figure]:
    numbers, names = (chosen + 1).tolist(), [str(entry + 1) for entry in chosen]
    header = [Column("column", "d"), *(Column(name, ".2f") for name in names)]
    rows = [[number, *row] for number, row in zip(numbers, among.tolist(), strict=True)]
    caption = (
        "How two columns' errors correlate, on the held-out rows that both apply to. Grey: they "
        "share no row, or one of them never errs there."
    )
    if len(names) < count:
        caption += f" It shows {len(names)} of the {count:,} columns."
    heat_map = HeatMap(title, names, among, "column", "correlation of errors")
    return (
        Table("correlations", "Correlations of the columns' errors", header, rows),
        Figure("correlations", caption, "column", "column", [heat_map]),
    )


def _column_summary(columns: Columns, lengths: Floats, among: Floats) -> str:
    """The accuracy, and how often and how alike the columns err."""
    length, accuracy, _ = lengths[-1]
    what = "a mean code length" if columns.vary else "a code length"
    text = f"Accuracy is {accuracy:.1%}, at {what} of {round(length, 1):g}."
    if (judged := columns.two_sided).any():
        mean = np.average(columns.errors[judged], weights=columns.folds[judged])
        text += f" A column errs on {mean:.1%} of its held-out rows, on average."
    if (correlation := _mean(among, np.triu(np.ones(among.shape, bool), 1))) is not None:
        text += f" Two columns' errors have a mean correlation of {correlation:.2f}."
    return text


def _error_summary(folds: Sequence[FoldFacts], pairs: Table) -> str:
    """The most confused pair, and how the columns voted on the misclassified rows."""
    if not pairs.rows:
        return "No row was given another class than its own."
    outvoted, tied, overruled, separating = causes_of_errors(folds)
    confused, (first, second, *_) = np.array([row[2] for row in pairs.rows]), pairs.rows[0]
    return (
        f"The most confused classes are {first} and {second}, "
        f"with {confused[0] / confused.sum():.0%} of the errors. The columns between "
        f"the true class and the chosen one, {separating:.1f} on average, were mostly wrong in "
        f"{outvoted:.0%} of all errors, evenly split in {tied:.0%}, and mostly right "
        f"in {overruled:.0%}."
    )


def diagnosis_report(
    folds: Sequence[FoldFacts],
    labels: Sequence[str],
    title: str,
    settings: Mapping[str, object],
    rng: np.random.Generator,
) -> Report:
    """`title` names the data and the scheme, and `rng` draws the columns to correlate."""
    columns, lengths = Columns.of(folds), accuracy_by_length(folds)
    chosen = columns.sample(rng)
    among = correlations(folds, columns, chosen)
    hardest, every = _column_tables(columns, labels)
    confused, pairs = _pair_tables(folds, labels, columns.vary)
    by_length, curves = _by_length(lengths, folds[0].is_rough, title)
    correlated, heat_map = _correlated(chosen, among, len(columns.cells), title)
    tables, details = [hardest, confused, by_length], [pairs, correlated]
    (tables if len(every.rows) <= _MOST_ON_THE_PAGE else details).append(every)
    found = [_column_summary(columns, lengths, among), _error_summary(folds, pairs)]
    title, figures = f"Diagnosis: {title}", [heat_map, curves]
    return Report("diagnose", title, found, tables, figures, settings, details, opening=len(found))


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
