"""Classes that cannot be evaluated, that deserve a warning, or that training never saw.

A test row of such an unknown class is right only if it is rejected.
"""

import re
import warnings
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wekaecoc.arrays import Flags, Floats
from wekaecoc.data.dataset import Dataset, unchanged
from wekaecoc.data.editing import label_counts, with_labels
from wekaecoc.data.rows import Rows
from wekaecoc.errors import DataWarning, argument, require
from wekaecoc.metrics.built_in import areas
from wekaecoc.metrics.predictions import Predictions, plain
from wekaecoc.reading.diagnostics import look_alikes
from wekaecoc.reading.files import TABLES
from wekaecoc.reading.load import has_features_of, load
from wekaecoc.reading.options import listed, short


def _used(data: Dataset) -> dict[str, int]:
    """The classes that have rows, and how many."""
    return {label: size for label, size in label_counts(data, data.class_index).items() if size}


def _too_many(data: Dataset) -> str | None:
    """Why the class seems to be something else, if it has a value for nearly every other row."""
    if (count := len(_used(data))) <= max(20, len(data) // 2):
        return None
    return (
        f"the class attribute {data.attributes[data.class_index].name} has {count} values "
        f"in {len(data)} rows, like a measurement or an identifier"
    )


def check_classes(data: Dataset) -> None:
    """Refuses a single class, and very many unless the user has said that they are the class."""
    used = list(_used(data))
    require(
        len(used) > 1,
        f"{data.name} has rows of {f'only one class, {listed(used)}' if used else 'no class'}; "
        f"it needs two or more, so check that {argument('target')} names the class",
    )
    if warning := _too_many(data):
        name = data.attributes[data.class_index].name
        # Fractions in a table are measurements even when named, unless they are called labels.
        fractions = sum(bool(re.fullmatch(r"[-+]?\d*[.,]\d+", label)) for label in used)
        is_measured = data.origin.format in TABLES and 2 * fractions > len(used)
        is_labelled = name in data.origin.labelled
        way = argument("nominal" if is_measured else "target", name)
        require(
            is_labelled or (data.origin.class_named and not is_measured),
            f"{data.name}: {warning}; choose the class with {argument('target')}, "
            f"or give {way} if this is it",
        )


def _if_no_row(data: Dataset, is_the_cause: bool) -> str:
    """Advice to add if a table's first row causes a warning, since that row may hold units."""
    if is_the_cause and data.origin.has_header:
        return f"; if the line below the header is no row, see {argument('skip_after_header')}"
    return ""


def warn_of_classes(data: Dataset, folds: int) -> list[str]:
    """Warns of classes that may be mistakes in the data, and returns every note for the report.

    A bundled set gets no warning, since its user has done nothing wrong.
    """
    sizes, first = _used(data), data.true_classes[0]
    suspicious: list[str] = []  # These are warned of. The harmless ones are only reported.
    harmless: list[str] = []
    if unknown := np.count_nonzero(data.true_classes < 0):
        rows = "1 row has" if unknown == 1 else f"{unknown} rows have"
        way = _if_no_row(data, first < 0)
        suspicious.append(
            f"{rows} no class, and will count neither in training nor in results{way}"
        )
    name = data.attributes[data.class_index].name
    if name not in data.origin.labelled and (warning := _too_many(data)):
        suspicious.append(warning)
    if empty := [label for label in data.labels if label not in sizes]:
        advice = f"see {argument('drop_empty_classes', True)}"
        note = f"no rows for the class {listed(empty)}; {advice}"
        (harmless if data.origin.labels_named else suspicious).append(note)
    # Under leave-one-out every class is smaller than the number of folds, and no worse for it.
    enough = 2 if folds >= sum(sizes.values()) else folds
    if few := [f"{short(label)} ({size})" for label, size in sizes.items() if size < enough]:
        way = _if_no_row(data, first >= 0 and sizes[data.labels[first]] == 1)
        note = f"fewer rows than the {folds} folds for the class {listed(few)}{way}"
        # A class of one row may be a misspelling.
        (suspicious if 1 in sizes.values() else harmless).append(note)
    suspicious += [f"{alike} look alike, but are separate classes" for alike in look_alikes(sizes)]
    if not data.origin.bundled:
        for warning in suspicious:
            warnings.warn(f"{data.name}: {warning}", DataWarning, stacklevel=3)
    return [f"{data.name}: {note}" for note in (*suspicious, *harmless)]


Labels = NDArray[Any]
"""A label for each row, or None."""
UNKNOWN = "(unknown)"
"""What the unknown classes are called together."""


def _labels_of(data: Dataset) -> Labels:
    return np.array([*data.labels, None], object)[data.true_classes]


def has_label(labels: Labels) -> Flags:
    """The rows whose label is not None."""
    return np.asarray(np.not_equal(labels, np.array(None)))


def under_header(source: object, like: Dataset) -> tuple[Dataset, Labels]:
    """Test rows, with no class where the training header lacks theirs; and each one's own label."""
    data = unchanged(source) if isinstance(source, Dataset) else None
    fits = data is not None and has_features_of(data, like)
    if data is None or not fits or data.labels[: len(like.labels)] != like.labels:
        data = load(source, like=like, unknown_classes=True)
    return with_labels(data, {data.class_index: like.labels}), _labels_of(data)


def unknown_labels(test: Rows, class_weights: Floats, own_labels: Labels | None) -> Labels:
    """Each test row's label if its class has no weight among the training rows, and else None.

    `own_labels` are those that `under_header` gave, if the test rows came through it.
    """
    labels = _labels_of(test.data) if own_labels is None else own_labels
    is_trained = np.append(class_weights > 0, False)[test.true_classes]
    return np.where(is_trained, np.array(None), labels[test.indices])


def as_one_more_class(rows: Predictions, is_unknown: Flags) -> Predictions:
    """The same rows, where the unknown ones form a last class, which a reject gives them."""
    last = rows.class_count
    true = np.where(is_unknown, last, rows.true_classes)
    predicted = np.where(is_unknown & (rows.predicted_classes < 0), last, rows.predicted_classes)
    rows = replace(rows, class_count=last + 1, labels=(*rows.labels, UNKNOWN))
    return replace(rows, true_classes=true, predicted_classes=predicted)


def unknown_measures(
    rows: Predictions, is_unknown: Flags, certainty: Floats, schemes: Labels
) -> dict[str, Any]:
    """The unknown rows' weight, that of the rejected ones, and how well `certainty` finds them.

    The area is the share of pairs, of a known row and an unknown one, that it puts in order. Each
    scheme of a choice has its own scale, so only rows that have the same of `schemes` are paired.
    """
    weights = rows.weights * (is_unknown | (rows.true_classes >= 0))
    in_order = pairs = 0.0
    for scheme in dict.fromkeys(schemes.tolist()):
        own = weights * (schemes == scheme)
        if count := own[is_unknown].sum() * own[~is_unknown].sum():
            area = areas(-certainty[:, None], np.where(is_unknown, 0, -1), own)["ROC Area"][0]
            in_order, pairs = in_order + area * count, pairs + count
    return {
        "unknown_rows": plain(weights[is_unknown].sum()),
        "unknown_rejected": plain(weights[is_unknown & (rows.predicted_classes < 0)].sum()),
        "unknown_roc_area": float(in_order / pairs) if pairs else None,
    }
