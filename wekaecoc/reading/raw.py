"""Which of a table's columns no learner can use as they are: dates, text and many labels."""

import statistics

from wekaecoc.data import editing
from wekaecoc.data.dataset import Dataset
from wekaecoc.encoding import FEWEST_ROWS, words
from wekaecoc.reading.diagnostics import has_a_label_per_row
from wekaecoc.reading.options import Reading

_MOST_LABELS = 20
_SAMPLE = 1000


def _kind(sizes: dict[str, int], rows: int) -> str:
    """How to encode a column whose labels have so many of its rows each."""
    labels, filled = [label for label, size in sizes.items() if size], sum(sizes.values())
    length = statistics.median(len(words(label)) for label in labels[:: 1 + len(labels) // _SAMPLE])
    are_phrases = length >= 2 and 2 * len(labels) > filled  # They seldom repeat as a whole.
    if are_phrases or (length >= 5 and len(labels) > 100):
        return "text"
    return "labels" if max(*sizes.values(), rows - filled) >= FEWEST_ROWS else "none"


def with_raw_columns(data: Dataset, reading: Reading) -> Dataset:
    """Records them in the origin, but for those whose kind an option gave. It reads no class.

    Text and many labels become string attributes, so that test rows may have new values, and a
    model's header holds none.
    """
    raw = {}
    for index, attribute in enumerate(data.attributes):
        if index == data.class_index or attribute.name in reading.origin.labelled:
            continue
        if attribute.kind == "date":
            raw[attribute.name] = "date"
        elif attribute.kind == "nominal":
            sizes = editing.label_counts(data, index)
            if sum(map(bool, sizes.values())) > _MOST_LABELS or has_a_label_per_row(data, index):
                raw[attribute.name] = _kind(sizes, len(data))
                data = editing.as_string(data, index)
    reading.origin.raw = raw or None
    return data
