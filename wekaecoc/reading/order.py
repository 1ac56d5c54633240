"""The order of the classes, where it decides a result: an ordinal code, a matrix without labels."""

import re
from dataclasses import replace
from decimal import Decimal

import numpy as np

from wekaecoc.arrays import Floats, Ints
from wekaecoc.codes import Code, Coder
from wekaecoc.codes.file import File
from wekaecoc.data.dataset import Dataset
from wekaecoc.errors import InputError, argument
from wekaecoc.reading.options import listed


def _is_given(data: Dataset) -> bool:
    """Whether the user or the file put the labels in order. Old models record only the format."""
    settings = data.origin.settings
    return bool(settings.get("ordered", settings.get("format") not in ("table", "libsvm")))


def _numeric_ranks(data: Dataset) -> list[int] | None:
    """Each class's rank, if the labels are all numbers, and no two are equal."""
    mark = data.origin.settings.get("decimal", ".")
    number = rf"[-+]?(\d+[{mark}]?\d*|[{mark}]\d+)([eE][-+]?\d{{1,3}})?"
    if not all(re.fullmatch(number, label) for label in data.labels):
        return None
    values = [Decimal(label.replace(mark, ".")) for label in data.labels]
    ranks = {value: rank for rank, value in enumerate(sorted(values))}
    return [ranks[value] for value in values] if len(ranks) == len(values) else None


def _suits_a_matrix(data: Dataset) -> bool:
    """Whether the order was given, or is scikit-learn's: sorted labels of rows in memory."""
    labels = list(data.labels)
    is_sorted = labels == sorted(labels) or _numeric_ranks(data) == list(range(len(labels)))
    return _is_given(data) or (is_sorted and "format" not in data.origin.settings)


def _refusal(data: Dataset, what: str, *ways: str) -> InputError:
    if len(data):  # A model's header has no rows, and its labels are settled.
        ways = (f"give the order with {argument('labels')}", *ways)
    return InputError(
        f"{data.name}: {what} would take the classes in an order that nobody gave: "
        f"{listed(data.labels)}; {', or '.join(ways)}"
    )


def check_cost_order(costs: Floats, data: Dataset, name: str) -> None:
    """Refuses costs without labels, if they depend on an order of the classes that nobody gave."""
    on_diagonal = np.eye(len(costs), dtype=bool)
    is_uniform = len(set(costs[on_diagonal])) <= 1 and len(set(costs[~on_diagonal])) <= 1
    if not (is_uniform or _suits_a_matrix(data)):
        raise _refusal(data, name, "write the costs as a CSV file with the labels")


def _is_symmetric(matrix: Ints) -> bool:
    """Whether every order of the classes gives the same dichotomies, as in one-against-all."""

    def dichotomies(rows: Ints) -> list[bytes]:
        return sorted(min(column.tobytes(), (-column).tobytes()) for column in rows.T)

    # A swap of two rows and a rotation of all generate every permutation.
    swapped, rotated = matrix[[1, 0, *range(2, len(matrix))]], np.roll(matrix, 1, axis=0)
    return dichotomies(matrix) == dichotomies(swapped) == dichotomies(rotated)


def in_class_order(code: Code, coder: Coder, data: Dataset) -> Code:
    """The code, with an ordinal one's rows in the order of the classes' ranks.

    The labels stay where they are, and so do the folds. A code that depends on an order that
    nobody gave is refused.
    """
    if code.spec == "ordinal" and not _is_given(data):
        settings = data.origin.settings
        if ranks := settings.get("class_ranks", _numeric_ranks(data)):
            rising = code.matrix[np.argsort(code.matrix.sum(axis=1))]
            return replace(code, matrix=rising[ranks])
        if code.class_count > 2:
            ways = [] if "format" in settings else ["give y as an ordered pandas category"]
            raise _refusal(data, "the code ordinal", *ways)
    has_no_labels = isinstance(coder, File) and not coder.names_its_rows(data.labels)
    is_bare = has_no_labels or code.spec == "own"
    if is_bare and not (_suits_a_matrix(data) or _is_symmetric(code.matrix)):
        if isinstance(coder, File):
            raise _refusal(data, coder.path, "start each row with its label")
        raise _refusal(data, "the code's matrix")
    return code
