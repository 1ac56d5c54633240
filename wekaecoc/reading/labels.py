"""Labels: how a value is spelt as one, which spellings are the same, and the classes' order."""

import csv
import re
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal

import numpy as np

from wekaecoc.arrays import Floats, Ints
from wekaecoc.codes import Code, Coder
from wekaecoc.codes.file import File
from wekaecoc.data import editing
from wekaecoc.data.dataset import Dataset
from wekaecoc.errors import InputError, argument, require
from wekaecoc.reading.options import listed


def label_of(value: object) -> str:
    """pandas turns whole numbers into floats beside a NaN, which must not change their label."""
    is_whole = isinstance(value, float | np.floating) and float(value).is_integer()
    return str(int(value)) if is_whole else str(value)  # type: ignore[call-overload]


def whole_form(label: str, mark: str = ".") -> str:
    """`1` for `1.0`. Any other label stays as it is, `1.10` and `01.0` too."""
    is_whole = label.endswith(f"{mark}0") and re.fullmatch(r"-?(0|[1-9][0-9]*)", label[:-2])
    return label[:-2] if is_whole else label


def spellings(labels: Sequence[str], mark: str = ".") -> dict[str, int]:
    """Each label's index, under every spelling that other rows may give it. Its own one wins."""
    own = {label: index for index, label in enumerate(labels)}
    others: dict[str, int] = {}
    for label, index in own.items():
        whole = whole_form(whole_form(label), mark)
        if whole_form(f"{whole}.0") == whole:
            others |= dict.fromkeys([whole, f"{whole}.0", f"{whole}{mark}0"], index)
        elif label[:1] == label[-1:] == "'":  # Another file may have these read as quotes.
            others[label[1:-1]] = index
    if own.keys() <= {"False", "True"}:  # Beside a NaN or a number, booleans become 0 and 1.
        others |= {str(int(label == "True")): index for label, index in own.items()}
    return others | own


def in_order(data: Dataset, given: Sequence[str], source: str) -> Dataset:
    """The data with the class labels that are `given`, in a list or in one text, "a,b,c"."""
    indices, wanted = spellings(data.labels), []
    if len(given) == 1:
        given = next(csv.reader([" ".join(given[0].splitlines())], skipinitialspace=True))
    for name in given:
        name = name if name in indices else name.strip()
        wanted.append(data.labels[indices[name]] if name in indices else name)
    flag, sizes = argument("labels"), editing.label_counts(data, data.class_index)
    require(
        wanted and all(wanted) and len(set(wanted)) == len(wanted),
        f"{flag} takes each class once, and no empty name",
    )
    with_rows = [label for label in data.labels if sizes[label] and label not in wanted]
    require(
        not with_rows,
        f"{source} has rows of {listed(with_rows)}, which {flag} lacks; "
        f"name every class: {listed(data.labels)}",
    )
    return editing.with_labels(data, {data.class_index: wanted})


def _numeric_ranks(data: Dataset) -> list[int] | None:
    """Each class's rank, if the labels are all numbers, and no two are equal."""
    mark = data.origin.decimal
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
    return data.origin.ordered or (is_sorted and data.origin.format is None)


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
    if code.spec == "ordinal" and not data.origin.ordered:
        given = data.origin.class_ranks
        if ranks := _numeric_ranks(data) if given is None else list(given):
            rising = code.matrix[np.argsort(code.matrix.sum(axis=1))]
            return replace(code, matrix=rising[ranks])
        if code.class_count > 2:
            ways = [] if data.origin.format else ["give y as an ordered pandas category"]
            raise _refusal(data, "the code ordinal", *ways)
    has_no_labels = isinstance(coder, File) and not coder.names_its_rows(data.labels)
    is_bare = has_no_labels or code.spec == "own"
    if is_bare and not (_suits_a_matrix(data) or _is_symmetric(code.matrix)):
        if isinstance(coder, File):
            raise _refusal(data, coder.path, "start each row with its label")
        raise _refusal(data, "the code's matrix")
    return code
