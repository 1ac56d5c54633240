"""What a table's columns seem to hold: a class, dates, text and many labels."""

import re
import statistics
import unicodedata
from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from wekaecoc.data import editing
from wekaecoc.data.dataset import Dataset
from wekaecoc.encoding import FEWEST_ROWS, words
from wekaecoc.errors import InputError, argument
from wekaecoc.reading.files import TABLES
from wekaecoc.reading.options import NOT_AVAILABLE, Reading, counted, listed, short

_FEWEST_ROWS = 10
"""In fewer rows than this, values are all distinct by chance."""
_CLASS_NAMES = ("class", "label", "target")
_NUMBER = re.compile(r"[-+\u2212]?[$\u20ac\xa3]?[\d.,]*\d([eE][-+]?\d+)? ?[%$\u20ac\xa3]?")
_DAY = re.compile(r"(\d{4}|\d\d?)([-/.])(\d\d?|[A-Za-z]{3})\2(\d{4}|\d\d?)\b(?![-/.])")


def has_a_label_per_row(data: Dataset, index: int) -> bool:
    """Whether an attribute's labels hardly repeat."""
    if len(data.attributes[index].labels) < _FEWEST_ROWS:
        return False
    counts = [count for count in editing.label_counts(data, index).values() if count]
    return len(counts) >= max(_FEWEST_ROWS, 2 * sum(counts) / 3)


def look_alikes(labels: Iterable[str]) -> list[str]:
    """The first few groups that differ only in case, spacing, Unicode form or a last full stop.

    Each is worded for a message. Case tells codes apart, such as 'Aa' and 'aa', or 'hId' and 'hid'.
    """
    groups = defaultdict(list)
    for label in labels:
        plain = " ".join(unicodedata.normalize("NFKC", label).removesuffix(".").split())
        is_code = len(plain) < 3 or (len(plain) < 5 and re.search("[a-z][A-Z]", plain))
        groups[plain if is_code else plain.casefold()].append(ascii(short(label)))
    return [" and ".join(group[:4]) for group in groups.values() if len(group) > 1][:3]


def warn_of_columns(data: Dataset, reading: Reading) -> None:
    """Columns that make a result too poor."""
    names = [attribute.name for attribute in data.attributes]
    unique = [
        name
        for index, name in enumerate(names)
        if index != data.class_index and name not in reading.origin.labelled
        if has_a_label_per_row(data, index)
    ]
    if unique:
        chosen, verb = ",".join(unique[:12]), "has" if len(unique) == 1 else "have"
        reading.warn(
            f"{listed(unique)} {verb} nearly a label per row, as text, names and dates "
            "do; to read that as text, declare it as string, "
            f"or leave it out with {argument('ignore', chosen)}"
        )
    if reading.origin.format in TABLES:  # Elsewhere, labels are declared on purpose.
        settled = {names[data.class_index], *reading.origin.labelled, *unique}
        features = (attribute for attribute in data.attributes if attribute.name not in settled)
        alike = [f"{group} in {a.name}" for a in features for group in look_alikes(a.labels)]
        if alike:
            reading.warn(f"{'; '.join(alike[:3])} look alike, but are separate labels")


def _looks_measured(sizes: dict[str, int]) -> bool:
    """Whether labels with so many rows each are measurements, and not numbers for classes."""
    numbers = [label for label in sizes if _NUMBER.fullmatch(label)]
    if len(numbers) <= 10 or len(numbers) < 0.9 * len(sizes):
        return False
    if not all(re.fullmatch(r"-?\d{1,18}", label) for label in numbers):
        return True
    whole = [int(label) for label in numbers]
    if min(whole) in (0, 1) and max(whole) <= 1.25 * len(whole):
        return False
    return len(numbers) > 20 or min(sizes.values()) < 5  # A dozen years may well be classes.


def _why_no_class(data: Dataset) -> str | None:
    """What the class looks like, if not like a class."""
    sizes = {label: n for label, n in editing.label_counts(data, data.class_index).items() if n}
    filled = sum(sizes.values())
    if 2 * filled < len(data):
        return "is mostly empty"
    if _looks_measured(sizes):
        return "looks like a measurement"
    if sum(map(bool, map(_DAY.match, sizes))) > max(10, len(sizes) / 2):
        return "holds dates"
    lone = [label for label, size in sizes.items() if size == 1]
    sentences = sum(len(label.split()) > 3 for label in lone)
    if sentences > max(5, len(sizes) / 2):
        return "looks like free text"
    if len(sizes) > max(20, filled / 2):
        return f"has {len(sizes)} values in {filled} rows, like names or free text"
    return None


def _could_be_class(data: Dataset, index: int) -> bool:
    """Whether an attribute is mostly filled, with labels that repeat or a few whole numbers."""
    values, kind = data.column(index), data.attributes[index].kind
    values = values[np.isfinite(values)]
    distinct = np.unique(values)
    if 2 * len(values) < len(data) or not 2 <= len(distinct) <= max(2, len(values) / 2):
        return False
    if kind == "numeric" and (distinct % 1 == 0).all():
        are_codes = distinct[0] in (0, 1) and np.ptp(distinct) < len(distinct) <= len(values) / 5
        return bool(len(distinct) <= 10 or are_codes)
    return kind == "nominal"


def _check_last_column(data: Dataset, reading: Reading) -> None:
    """Refuses to take a table's last column for the class, where it is unlikely to be."""
    names = [attribute.name for attribute in data.attributes]
    last = names[data.class_index]
    others = [
        i for i, name in enumerate(names) if name != last and name not in reading.origin.meant
    ]
    named = [names[i] for i in others if names[i].strip().lower() in _CLASS_NAMES]
    reason = None if last in reading.origin.labelled else _why_no_class(data)
    if not (named or reason):
        return
    could = [*named, *(names[i] for i in others if _could_be_class(data, i))]
    reason = reason or f"may not be the class, since another is named {short(named[0])}"
    choices = f" (it could be {listed(list(dict.fromkeys(could)))})" if could else ""
    raise InputError(
        f"{reading.source}: the last column, {short(last)}, {reason}; name the class with "
        f"{argument('target')}{choices}, or give {argument('target', last)} if this is it"
    )


def check_class(data: Dataset, reading: Reading) -> None:
    """A label that may stand for a missing value. A table's unlikely class must be chosen."""
    if reading.origin.is_table and not reading.origin.class_named:
        _check_last_column(data, reading)
    for label, rows in editing.label_counts(data, data.class_index).items():
        is_dashes = re.fullmatch(r"[-\u2010-\u2015\u2212]+", label) and "+" not in data.labels
        if rows and (is_dashes or label.lower() in NOT_AVAILABLE):
            reading.warn(
                f"'{short(label)}' is a class, with {counted(rows, 'row')}; "
                f"if it stands for a missing value, give {argument('missing', label)}"
            )


def note_not_available(reading: Reading) -> None:
    """Says which words, such as NA, were read as missing in columns of numbers."""
    if counts := reading.not_available:
        columns, words = (list(dict.fromkeys(keys)) for keys in zip(*counts, strict=True))
        times = counted(counts.total(), "time")
        reading.note(f"read {listed(words)} as missing in {listed(columns)}, {times}")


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
