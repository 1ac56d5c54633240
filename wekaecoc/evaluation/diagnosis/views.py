"""What views do to the columns' errors: the same code and folds, without them and with them."""

from collections.abc import Mapping, Sequence

import numpy as np

from wekaecoc.arrays import Flags, Floats, seeded
from wekaecoc.evaluation.diagnosis.fold import FoldFacts
from wekaecoc.evaluation.diagnosis.measures import Columns, correlations
from wekaecoc.reporting.table import Cell, Column, Table

_NOTE = (
    "The same code on the same folds. Column error is a column's mean error, and the rest are mean "
    "correlations of two columns' errors: over all pairs, those that share a view, and the others."
)


def _mean(values: Floats, among: Flags) -> float | None:
    known = values[among & ~np.isnan(values)]
    return float(known.mean()) if len(known) else None


def _measures(folds: Sequence[FoldFacts], view_columns: int, seed: int) -> list[Cell]:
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
    rows = [[name, *_measures(folds, view_columns, seed)] for name, folds in runs.items()]
    return Table("views", "What the views do", header, rows, _NOTE)
