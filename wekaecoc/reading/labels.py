"""Labels: how a value is spelt as one, which spellings are the same, and the classes' order."""

import csv
import re
from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from wekaecoc.data import editing
from wekaecoc.data.dataset import Dataset
from wekaecoc.errors import argument, require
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
    """Each label's place, under every spelling that other rows may give it. Its own one wins."""
    own = {label: place for place, label in enumerate(labels)}
    others: dict[str, int] = {}
    for label, place in own.items():
        whole = whole_form(whole_form(label), mark)
        if whole_form(f"{whole}.0") == whole:
            others |= dict.fromkeys([whole, f"{whole}.0", f"{whole}{mark}0"], place)
        elif label[:1] == label[-1:] == "'":  # Release 1 kept WEKA's quotes, as its models do.
            others[label[1:-1]] = place
    if own.keys() <= {"False", "True"}:  # Beside a NaN or a number, booleans become 0 and 1.
        others |= {str(int(label == "True")): place for label, place in own.items()}
    return others | own


def past_label_of(value: object) -> str:
    """The label in a model of release 1 or 2, which read a float32 or LibSVM's class as a float."""
    with suppress(TypeError, ValueError):
        return label_of(float(value))  # type: ignore[arg-type]
    return label_of(value)


def in_order(data: Dataset, given: Sequence[str], source: str) -> Dataset:
    """The data with the class labels that are `given`, in a list or in one text, "a,b,c"."""
    places, wanted = spellings(data.labels), []
    if len(given) == 1:
        given = next(csv.reader([" ".join(given[0].splitlines())], skipinitialspace=True))
    for name in given:
        name = name if name in places else name.strip()
        wanted.append(data.labels[places[name]] if name in places else name)
    flag, sizes = argument("labels"), editing.label_counts(data, data.class_index)
    require(
        wanted and all(wanted) and len(set(wanted)) == len(wanted),
        f"{flag} takes each class once, and no empty name",
    )
    left_out = [label for label in data.labels if label not in wanted]
    with_rows = [label for label in left_out if sizes[label]]
    require(
        not with_rows,
        f"{source} has rows of {listed(with_rows)}, which {flag} lacks; "
        f"name every class: {listed(data.labels)}",
    )
    data = editing.with_labels(data, {data.class_index: wanted})
    return editing.with_origin(data, dropped=(*data.origin.dropped, *left_out))
