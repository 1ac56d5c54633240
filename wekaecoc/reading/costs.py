"""A cost matrix: a row for each true class, and a column for each predicted one."""

import math
import os
import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from wekaecoc.arrays import Floats
from wekaecoc.data.dataset import Dataset
from wekaecoc.errors import InputError, argument, require, user_path
from wekaecoc.reading.files import read_text
from wekaecoc.reading.labels import check_cost_order
from wekaecoc.reading.options import listed, short

Lines = dict[int, list[str]]
"""The cells of each line that has any, by line number."""


def _cost(cell: object, where: str) -> float:
    try:
        if math.isfinite(value := float(cell)):  # type: ignore[arg-type]
            return value
    except (TypeError, ValueError):
        pass
    raise InputError(f"{where}: '{short(str(cell))}' is not a cost; write a number, such as 2.5")


def _check_size(shape: Sequence[int], labels: Sequence[str], source: str) -> None:
    k = len(labels)
    require(
        tuple(shape) == (k, k),
        f"{source} has the size {' by '.join(map(str, shape))}, but the {k} classes need "
        f"{k} by {k}: {listed(labels)}",
    )


def _matrix(lines: Lines, width: int, source: str) -> Floats:
    for number, cells in lines.items():
        require(
            len(cells) == width,
            f"{source}, line {number}: {len(cells)} costs, where each row needs {width}",
        )
    rows = [[_cost(cell, f"{source}, line {n}") for cell in cells] for n, cells in lines.items()]
    return np.array(rows).reshape(len(rows), width)


def _indices(names: Sequence[str], labels: Sequence[str], source: str, side: str) -> list[int]:
    """Where each class stands among the names of the rows, or of the columns."""
    for name in names:
        require(
            name in labels,
            f"{source}: the {side} '{short(name)}' is not a class; they are {listed(labels)}",
        )
    for label in labels:
        count = names.count(label)
        require(count == 1, f"{source} has {count} {side}s for the class '{label}', and needs one")
    return [names.index(label) for label in labels]


def _by_label(
    matrix: Floats, rows: Sequence[str], columns: Sequence[str], labels: Sequence[str], source: str
) -> Floats:
    indices = _indices(rows, labels, source, "row"), _indices(columns, labels, source, "column")
    return matrix[np.ix_(*indices)]


def _weka_format(text: str, labels: Sequence[str], source: str) -> Floats:
    """The numbers of rows and columns, and then the rows."""
    numbered = enumerate(text.split("\n"), 1)
    lines = {n: cells for n, line in numbered if (cells := line.partition("%")[0].split())}
    size = [int(count) for count in lines.pop(min(lines))]
    _check_size(size, labels, source)
    matrix = _matrix(lines, len(labels), source)
    _check_size(matrix.shape, labels, source)
    return matrix


def _labelled_table(text: str, labels: Sequence[str], source: str) -> Floats:
    """A header of predicted classes, and rows that start with their true class."""
    from wekaecoc.reading.columns import shows_mark  # These import pandas, which takes long.
    from wekaecoc.reading.delimited import Text

    lines: Lines = {}
    for number, row in Text.parse(text).records(1):
        cells = [cell.strip() for cell in row]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            lines[number] = cells
    advice = (
        "start it with the numbers of rows and columns, as WEKA does, or write a CSV file with the "
        "class labels above and to the left"
    )
    is_matrix = len(lines) > 1 and max(map(len, lines.values())) > 1
    require(is_matrix, f"{source} is not a cost matrix; {advice}")
    header = lines.pop(min(lines))
    has_corner = header[0] not in labels or header.count(header[0]) > 1
    columns, rows = header[has_corner:], [cells[0] for cells in lines.values()]
    require(
        set(columns) & set(labels),
        f"{source}: the first line must name the predicted classes, {listed(labels)}; {advice}",
    )
    _indices(columns, labels, source, "column")
    costs = {number: cells[1:] for number, cells in lines.items()}
    every = [cell for cells in costs.values() for cell in cells]
    if shows_mark(every, ",") and "." not in "".join(every):
        costs = {n: [cell.replace(",", ".") for cell in cells] for n, cells in costs.items()}
    matrix = _matrix(costs, len(columns), source)
    return _by_label(matrix, rows, columns, labels, source)


def read_costs(source: Any, data: Dataset) -> Floats | None:
    """The costs as a classes by classes array, from a file, a frame or an array, or else None."""
    if source is None:
        return None
    labels = data.labels
    if isinstance(source, str | os.PathLike):
        path = user_path(source)
        text = read_text(path, "utf-8")
        is_wekas = re.match(r"(\s*%.*\n)*\s*\d+[ \t]+\d+[ \t]*(%.*)?(\n|$)", text)
        if not is_wekas:
            return _labelled_table(text, labels, str(path))
        matrix = _weka_format(text, labels, str(path))
        check_cost_order(matrix, data, str(path))
        return matrix
    name, cells = argument("costs"), np.asarray(source, object)
    require(cells.ndim == 2, f"{name} takes a path, or a matrix with a row for each true class")
    matrix = np.array([[_cost(cell, name) for cell in row] for row in cells]).reshape(cells.shape)
    if hasattr(source, "columns"):
        rows, columns = (list(map(str, names)) for names in (source.index, source.columns))
        return _by_label(matrix, rows, columns, labels, name)
    _check_size(matrix.shape, labels, name)
    check_cost_order(matrix, data, "the cost matrix")
    return matrix
