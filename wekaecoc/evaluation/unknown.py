"""Test rows of a class that training never saw. Each is right only if it is rejected."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wekaecoc.arrays import Flags, Floats
from wekaecoc.data.dataset import Dataset, unchanged
from wekaecoc.data.editing import with_labels
from wekaecoc.data.rows import Rows
from wekaecoc.metrics.predictions import Predictions, plain
from wekaecoc.metrics.probabilities import areas
from wekaecoc.reading.load import has_features_of, load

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
    return np.where(is_trained, np.array(None), labels[test.numbers])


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
