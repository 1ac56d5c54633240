"""What a report shows in place of a table that would not fit a screen."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wekaecoc.metrics.predictions import Predictions, plain, ratio
from wekaecoc.reporting.table import Cell, Column, Table, printable

_LONGEST_LABEL = 32


def _cut(label: str) -> str:
    """Long labels lose their middle, since those of one set often share a start or an end."""
    label, half = printable(label), (_LONGEST_LABEL - 3) // 2
    return label if len(label) <= _LONGEST_LABEL else f"{label[:half]}...{label[-half:]}"


def _text(columns: Sequence[Column], rows: Sequence[Sequence[Cell]]) -> str:
    return Table("", "", columns, rows).text()


def worst_classes(labels: Sequence[str], rows: Predictions, count: int) -> str:
    """The classes of least F-measure, where a rejected row counts against its class."""
    precision = ratio(rows.hits, rows.predicted)
    measures = {"Rows": rows.actual, "Precision": precision, "Recall": rows.recall}
    measures["F-Measure"] = rows.f_measure
    order = np.lexsort((-rows.actual, rows.f_measure))  # A class that took no part has NaN.
    worst = order[rows.f_measure[order] < 1][:count]
    columns = [Column(name, "g" if name == "Rows" else ".3f") for name in measures]
    lines: list[list[Cell]] = [
        [*(float(of[c]) for of in measures.values()), _cut(labels[c])] for c in worst
    ]
    return _text([*columns, Column("Class")], lines) if lines else "None has an error."


def confused_pairs(labels: Sequence[str], rows: Predictions, count: int) -> str:
    """The greatest cells of the confusion matrix, off its diagonal."""
    pairs = np.array([rows.true_classes, rows.predicted_classes])
    confused = (pairs[0] != pairs[1]) & (rows.accepted.weights > 0)
    (true, predicted), which = np.unique(pairs[:, confused], axis=1, return_inverse=True)
    weights = np.bincount(which.ravel(), rows.weights[confused])
    lines: list[list[Cell]] = [
        [plain(weights[pair]), _cut(labels[true[pair]]), _cut(labels[predicted[pair]])]
        for pair in np.argsort(-weights, kind="stable")[:count]
    ]
    columns = [Column("Rows", "g"), Column("Class"), Column("Classified as")]
    return _text(columns, lines) if lines else "No class was taken for another."


def first_predictions(columns: Mapping[str, NDArray[Any]], count: int | None) -> str:
    """The first rows' numbers and classes, or all for None, from the predictions' columns."""
    shown = [columns[name][:count] for name in columns if name.startswith("predicted")]
    numbers, total = columns["row"][:count], len(columns["row"])
    width = len(str(numbers[-1]))
    lines = [
        f"{number:>{width}}  {printable(', '.join(classes))}"
        for number, *classes in zip(numbers, *shown, strict=True)
    ]
    return "\n".join(lines + [f"and {total - len(lines):,} more rows"] * (total > len(lines)))
