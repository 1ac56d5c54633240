"""Test rows of a class that training never saw. Each is right only if it is rejected."""

from collections.abc import Sequence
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


def unknown_labels(tested: Sequence[tuple[Rows, NDArray[Any]]], own: Labels | None) -> Labels:
    """For the test rows of each fold in turn: the label, if that fold had no training row of it.

    Each fold's rows come with its training weight of each class. `own` is from `under_header`.
    """
    own = _labels_of(tested[0][0].data) if own is None else own
    parts = []
    for rows, class_weights in tested:
        is_trained = np.append(class_weights > 0, False)[rows.true_classes]
        parts.append(np.where(is_trained, np.array(None), own[rows.numbers]))
    return np.concatenate(parts)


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
