"""The order of the classes, where it decides a result: an ordinal code, and a bare matrix."""

import re
import warnings
from dataclasses import replace
from decimal import Decimal

from wekaecoc.codes import Code, Coder
from wekaecoc.codes.file import File
from wekaecoc.codes.ordinal import Ordinal
from wekaecoc.data.dataset import Dataset
from wekaecoc.errors import DataWarning, argument
from wekaecoc.reading.options import listed


def _is_given(data: Dataset) -> bool:
    """Whether the user or the file put the labels in order. Old models record only the format."""
    settings = data.origin.settings
    return bool(settings.get("ordered", settings.get("format") not in ("table", "libsvm")))


def _numeric_ranks(data: Dataset) -> list[int] | None:
    """Each class's place in rising order, if the labels are all numbers, and no two are equal."""
    mark = data.origin.settings.get("decimal", ".")
    number = rf"[-+]?(\d+[{mark}]?\d*|[{mark}]\d+)([eE][-+]?\d{{1,3}})?"
    if not all(re.fullmatch(number, label) for label in data.labels):
        return None
    values = [Decimal(label.replace(mark, ".")) for label in data.labels]
    ranks = {value: rank for rank, value in enumerate(sorted(values))}
    return [ranks[value] for value in values] if len(ranks) == len(values) else None


def _warn(data: Dataset, what: str, other_way: str) -> list[str]:
    ways = [other_way] if other_way else []
    if len(data):  # A model's labels are settled.
        ways.insert(0, f"give the order with {argument('labels')}")
    note = (
        f"{data.name}: {what} takes the classes in an order that nobody gave: "
        f"{listed(data.labels)}; {', or '.join(ways)}"
    )
    warnings.warn(note, DataWarning, stacklevel=3)
    return [note]


def warn_of_bare_matrix(data: Dataset, what: str, other_way: str = "") -> list[str]:
    """Warns that rows without labels follow an order that nobody gave, and returns the remark.

    Sorted labels of rows in memory need none, since that is the order of scikit-learn.
    """
    labels = list(data.labels)
    is_sorted = labels == sorted(labels) or _numeric_ranks(data) == list(range(len(labels)))
    if _is_given(data) or (is_sorted and "format" not in data.origin.settings):
        return []
    return _warn(data, what, other_way)


def in_class_order(code: Code, coder: Coder, data: Dataset) -> tuple[Code, list[str]]:
    """A code whose rows, if it is ordinal, follow the classes' ranks, and any warning's text.

    The labels stay where they are, and so do the folds.
    """
    if isinstance(coder, Ordinal) and not _is_given(data):
        settings = data.origin.settings
        if ranks := settings.get("class_ranks") or _numeric_ranks(data):
            return replace(code, matrix=code.matrix[ranks]), []
        if code.class_count > 2:
            other_way = "" if "format" in settings else "give y as an ordered pandas category"
            return code, _warn(data, f"the code {coder}", other_way)
    if isinstance(coder, File) and not coder.names_its_rows(data.labels):
        return code, warn_of_bare_matrix(data, coder.path, "start each row with its label")
    return code, warn_of_bare_matrix(data, "the code's matrix") if code.spec == "own" else []
